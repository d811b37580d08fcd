package chromium

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"

	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/engine"
)

// mostOrigins bounds the origins whose local storage is carried. The latest are kept.
const mostOrigins = 100

// noteOrigin remembers where tabs have been, since Chrome cannot list the origins that
// have storage. What a cross-site frame stores is partitioned, and so out of reach.
func (a *attachment) noteOrigin(event cdp.Event) {
	if event.Method == page.FrameNavigated.Method && a.tab.loadError == nil {
		a.browser.addOrigin(engine.Origin(a.tab.url))
	}
}

func (b *Browser) addOrigin(origin string) {
	if origin != "" {
		b.origins = slices.DeleteFunc(b.origins, func(each string) bool { return each == origin })
		b.origins = append(b.origins[max(len(b.origins)+1-mostOrigins, 0):], origin)
	}
}

// Storage reads the context's cookies and local storage.
func (b *Browser) Storage(ctx context.Context) (engine.Storage, error) {
	saved := engine.Storage{Cookies: []engine.Cookie{}, Origins: []engine.OriginStorage{}}
	jar, err := cdp.Call(ctx, b.root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: b.id})
	if err != nil {
		return saved, translate(err)
	}
	for _, each := range jar.Cookies {
		// Without its key, which the format lacks, a partitioned cookie would reach every site.
		if each.PartitionKey == nil {
			saved.Cookies = append(saved.Cookies, engine.Cookie{
				Name: each.Name, Value: each.Value, Domain: each.Domain, Path: each.Path, Expires: each.Expires,
				HTTPOnly: each.HTTPOnly, Secure: each.Secure, SameSite: cmp.Or(string(each.SameSite), "Lax"),
			})
		}
	}
	b.mu.Lock()
	origins := slices.Sorted(slices.Values(b.origins))
	b.mu.Unlock()
	const read = `() => Array.from({length: localStorage.length}, (_, i) => localStorage.key(i)).sort()
		.map(name => ({name, value: Storage.prototype.getItem.call(localStorage, name)}))`
	visitor := &scratch{browser: b}
	defer visitor.close()
	for _, origin := range origins {
		kept := engine.OriginStorage{Origin: origin}
		if err := visitor.run(ctx, origin, read, nil, &kept.LocalStorage); err != nil {
			return saved, fmt.Errorf("cannot read the local storage of %s: %w", origin, err)
		}
		if len(kept.LocalStorage) > 0 {
			saved.Origins = append(saved.Origins, kept)
		}
	}
	return saved, nil
}

// AddStorage writes cookies and local storage.
func (b *Browser) AddStorage(ctx context.Context, saved engine.Storage) error {
	if len(saved.Cookies) > 0 {
		params := storage.SetCookiesParams{BrowserContextID: b.id}
		for _, each := range saved.Cookies {
			params.Cookies = append(params.Cookies, cookieParam(each))
		}
		if _, err := cdp.Call(ctx, b.root, storage.SetCookies, params); err != nil {
			return translate(err)
		}
	}
	const write = `items => items.forEach(({name, value}) => Storage.prototype.setItem.call(localStorage, name, value))`
	visitor := &scratch{browser: b}
	defer visitor.close()
	for _, kept := range saved.Origins {
		origin := engine.Origin(kept.Origin)
		if origin == "" || len(kept.LocalStorage) == 0 {
			continue
		}
		if err := visitor.run(ctx, origin, write, kept.LocalStorage, new(any)); err != nil {
			return fmt.Errorf("cannot write the local storage of %s: %w", origin, err)
		}
		b.mu.Lock()
		b.addOrigin(origin)
		b.mu.Unlock()
	}
	return nil
}
