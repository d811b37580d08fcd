package sentence

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page/locator"
)

func spell(steps []command.Invocation) string {
	var all []string
	for _, step := range steps {
		all = append(all, spellOne(step))
	}
	return strings.Join(all, " + ")
}

func spellOne(step command.Invocation) string {
	words := []string{step.Command}
	for _, name := range slices.Sorted(maps.Keys(step.With("in").With("nth").Args)) {
		words = append(words, strings.Join(step.Args[name], ", "))
	}
	for _, name := range []string{"in", "nth"} {
		if step.Has(name) {
			words = append(words, name+" "+step.Text(name))
		}
	}
	return strings.Join(words, " | ")
}

var readings = map[string]string{
	`Go to /login`: `open | /login`,
	`When I navigate to "https://example.com/a?b"`: `open | https://example.com/a?b`,
	`Click submit`:                                    `click | submit`,
	`Click the Submit button.`:                        `click | submit`,
	`Click "submit"`:                                  `click | control=submit`,
	`CLICK ON Sign in`:                                `click | control=Sign in`,
	`The user clicks the “Save” link`:                 `click | link=Save`,
	`Click New tab`:                                   `click | control=New tab`,
	`Click button "Save"`:                             `click | button=Save`,
	`Click the 2nd "Delete" button`:                   `click | button=Delete | nth 2`,
	`Click Delete in the "Invoice 101" row`:           `click | control=Delete | in row=Invoice 101`,
	`Click Log in in the Sign in dialog`:              `click | control=Log in | in dialog=Sign in`,
	`Click OK in the dialog`:                          `click | control=OK | in dialog=*`,
	`Click css=.cart a within #top`:                   `click | css=.cart a | in #top`,
	`Double click Minutes`:                            `dblclick | control=Minutes`,
	`Fill email 'admin@test.com'`:                     `fill | field=email | admin@test.com`,
	`Fill in First name with Ada  Lovelace`:           `fill | field=First name | Ada  Lovelace`,
	`Fill name ‘O’Brien’`:                             `fill | field=name | O’Brien`,
	`Type "in with to" into the search box`:           `fill | field=search | in with to`,
	`Enter password "a b"`:                            `fill | field=password | a b`,
	`Enter 3 in Quantity in the "Sencha" row`:         `fill | field=Quantity | 3 | in row=Sencha`,
	`Fill path with "C:\new"`:                         `fill | field=path | C:\new`,
	`Fill Search with "" and submit`:                  `fill | true | field=Search | `,
	`Select "Olives", "Capers" and "Ham" from Extras`: `select | Olives, Capers, Ham | list=Extras`,
	`Select Country "New Zealand"`:                    `select | New Zealand | list=Country`,
	`Select the "Express" radio button`:               `check | checkbox=Express`,
	`Check the terms box`:                             `check | checkbox=terms`,
	`Press Ctrl + a`:                                  `press | Ctrl+a`,
	`Press the Enter key in Search`:                   `press | Enter | control=Search`,
	`Press "Save"`:                                    `click | control=Save`,
	`Upload a.png to Avatar`:                          `upload | a.png | file=Avatar`,
	`Drag "Go to shop" to Done`:                       `drag | named=Done | named=Go to shop`,
	`Scroll down 300px`:                               `scroll | down, 300`,
	`Scroll down to Pricing`:                          `scrollintoview | named=Pricing`,
	`Wait 2 seconds`:                                  `wait | 2s`,
	`Wait until "Saving" is gone`:                     `wait | true | named=Saving`,
	`Switch to tab 2`:                                 `tab | t2`,
	`Should see Order placed`:                         `expect text_contains | Order placed`,
	`Then I should see the Save button`:               `expect element_visible | button=Save`,
	`I should not see "Paid" in the "101" row`:        `expect element_not_visible | text=Paid | in row=101`,
	`Check that "Saved" is visible`:                   `expect element_visible | named=Saved`,
	`Verify the URL contains /orders`:                 `expect url_matches | /orders`,
	`User is redirected to /dashboard.`:               `expect url_matches | true | /dashboard`,
	`The "Total" field should contain "42"`:           `expect text_contains | field=Total | 42`,
}

func TestSentences(t *testing.T) {
	for text, want := range readings {
		if step, err := Parse(text); err != nil || spell(step) != want {
			t.Errorf("%s: got %s (%v), want %s", text, spell(step), err, want)
		}
	}
}

func TestDoubtIsAnError(t *testing.T) {
	for text, want := range map[string]string{
		`Clik Save`:                     `did you mean: Click Save`,
		`Select Large`:                  `Select "Express" from "Delivery"`,
		`Fill Full name Ada`:            `in quotes`,
		`Drag Go to shop to Done`:       `in quotes`,
		`Click "Save`:                   `close it`,
		`Click "Save" and "Close"`:      `Click "Save"`,
		`Should not see any errors`:     `Should not see`,
		`Should not see the error text`: `Should not see`,
		`Go to the dashboard`:           `Go to /login`,
		`Wait 2`:                        `Wait for`,
		`Log in as an admin`:            `flows`,
		strings.Repeat("in ", 61):       `in quotes`,
	} {
		if step, err := Parse(text); err == nil || !strings.Contains(fault.From(err).Hint, want) {
			t.Errorf("%s: got %s and %#v, want a hint with %s", text, spell(step), err, want)
		}
	}
}

func TestProseIsNoExpectation(t *testing.T) {
	for _, text := range []string{"", "Click submit", "Redirect to the dashboard", "Should see a list of orders", "Should not see other people's orders", "Error is not shown"} {
		if step, ok := Expectation(text); ok {
			t.Errorf("%q was read as %s", text, spell(step))
		}
	}
}

func TestEveryExampleIsOfItsForm(t *testing.T) {
	for _, each := range slices.Concat(actionForms(), claimForms(), terseForms()) {
		isOfForm := func(step command.Invocation) bool { return step.Command == each.command }
		if step, err := Parse(each.example); each.command != "" && !slices.ContainsFunc(step, isOfForm) {
			t.Errorf("%s: got %s (%v)", each.example, spell(step), err)
		}
	}
}

func TestWordsAreNoSelector(t *testing.T) {
	for text, want := range map[string]locator.Target{
		`.a > b, h1:not(.c d)`: "", `input[name="a b"]`: "", `my-widget`: "", `dialog`: "", `button "Save"`: "", `text=Hi`: "", `@e3`: "",
		`Error message`: "named=Error message", `error`: "named=error", `Saved.`: "named=Saved", `the "Save" button`: "button=Save", `Search`: "named=Search",
	} {
		if got := locator.OrName(text); got != want && (want != "" || string(got) != text) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

// FuzzParse holds that any text is refused with a hint or read as a step, which is read the same once written again.
func FuzzParse(f *testing.F) {
	for text := range readings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		locator.OrName(text)
		Expectation(text)
		step, err := Parse(text)
		if err != nil {
			if fault.From(err).Hint == "" {
				t.Fatalf("%v has no hint", err)
			}
			return
		}
		if _, err := json.Marshal(step); err != nil || step[0].Command == "" {
			t.Fatalf("read as %#v", step)
		}
		if written, ok := Write(step[0]); ok && utf8.ValidString(text) {
			if again, err := Parse(written); err != nil || !reflect.DeepEqual(again, step[:1]) {
				t.Fatalf("%s became %s", spell(step), spell(again))
			}
		}
	})
}

func TestDescriptionsAreRefusedWhereTheyWouldPassForWords(t *testing.T) {
	for text, isRefused := range map[string]bool{
		`Fill "Customer" with a random name`: true, `Type some text into Notes`: true, `Set Date to tomorrow`: true,
		`Fill Email with valid credentials`: true, `Wait for the spinner to disappear`: true, `Should not see errors`: true,
		`The error dialog should not be visible`: true, `Should not see the login form`: true,

		`Fill Title with The Hobbit`: false, `Fill search with green tea`: false, `Fill "Name" with "a random name"`: false,
		`Should not see Error`: false, `Should not see the delete button`: false, `Should not see ada@example.com`: false,
		`The dialog should be closed`: false, `Should not see the Billing section`: false, `Wait for "loading" to disappear`: false,
	} {
		if _, err := Parse(text); (err != nil) != isRefused {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestSentencesOfTesters(t *testing.T) {
	text, err := os.ReadFile("../../../testdata/qa/sentences.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		sentence, want, isCase := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if steps, _ := Parse(sentence); isCase && strings.TrimSpace(cmp.Or(spell(steps),
			"refused")) != strings.TrimSpace(want) {
			t.Errorf("%s: got %s, want %s", sentence, spell(steps), want)
		}
	}
}
