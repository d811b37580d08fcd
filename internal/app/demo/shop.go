// Package demo is the sample shop that the docs and the tests drive.
package demo

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// The shop's one account.
const (
	Email    = "admin@test.com"
	Password = "secret"
)

// Cents is a price.
type Cents int

type product struct {
	ID, Name, About, Colour string
	Price                   Cents
	SoldOut                 bool
}

var products = []product{
	{ID: "sencha", Name: "Sencha", About: "Grassy green tea from Shizuoka", Colour: "#7fae6b", Price: 950},
	{ID: "assam", Name: "Assam", About: "Malty black tea for mornings", Colour: "#a5633c", Price: 700},
	{ID: "oolong", Name: "Milk oolong", About: "Rolled leaves, soft and sweet", Colour: "#d9b25f", Price: 1200},
	{ID: "rooibos", Name: "Rooibos", About: "Red bush, free of caffeine", Colour: "#c8553d", Price: 600},
	{ID: "jasmine", Name: "Jasmine pearls", About: "Green tea scented five times", Colour: "#9cc5b0", Price: 1450},
	{ID: "puer", Name: "Pu-erh cake", About: "Dark, pressed and aged", Colour: "#5b4636", Price: 2800, SoldOut: true},
}

func search(text string) []product {
	return slices.DeleteFunc(slices.Clone(products), func(each product) bool {
		return !strings.Contains(strings.ToLower(each.Name+" "+each.About), strings.ToLower(strings.TrimSpace(text)))
	})
}

type item struct {
	product
	Quantity int
}

func (i item) Total() Cents { return i.Price * Cents(i.Quantity) }

type basket []item

func (b basket) Total() (total Cents) {
	for _, each := range b {
		total += each.Total()
	}
	return total
}

func (b basket) Count() (count int) {
	for _, each := range b {
		count += each.Quantity
	}
	return count
}

// with returns the basket after a product's quantity has changed.
func (b basket) with(changed product, by int) basket {
	const mostOfOne = 99
	at := slices.IndexFunc(b, func(each item) bool { return each.ID == changed.ID })
	if at < 0 {
		at, b = len(b), append(b, item{product: changed})
	}
	b[at].Quantity = min(b[at].Quantity+by, mostOfOne)
	return slices.DeleteFunc(b, func(each item) bool { return each.Quantity <= 0 })
}

type order struct {
	Number         int
	Name, Delivery string
	Items          basket
}

// visitor is one browser's state. It lives in memory only.
type visitor struct {
	SignedIn bool
	Cart     basket
	Orders   []order
}

type shop struct {
	mu       sync.Mutex
	visitors map[string]*visitor
	arrivals []string
}

const (
	sessionCookie = "shop_session"
	mostVisitors  = 10_000
	mostOrders    = 100
)

// visitorOf must be called with s.mu held.
func (s *shop) visitorOf(w http.ResponseWriter, r *http.Request) *visitor {
	if cookie, err := r.Cookie(sessionCookie); err == nil && s.visitors[cookie.Value] != nil {
		return s.visitors[cookie.Value]
	}
	return s.newSession(w, &visitor{})
}

func (s *shop) newSession(w http.ResponseWriter, who *visitor) *visitor {
	if len(s.arrivals) == mostVisitors {
		delete(s.visitors, s.arrivals[0])
		s.arrivals = s.arrivals[1:]
	}
	id := rand.Text()
	s.visitors[id], s.arrivals = who, append(s.arrivals, id)
	http.SetCookie(w,
		&http.Cookie{Name: sessionCookie, Value: id, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	return s.visitors[id]
}
