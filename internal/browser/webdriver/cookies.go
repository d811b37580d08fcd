package webdriver

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// A driver knows only the cookies of the page that it is on.

type cookie struct {
	Name     string `json:"name"`
	Value    string `json:"value"`
	Domain   string `json:"domain,omitempty"`
	Path     string `json:"path"`
	Expiry   int64  `json:"expiry,omitempty"`
	HTTPOnly bool   `json:"httpOnly"`
	Secure   bool   `json:"secure"`
	SameSite string `json:"sameSite,omitempty"`
}

func sameCookie(a engine.Cookie) func(engine.Cookie) bool {
	return func(b engine.Cookie) bool { return a.Name == b.Name && a.Domain == b.Domain && a.Path == b.Path }
}

func (u turn) cookiesHere() ([]engine.Cookie, error) {
	var listed []cookie
	err := u.get("cookie", &listed)
	cookies := make([]engine.Cookie, len(listed))
	for i, c := range listed {
		// WebKit says None where a cookie says nothing, and would refuse that from one that is not secure.
		if c.SameSite == "" || c.SameSite == "None" && !c.Secure {
			c.SameSite = "Lax"
		}
		cookies[i] = engine.Cookie{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: float64(cmp.Or(c.Expiry, -1)),
			HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: c.SameSite,
		}
	}
	return cookies, err
}

// inSites runs work in each tab that is on a site.
func (b *Browser) inSites(ctx context.Context, work func(u turn, t *tab) error) error {
	for _, each := range b.openTabs() {
		if state, _ := each.State(); engine.Origin(state.URL) != "" && state.LoadError == nil {
			if err := each.inPage(ctx, func(u turn) error { return work(u, each) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// Cookies lists those that the open tabs' pages are sent.
func (b *Browser) Cookies(ctx context.Context) ([]engine.Cookie, error) {
	all := []engine.Cookie{}
	err := b.inSites(ctx, func(u turn, _ *tab) error {
		here, err := u.cookiesHere()
		for _, each := range here {
			if !slices.ContainsFunc(all, sameCookie(each)) {
				all = append(all, each)
			}
		}
		return err
	})
	return all, err
}

// RemoveCookies removes them from the pages that have them.
func (b *Browser) RemoveCookies(ctx context.Context, cookies []engine.Cookie) error {
	return b.inSites(ctx, func(u turn, _ *tab) error {
		here, err := u.cookiesHere()
		for _, each := range here {
			if err == nil && slices.ContainsFunc(cookies, sameCookie(each)) {
				err = u.send(http.MethodDelete, "cookie/"+url.PathEscape(each.Name), nil, nil)
			}
		}
		return err
	})
}

// SetCookies needs an origin for each cookie's host, since a cookie has no scheme and no port.
func (b *Browser) SetCookies(ctx context.Context, cookies []engine.Cookie) (refused []engine.Cookie, err error) {
	byOrigin := map[string][]engine.Cookie{}
	for _, each := range cookies {
		origin := b.originFor(each.Domain)
		if origin == "" {
			return nil, fault.New(fault.Unsupported,
				"over WebDriver a cookie for %q can be set only once a page of that site has been open", each.Domain).
				WithHint("`open` one first")
		}
		byOrigin[origin] = append(byOrigin[origin], each)
	}
	for origin, cookies := range byOrigin {
		err := b.atOrigin(ctx, origin, nil, func(u turn) error {
			for _, each := range cookies {
				if taken, err := u.setCookie(each); err != nil {
					return err
				} else if !taken {
					refused = append(refused, each)
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return refused, nil
}

func (b *Browser) originFor(domain string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, origin := range slices.Backward(b.origins) {
		if parsed, err := url.Parse(origin); err == nil {
			if host := parsed.Hostname(); host == domain ||
				strings.HasPrefix(domain, ".") && strings.HasSuffix("."+host, domain) {
				return origin
			}
		}
	}
	return ""
}

func (u turn) setCookie(c engine.Cookie) (taken bool, err error) {
	sent := cookie{
		Name: c.Name, Value: c.Value, Path: cmp.Or(c.Path, "/"), Expiry: int64(max(c.Expires, 0)), HTTPOnly: c.HTTPOnly,
		Secure: c.Secure, SameSite: c.SameSite,
	}
	if strings.HasPrefix(c.Domain, ".") {
		sent.Domain = c.Domain
	}
	if c.Partition != "" {
		return false, nil
	}
	if err := u.post("cookie", object{"cookie": sent}); isRefusal(err, "unable to set cookie", "invalid cookie domain",
		"invalid argument") {
		return false, nil
	} else if err != nil ||
		sent.Path != "/" {
		return err == nil, err
	}
	here, err := u.cookiesHere()
	return slices.ContainsFunc(here,
		func(each engine.Cookie) bool { return each.Name == c.Name && each.Value == c.Value }), err
}
