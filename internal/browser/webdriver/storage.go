package webdriver

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

const readingStorage = `const items = (area) => Object.keys(area).map((name) => ({name, value: area.getItem(name)}));
return (async () => ({
origin: location.origin, localStorage: items(localStorage), sessionStorage: items(sessionStorage), databases: (await
indexedDB.databases()).length,
}))();`

const writingStorage = `const [local, session] = arguments;
for (const {name, value} of local ?? []) localStorage.setItem(name, value);
for (const {name, value} of session ?? []) sessionStorage.setItem(name, value);`

// Storage reads the sites that tabs are on, and names those that they have left.
func (b *Browser) Storage(
	ctx context.Context, of engine.Tab, timeout time.Duration,
) (storage engine.Storage, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	storage = engine.Storage{Version: engine.StorageVersion, Origins: []engine.OriginStorage{}}
	indexOf := func(origin string) int {
		return slices.IndexFunc(storage.Origins, func(each engine.OriginStorage) bool { return each.Origin == origin })
	}
	err = b.inSites(ctx, func(u turn, t *tab) error {
		var read struct {
			engine.OriginStorage
			Databases int `json:"databases"`
		}
		if err := u.execute(&read, readingStorage); err != nil {
			return err
		}
		if of != engine.Tab(t) {
			read.SessionStorage = nil
		}
		if at := indexOf(read.Origin); at < 0 {
			if storage.Origins = append(storage.Origins, read.OriginStorage); read.Databases > 0 {
				storage.Omitted = append(storage.Omitted, "the IndexedDB of "+engine.Origin(read.Origin))
			}
		} else if read.SessionStorage != nil {
			storage.Origins[at] = read.OriginStorage
		}
		return nil
	})
	if err != nil {
		return storage, err
	}
	b.mu.Lock()
	for _, origin := range b.origins {
		if indexOf(origin) < 0 {
			storage.Omitted = append(storage.Omitted, origin+", which no tab is on")
		}
	}
	b.mu.Unlock()
	storage.Cookies, err = b.Cookies(ctx)
	return storage, err
}

// AddStorage also makes the origins known, for their cookies.
func (b *Browser) AddStorage(
	ctx context.Context, into engine.Tab, origins []engine.OriginStorage, timeout time.Duration,
) error {
	for _, each := range origins {
		if len(each.IndexedDB) > 0 {
			return fault.New(fault.Unsupported, "over WebDriver the IndexedDB of %s cannot be loaded", each.Origin).
				WithHint("remove it from the state, or use Chrome or Chromium")
		}
		if b.remember(engine.Origin(each.Origin)); len(each.LocalStorage)+len(each.SessionStorage) == 0 {
			continue
		}
		var only *tab
		if len(each.SessionStorage) > 0 {
			only, _ = into.(*tab)
		}
		limited, cancel := context.WithTimeout(ctx, timeout)
		err := b.atOrigin(limited, each.Origin, only,
			func(u turn) error { return u.execute(nil, writingStorage, each.LocalStorage, each.SessionStorage) })
		if cancel(); err != nil {
			return err
		}
	}
	return nil
}

// atOrigin runs work in a tab that is on an origin. If there is none, it opens the origin in a blank tab or a new
// window. If only is set, no other tab is used.
func (b *Browser) atOrigin(ctx context.Context, origin string, only *tab, work func(turn) error) error {
	var idle *tab
	for _, each := range b.openTabs() {
		if state, _ := each.State(); only != nil && each != only {
			continue
		} else if engine.Origin(state.URL) == origin && state.LoadError == nil {
			return each.inPage(ctx, work)
		} else if state.URL == blank {
			idle = each
		}
	}
	if idle == nil && only != nil {
		return fault.New(fault.Unsupported,
			"over WebDriver the session storage of %s can go only to a tab that is on it, or blank", origin).
			WithHint("`tab new` first")
	}
	return b.inTurn(ctx, func(u turn) error {
		if idle != nil {
			err := u.enter(idle, nil)
			if err == nil {
				err = errors.Join(u.workAt(origin, work), u.goTo(blank, "null"))
			}
			// The new blank page is as unused as the old.
			idle.update(func() { idle.top = nil })
			return err
		}
		handle, err := u.openWindow()
		if err == nil {
			err = u.enterWindow(&tab{browser: b, handle: handle, changed: make(chan struct{})})
		}
		if err != nil {
			return err
		}
		err = errors.Join(u.workAt(origin, work), turn{b, b.life}.send(http.MethodDelete, "window", nil, nil))
		u.at = place{}
		return err
	})
}

// workAt prefers an address that runs none of the site's scripts.
func (u turn) workAt(origin string, work func(turn) error) (err error) {
	for _, path := range []string{"/robots.txt", "/"} {
		if err = u.goTo(origin+path, origin); err == nil {
			return work(u)
		}
	}
	return err
}

// goTo navigates without the link, and so without events.
func (u turn) goTo(url, origin string) error {
	const left = "document[Symbol.for('reins left')]"
	err := u.execute(nil, left+" = true")
	if err == nil {
		err = u.post("url", object{"url": url})
	}
	for err == nil || errors.Is(err, engine.ErrDocumentGone) {
		var now string
		if err = u.execute(&now, "return "+left+" ? '' : location.origin"); now == origin {
			return nil
		} else if now != "" {
			return &engine.LoadError{URL: url, Reason: "no page of that site came"}
		}
		time.Sleep(navigatingPoll)
	}
	return err
}
