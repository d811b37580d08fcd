package demo

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAVisitorSignsInAndOrders(t *testing.T) {
	shop, session := Handler(), ""
	const order = "name=Ada&address=Rome&terms=on"
	for _, step := range []struct {
		route, form string
		status      int
		want        string
	}{
		{"GET /checkout", "", 303, "/login"},
		{"POST /api/cart", "product=sencha&by=120", 200, `"count":99`},
		{"POST /api/cart", "product=sencha&by=-97", 200, `"total":"€19.00"`},
		{"POST /api/cart", "product=assam&by=-1", 200, `"count":2`},
		{"POST /api/cart", "product=puer&by=1", 422, "no such product"},
		{"POST /login", "email=" + Email + "&password=wrong", 422, "Wrong email or password"},
		{"POST /login", "email=" + Email + "&password=" + Password, 303, "/dashboard"},
		{"POST /checkout", "name=Ada", 422, "accept the terms"},
		{"POST /checkout", order, 303, "/orders/1001"},
		{"POST /checkout", order, 422, "There is nothing to order"},
		{"GET /orders.csv", "", 200, "1001,2,€19.00"},
		{"GET /orders/1002", "", 404, "Not found"},
	} {
		method, path, _ := strings.Cut(step.route, " ")
		request, response := httptest.NewRequest(method, path, strings.NewReader(step.form)), httptest.NewRecorder()
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		request.AddCookie(&http.Cookie{Name: sessionCookie, Value: session})
		shop.ServeHTTP(response, request)
		for _, cookie := range response.Result().Cookies() {
			session = cookie.Value
		}
		if got := response.Header().Get("Location") + response.Body.String(); response.Code != step.status || !strings.Contains(got, step.want) {
			t.Fatalf("%s %s gave %d: %.200s", step.route, step.form, response.Code, got)
		}
	}
}
