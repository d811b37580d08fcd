package demo

// Step is one command of the tour. If Line is set, the command's first argument is the ref
// on the latest line of earlier replies that begins that way, as an agent would choose it.
type Step struct {
	Command string
	Line    string
	Args    []string
}

// Tour signs in and buys a tea, using only refs from earlier replies.
func Tour(address string) []Step {
	return []Step{
		{"open", "", []string{address + "/login"}},
		{"click", `button "Reject"`, nil},
		{"fill", `textbox "Email"`, []string{Email}},
		{"fill", `textbox "Password"`, []string{Password}},
		{"click", `button "Continue"`, nil},
		{"click", `link "Browse teas"`, nil},
		{"fill", `searchbox "Search"`, []string{"green"}},
		{"click", `button "Add to cart"`, nil},
		{"click", `link "View cart"`, nil},
		{"click", `button "More"`, nil},
		{"click", `link "Check out"`, nil},
		{"fill", `textbox "Full name"`, []string{"Test Buyer"}},
		{"fill", `textbox "Address"`, []string{"1 Sample Street"}},
		{"select", `combobox "Delivery"`, []string{"Express"}},
		{"check", `checkbox "I accept the terms"`, nil},
		{"click", `button "Place order"`, nil},
	}
}
