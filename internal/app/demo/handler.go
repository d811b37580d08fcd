package demo

import (
	"embed"
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

//go:embed assets
var assets embed.FS

func (c Cents) String() string { return fmt.Sprintf("€%d.%02d", c/100, c%100) }

// view is what a page's template is given.
type view struct {
	*visitor
	Title, Path, Problem, Query string
	AskConsent                  bool
	Products                    []product
	Order                       order
}

// visit is one request with its visitor.
type visit struct {
	w     http.ResponseWriter
	r     *http.Request
	pages *template.Template
	shop  *shop
	view
}

// Handler returns a new shop, with no visitors yet.
func Handler() http.Handler {
	s := &shop{visitors: map[string]*visitor{}}
	pages := template.Must(template.ParseFS(assets, "assets/pages.html"))
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(*visit){
		"GET /{$}":             func(v *visit) { v.showProducts("shop") },
		"GET /search":          func(v *visit) { v.showProducts("products") },
		"GET /login":           func(v *visit) { v.show("login", "Sign in") },
		"POST /login":          (*visit).signIn,
		"POST /logout":         func(v *visit) { v.SignedIn = false; v.redirect("/") },
		"GET /dashboard":       signedIn(func(v *visit) { v.show("dashboard", "Dashboard") }),
		"GET /cart":            func(v *visit) { v.show("cart", "Your cart") },
		"GET /api/cart":        (*visit).sendCart,
		"POST /api/cart":       (*visit).changeCart,
		"GET /checkout":        signedIn(func(v *visit) { v.show("checkout", "Checkout") }),
		"POST /checkout":       signedIn((*visit).placeOrder),
		"GET /orders/{number}": signedIn((*visit).showOrder),
		"GET /orders.csv":      signedIn((*visit).exportOrders),
		"GET /help":            func(v *visit) { v.show("help", "Help") },
		"/":                    (*visit).notFound,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			const largestForm = 64 << 10
			r.Body = http.MaxBytesReader(w, r.Body, largestForm)
			_ = r.ParseForm() // A form that cannot be read counts as empty.
			s.mu.Lock()
			defer s.mu.Unlock()
			_, noConsent := r.Cookie("consent")
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			w.Header().Set("Cache-Control", "no-store")
			handle(&visit{w, r, pages, s, view{visitor: s.visitorOf(w, r), Path: r.URL.Path, AskConsent: noConsent != nil}})
		})
	}
	mux.Handle("GET /assets/", http.FileServerFS(assets))
	return mux
}

func signedIn(handle func(*visit)) func(*visit) {
	return func(v *visit) {
		if !v.SignedIn {
			v.redirect("/login")
			return
		}
		handle(v)
	}
}

func (v *visit) redirect(path string) { http.Redirect(v.w, v.r, path, http.StatusSeeOther) }

func (v *visit) show(page, title string) {
	v.Title = title
	_ = v.pages.ExecuteTemplate(v.w, page, v.view) // It fails only when the browser has hung up.
}

func (v *visit) refuse(page, title, problem string) {
	v.Problem = problem
	v.w.WriteHeader(http.StatusUnprocessableEntity)
	v.show(page, title)
}

func (v *visit) notFound() {
	v.w.WriteHeader(http.StatusNotFound)
	v.show("missing", "Not found")
}

func (v *visit) showProducts(page string) {
	v.Query = v.r.Form.Get("q")
	v.Products = search(v.Query)
	v.show(page, "Teas")
}

func (v *visit) signIn() {
	if v.Query = v.r.Form.Get("email"); !strings.EqualFold(v.Query, Email) || v.r.Form.Get("password") != Password {
		v.refuse("login", "Sign in", "Wrong email or password")
		return
	}
	// As on any careful site, a session gets a new id when it signs in.
	signedIn := *v.visitor
	signedIn.SignedIn = true
	v.shop.newSession(v.w, &signedIn)
	v.redirect("/dashboard")
}

func (v *visit) changeCart() {
	at := slices.IndexFunc(products,
		func(each product) bool { return each.ID == v.r.Form.Get("product") && !each.SoldOut })
	by, err := strconv.ParseInt(v.r.Form.Get("by"), 10, 8)
	if at < 0 || err != nil {
		http.Error(v.w, "no such product or amount", http.StatusUnprocessableEntity)
		return
	}
	v.Cart = v.Cart.with(products[at], int(by))
	v.sendCart()
}

func (v *visit) sendCart() {
	items := map[string]any{}
	for _, each := range v.Cart {
		items[each.ID] = map[string]any{"quantity": each.Quantity, "total": each.Total().String()}
	}
	v.w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(v.w).
		Encode(map[string]any{"count": v.Cart.Count(), "total": v.Cart.Total().String(), "items": items})
}

func (v *visit) placeOrder() {
	const firstNumber = 1001
	form := v.r.Form
	switch {
	case len(v.Cart) == 0 || len(v.Orders) == mostOrders:
		v.refuse("checkout", "Checkout", "There is nothing to order")
	case form.Get("name") == "" || form.Get("address") == "" || form.Get("terms") == "":
		v.refuse("checkout", "Checkout", "Give your name and address, and accept the terms")
	default:
		placed := order{
			Number: firstNumber + len(v.Orders), Name: form.Get("name"), Delivery: form.Get("delivery"), Items: v.Cart,
		}
		v.Orders, v.Cart = append(v.Orders, placed), nil
		v.redirect(fmt.Sprint("/orders/", placed.Number))
	}
}

func (v *visit) showOrder() {
	at := slices.IndexFunc(v.Orders, func(each order) bool { return strconv.Itoa(each.Number) == v.r.PathValue("number") })
	if at < 0 {
		v.notFound()
		return
	}
	v.Order = v.Orders[at]
	v.show("order", fmt.Sprint("Order ", v.Order.Number))
}

func (v *visit) exportOrders() {
	v.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	v.w.Header().Set("Content-Disposition", `attachment; filename="orders.csv"`)
	fmt.Fprintln(v.w, "order,items,total")
	for _, each := range v.Orders {
		fmt.Fprintf(v.w, "%d,%d,%s\n", each.Number, each.Items.Count(), each.Items.Total())
	}
}
