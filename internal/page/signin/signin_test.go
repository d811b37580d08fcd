package signin

import (
	"maps"
	"strings"
	"testing"

	"github.com/reins/reins/internal/base/fault"
)

func TestHeaderLines(t *testing.T) {
	got, err := HeaderLines("Accept: a\r\n\n accept : b\nX-Time: 10:30").parse()
	if err != nil || !maps.Equal(got, Headers{"accept": "a, b", "x-time": "10:30"}) {
		t.Errorf("%v, %v", got, err)
	}
}

func TestCookieLines(t *testing.T) {
	got, err := CookieLine("Cookie: a=b==; ;\nempty=").parse()
	if err != nil || len(got) != 2 || got[0].Name != "a" || got[0].Value != "b==" || got[1].Name != "empty" {
		t.Errorf("%v, %v", got, err)
	}
}

func TestBadValuesAreLocatedButNeverQuoted(t *testing.T) {
	for value, want := range map[interface{ Validate() error }]string{
		HeaderLines("A: 1\n\nhunter2"):                    "line 3: it has no colon",
		HeaderLines("Bearer hunter2: x"):                  "line 1: a header's name",
		HeaderLines("A: hunter2\rB: 2"):                   "control character",
		HeaderLines("Cookie: hunter2"):                    "writes the Cookie header itself",
		HeaderLines("Proxy-Authorization: hunter2"):       "does not let proxy-authorization be set",
		CookieLine("a=hunter2; HttpOnly"):                 "cookie 2: it is not name=value",
		CookieLine("=hunter2"):                            "cookie 1: it is not name=value",
		CookieLine("a=" + strings.Repeat("hunter2", 600)): "at most 150 cookies, of 4096 bytes",
		Origins("https://a.test, b.test"):                 `"b.test" is not an origin`,
		Origins("https://*.a.test"):                       "is not an origin",
	} {
		if err := value.Validate(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(fault.From(err).Text(), "hunter2") {
			t.Errorf("%.40q gave %v", value, err)
		}
	}
}

func TestAValueStaysWithItsFirstOrigin(t *testing.T) {
	var bindings Bindings
	for _, each := range [][3]string{{"1", "a", "a"}, {"1", "b", "a"}, {"2", "b", "b"}} {
		if got, err := bindings.originOf("token", each[0], each[1]); err != nil || got != each[2] {
			t.Errorf("%q gave %s, %v", each, got, err)
		}
	}
}

func TestOnlyANewSessionTokenProvesASignIn(t *testing.T) {
	id := func(letter string, length int) token { return token{"x", strings.Repeat(letter, length), true} }
	for name, each := range map[string]struct {
		before, after    token
		isNew, isChanged bool
	}{
		"a new session cookie":              {token{}, token{Name: "session", Value: "1"}, true, true},
		"a flag that turns on":              {token{Name: "logged_in", Value: "false"}, token{Name: "logged_in", Value: "true"}, true, true},
		"a replaced id":                     {id("a", 32), id("b", 32), true, true},
		"a token inside stored state":       {token{Name: "app", Value: `{"token":""}`}, token{Name: "app", Value: `{"token":"t"}`}, true, true},
		"a session that was encrypted anew": {id("a", 200), id("b", 200), false, true},
		"the same id":                       {id("a", 32), id("a", 32), false, false},
		"other state beside the same token": {token{Name: "app", Value: `{"token":"t","n":1}`}, token{Name: "app", Value: `{"token":"t","n":2}`}, false, false},
		"a CSRF token":                      {token{}, token{"csrf_token", strings.Repeat("a", 32), true}, false, false},
		"a count of failures":               {token{}, token{Name: "login_attempts", Value: "1"}, false, false},
	} {
		if isNew, isChanged := newProof([]token{each.before}, []token{each.after}); isNew != each.isNew || isChanged != each.isChanged {
			t.Errorf("%s: new is %t, and changed %t", name, isNew, isChanged)
		}
	}
}

func TestCodeFields(t *testing.T) {
	for words, want := range map[string]bool{
		"totp": true, "Enter the code": true, "6-digit code": true, "Recovery code": false, "Zip code": false, "footprint": false,
	} {
		if (&loginField{Type: "text", Words: words}).isCode() != want {
			t.Errorf("%q should give %t", words, want)
		}
	}
}
