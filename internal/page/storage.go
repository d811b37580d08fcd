package page

import (
	"context"
	"slices"

	"github.com/reins/reins/internal/browser/engine"
)

// withBrowser uses an optional ability that waits for no page, for as long as a navigation may take.
func withBrowser[C, R any](
	ctx context.Context, p *Page, ability engine.Ability[C], use func(context.Context, C) (R, error),
) (result R, err error) {
	able, err := ability.In(p.browser.engine)
	if err != nil {
		return result, err
	}
	ctx, cancel := context.WithTimeout(ctx, p.options.Navigation)
	defer cancel()
	return use(ctx, able)
}

// Storage exports the signed-in state, with the current tab's session storage.
func (p *Page) Storage(ctx context.Context) (engine.Storage, error) {
	storer, err := engine.CarryingState.In(p.browser.engine)
	if err != nil {
		return engine.Storage{}, err
	}
	return storer.Storage(ctx, p.tab.Tab, p.options.Navigation)
}

// AddStorage imports a signed-in state, and returns the cookies that the browser did not take.
func (p *Page) AddStorage(ctx context.Context, storage engine.Storage) (refused []engine.Cookie, err error) {
	storer, err := engine.CarryingState.In(p.browser.engine)
	if err != nil {
		return nil, err
	}
	// The origins go first: a WebDriver can set a cookie only from a page, and a cookie names no port.
	if err := storer.AddStorage(ctx, p.tab.Tab, storage.Origins, p.options.Navigation); err != nil {
		return nil, err
	}
	return p.SetCookies(ctx, storage.Cookies)
}

// Cookies lists the cookies of all sites.
func (p *Page) Cookies(ctx context.Context) ([]engine.Cookie, error) {
	return withBrowser(ctx, p, engine.UsingCookies,
		func(ctx context.Context, jar engine.CookieJar) ([]engine.Cookie, error) { return jar.Cookies(ctx) })
}

// SetCookies passes over those that have expired, and returns those that the browser did not take.
func (p *Page) SetCookies(ctx context.Context, cookies []engine.Cookie) (refused []engine.Cookie, err error) {
	return withBrowser(ctx, p, engine.UsingCookies,
		func(ctx context.Context, jar engine.CookieJar) ([]engine.Cookie, error) {
			return jar.SetCookies(ctx, slices.DeleteFunc(slices.Clone(cookies), engine.Cookie.Expired))
		},
	)
}

// RemoveCookies takes cookies as Cookies gave them.
func (p *Page) RemoveCookies(ctx context.Context, cookies []engine.Cookie) error {
	_, err := withBrowser(ctx, p, engine.UsingCookies, func(ctx context.Context, jar engine.CookieJar) (any, error) {
		return nil, jar.RemoveCookies(ctx, cookies)
	})
	return err
}

// StoredItems lists what the top document has in its local or session storage.
func (p *Page) StoredItems(ctx context.Context, area string) ([]engine.Item, error) {
	return OnTop(ctx, p, jsStoredItems(area))
}

// StoreItem sets an item there.
func (p *Page) StoreItem(ctx context.Context, area string, item engine.Item) error {
	_, err := OnTop(ctx, p, jsStoreItem(area, item.Name, item.Value))
	return err
}

// RemoveItems removes the item with a name, or with none all, and tells how many went.
func (p *Page) RemoveItems(ctx context.Context, area string, name *string) (int, error) {
	return OnTop(ctx, p, jsRemoveItems(area, name))
}
