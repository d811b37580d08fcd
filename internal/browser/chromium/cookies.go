package chromium

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// Cookies lists the context's cookies by domain, path and name.
func (b *Browser) Cookies(ctx context.Context) ([]engine.Cookie, error) {
	jar, err := cdp.Call(ctx, b.root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: b.id})
	cookies := []engine.Cookie{}
	for _, each := range jar.Cookies {
		cookie := engine.Cookie{
			Name: each.Name, Value: each.Value, Domain: each.Domain, Path: each.Path, Expires: each.Expires,
			HTTPOnly: each.HTTPOnly, Secure: each.Secure, SameSite: cmp.Or(string(each.SameSite), "Lax"),
			Port: int(max(each.SourcePort, 0)),
		}
		if key := each.PartitionKey; key != nil {
			cookie.Partition, cookie.CrossSite = key.TopLevelSite, &key.HasCrossSiteAncestor
		}
		cookies = append(cookies, cookie)
	}
	slices.SortFunc(cookies, func(a, b engine.Cookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Name, b.Name))
	})
	return cookies, translate(err)
}

// SetCookies reads the cookies back, since Chrome drops some without a word.
func (b *Browser) SetCookies(ctx context.Context, cookies []engine.Cookie) (refused []engine.Cookie, err error) {
	if len(cookies) == 0 {
		return nil, nil
	}
	if err := b.sendCookies(ctx, cookies); err != nil {
		return nil, err
	}
	jar, err := b.Cookies(ctx)
	if err != nil {
		return nil, err
	}
	// Chrome adds a dot to the domain of some cookies, and takes it from an IP address.
	place := func(cookie engine.Cookie) string {
		return strings.TrimPrefix(strings.ToLower(cookie.Domain), ".") + cmp.Or(cookie.Path, "/") + ";" + cookie.Name
	}
	held, arrived := map[[2]string]bool{}, map[string]bool{}
	for _, cookie := range jar {
		held[[2]string{place(cookie), cookie.Value}] = true
	}
	// If two cookies have the same name, domain and path, the later has replaced the earlier.
	for _, cookie := range cookies {
		arrived[place(cookie)] = held[[2]string{place(cookie), cookie.Value}]
	}
	return slices.DeleteFunc(slices.Clone(cookies), func(cookie engine.Cookie) bool { return arrived[place(cookie)] }), nil
}

// RemoveCookies sets them anew, long expired.
func (b *Browser) RemoveCookies(ctx context.Context, cookies []engine.Cookie) error {
	if stranger := b.unvisited(cookies); stranger != "" {
		return fault.New(fault.Rejected,
			"this would sign you out of %.100q in your own browser, where this session has not been", stranger).
			WithHint("open the site first and name it with --url, or attach with --isolated")
	}
	cookies = slices.Clone(cookies)
	for i := range cookies {
		cookies[i].Expires = 1
	}
	return b.sendCookies(ctx, cookies)
}

// unvisited returns the domain of a cookie that the session has not visited, in a browser that a user works in.
func (b *Browser) unvisited(cookies []engine.Cookie) string {
	if !b.attended() || b.id != "" {
		return ""
	}
	b.mu.Lock()
	visited := b.origins.all()
	b.mu.Unlock()
	for _, cookie := range cookies {
		domain := "." + strings.TrimPrefix(cookie.Domain, ".")
		if !slices.ContainsFunc(visited, func(origin string) bool { return strings.HasSuffix("."+hostOf(origin), domain) }) {
			return domain[1:]
		}
	}
	return ""
}

// sendCookies gives each its own call, since one that is malformed would fail all.
func (b *Browser) sendCookies(ctx context.Context, cookies []engine.Cookie) error {
	const atOnce = 100
	for some := range slices.Chunk(cookies, atOnce) {
		var calls []cdp.Waiter
		for _, cookie := range some {
			calls = append(
				calls,
				cdp.Send(b.root, storage.SetCookies,
					storage.SetCookiesParams{BrowserContextID: b.id, Cookies: []*network.CookieParam{cookieParam(cookie)}}),
			)
		}
		err := cdp.WaitAll(ctx, calls...)
		if _, isRefusal := errors.AsType[*cdp.Error](err); err != nil && !isRefusal {
			return translate(err)
		}
	}
	return nil
}

func cookieParam(cookie engine.Cookie) *network.CookieParam {
	param := &network.CookieParam{
		Name: cookie.Name, Value: cookie.Value, Domain: strings.ToLower(cookie.Domain), Path: cmp.Or(cookie.Path, "/"),
		Secure: cookie.Secure, HTTPOnly: cookie.HTTPOnly, SameSite: network.CookieSameSite(cookie.SameSite),
		Expires: protocol.TimeSinceEpoch(max(cookie.Expires, 0)), SourcePort: int64(cookie.Port),
	}
	if cookie.Partition != "" {
		param.PartitionKey = &network.CookiePartitionKey{
			TopLevelSite: cookie.Partition, HasCrossSiteAncestor: cookie.CrossSite == nil || *cookie.CrossSite,
		}
	}
	return param
}
