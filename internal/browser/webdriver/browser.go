package webdriver

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reins/reins/internal/browser/engine"
)

// Options says how a session is used.
type Options struct {
	// Local is true if the browser sees this machine's files.
	Local bool
	// Another opens a further session like the first.
	Another func(context.Context) (*Session, error)
}

// Browser is the browser of a session.
type Browser struct {
	session *Session
	options Options
	setup   engine.Setup

	life    context.Context //nolint:containedctx // Commands outlive their callers, but not the browser.
	lose    context.CancelFunc
	done    <-chan struct{}
	closing sync.Once
	family  family
	// bidi is nil for a driver that offers none.
	bidi           *bidi
	savesDownloads bool
	// ended, if set, is called once the session is over.
	ended func()

	turns      chan struct{}
	unanswered atomic.Int32
	lastJob    atomic.Int64
	// down has the codes of the keys that are held.
	down sync.Map
	// wake makes the watcher poll now.
	wake chan struct{}

	// Only the goroutine that has the turn may use these.
	at place
	// unclaimed is the window that the session began with, until it becomes the first tab.
	unclaimed string
	// held are the modifiers that are down, and pinned those that the caller holds.
	held, pinned engine.Modifiers
	lastPress    press
	size         engine.Device

	mu   sync.Mutex
	tabs []*tab
	// origins are those that tabs have been on or were given storage for, the latest last.
	origins []string
}

// Connect takes over a session, which Close ends.
func Connect(ctx context.Context, session *Session, setup engine.Setup, options Options) (*Browser, error) {
	b := &Browser{
		session: session, options: options, setup: setup, turns: make(chan struct{}, 1), wake: make(chan struct{}, 1),
	}
	b.life, b.lose = context.WithCancel(context.WithoutCancel(ctx))
	if b.done = b.life.Done(); session.Observer != nil {
		session.Observer.browser.Store(b)
	}
	err := b.inTurn(ctx, func(u turn) error { return u.get("window", &b.unclaimed) })
	if err == nil {
		err = b.listen(ctx)
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	go b.watch()
	return b, nil
}

// Version names the browser.
func (b *Browser) Version() string {
	return strings.Map(printable, b.session.Granted.Browser+"/"+b.session.Granted.Version) + " over WebDriver"
}

// Done is closed when the session is over.
func (b *Browser) Done() <-chan struct{} { return b.done }

// Close ends the session.
func (b *Browser) Close() {
	b.closing.Do(func() {
		if b.lose(); !b.family.close() {
			b.session.End()
		}
		if b.ended != nil {
			b.ended()
		}
	})
}

func (b *Browser) isChrome() bool { return b.session.IsChrome() }

func (b *Browser) isFirefox() bool { return strings.EqualFold(b.session.Granted.Browser, "firefox") }

func (b *Browser) isWebKit() bool { return !b.isChrome() && !b.isFirefox() }

func (b *Browser) isPhone() bool {
	return strings.EqualFold(b.session.Granted.Platform, "ios") || strings.EqualFold(b.session.Granted.Platform, "android")
}

// NewTab opens a blank tab.
func (b *Browser) NewTab(ctx context.Context) (engine.Tab, error) {
	var opened *tab
	err := b.inTurnWithTimeout(ctx, func(u turn) (err error) {
		handle := b.unclaimed
		if b.unclaimed = ""; handle != "" {
			opened = b.addTab(handle, nil)
			return u.enterWindow(opened)
		}
		if handle, err = u.openWindow(); err != nil {
			return err
		}
		if opened = b.addTab(handle, nil); b.bidi != nil {
			return u.setViewport(handle, cmp.Or(b.size, engine.DefaultDevice))
		}
		if err = u.enterWindow(opened); err == nil && b.size.Width > 0 {
			_, err = u.resize(b.size)
		}
		return err
	})
	return opened, err
}

func (u turn) openWindow() (string, error) {
	// A stuck page holds up only the commands of classic WebDriver.
	if u.bidi != nil {
		opened, err := u.command("browsingContext.create", object{"type": "tab", "background": true})
		return opened.Context, err
	}
	// A driver opens one only from a window that is still there.
	if tabs := u.openTabs(); u.at.tab == nil && len(tabs) > 0 {
		if err := u.enterWindow(tabs[0]); err != nil {
			return "", err
		}
	}
	var opened struct {
		Handle string `json:"handle"`
	}
	// WebKit's driver does not bring a tab to the front, and one behind is slowed.
	kind := "tab"
	if u.isWebKit() && !u.isPhone() {
		kind = "window"
	}
	err := u.send(http.MethodPost, "window/new", object{"type": kind}, &opened)
	return opened.Handle, err
}

func (b *Browser) openTabs() []*tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.tabs)
}

func (b *Browser) addTab(handle string, pending *navigation) *tab {
	added := &tab{
		browser: b, handle: handle, url: blank, pending: pending, changed: make(chan struct{}),
		loading: map[string]engine.Request{},
	}
	b.mu.Lock()
	b.tabs = append(b.tabs, added)
	b.mu.Unlock()
	b.setup.Listen(engine.TabOpened{Tab: added})
	return added
}

// listTabs finds the tabs that pages have opened and closed.
func (u turn) listTabs() error {
	var handles []string
	if err := u.get("window/handles", &handles); err != nil {
		return err
	}
	for _, each := range u.openTabs() {
		if at := slices.Index(handles, each.handle); at >= 0 {
			handles = slices.Delete(handles, at, at+1)
		} else {
			u.forget(each)
		}
	}
	for _, handle := range handles {
		if handle != u.unclaimed {
			u.addTab(handle, &navigation{since: time.Now(), wait: startGrace})
			u.pollSoon()
		}
	}
	return nil
}

func (u turn) forget(closed *tab) {
	if u.at.tab == closed {
		u.at.tab = nil
	}
	u.mu.Lock()
	u.tabs = slices.DeleteFunc(u.tabs, func(each *tab) bool { return each == closed })
	u.mu.Unlock()
	closed.lose(engine.ErrTabClosed)
	u.setup.Listen(engine.TabClosed{Tab: closed})
}
