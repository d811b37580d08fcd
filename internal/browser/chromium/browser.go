// Package chromium implements the engine over the Chrome DevTools Protocol.
//
// One mutex, connection.mu, guards the contexts, their tabs and their frames. Event handlers
// run under it on the connection's goroutine, and may send calls but never wait for them.
package chromium

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/reins/reins/internal/base/ring"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/guard/policy"
)

// Options is how the browser was started.
type Options struct {
	engine.Setup
	// Headed browsers have a person in front of them, who may want the file chooser.
	Headed bool
	// Sealed browsers can connect only to the hosts that the guards allow.
	Sealed bool
	// Proxy, if set, answers the challenge that the browser's proxy makes at Proxy.Origin.
	Proxy *engine.Login
	// Downloads is a folder for unfinished downloads.
	Downloads string
	// InitScripts run in the page's own world, before its scripts.
	InitScripts []string
	// Guest is set for a browser that reins did not start. Headed is then learnt from the browser.
	Guest *Guest
	// Dialect is set for an engine other than Chrome.
	Dialect *Dialect
}

// connection is what the browser contexts of one Chrome share.
type connection struct {
	root    cdp.Session
	version string
	// world names the isolated world of the page script.
	world string
	// guest is nil in a browser that reins started.
	guest *visit
	// dialect is nil for Chrome, and laysOut is what a probe found of it.
	dialect *Dialect
	laysOut atomic.Bool
	// lastInput is in Unix milliseconds.
	lastInput atomic.Int64

	mu sync.Mutex
	// contexts holds the default context under the empty id.
	contexts map[protocol.BrowserContextID]*Browser
	targets  map[string]*attachment
	// downloads maps each unfinished download to its browser context.
	downloads map[string]*Browser
	guards    *policy.Guards
}

// Browser is one browser context of a connected Chrome.
type Browser struct {
	*connection
	id      protocol.BrowserContextID
	options Options
	done    chan struct{}

	tabs      map[target.ID]*tab
	emulation engine.Emulation
	origins   origins
	scratch   *expectedScratch
	// creating keeps a new tab from being taken for the scratch tab. It is held across calls, so never under mu.
	creating sync.Mutex
	// lastPopup is when a tab or a download last began.
	lastPopup time.Time
	transfers *ring.Ring[network.RequestID, *transfer]
	counting  counting
}

var none protocol.Empty

// Connect takes over a browser and attaches to each of its targets before that target runs.
func Connect(ctx context.Context, transport cdp.Transport, options Options) (*Browser, error) {
	conn := cdp.New(transport)
	c := &connection{
		root:      cdp.Session{Conn: conn},
		world:     worldName,
		contexts:  map[protocol.BrowserContextID]*Browser{},
		targets:   map[string]*attachment{},
		downloads: map[string]*Browser{},
	}
	b := c.addContext("", options)
	if options.Guest != nil {
		c.initGuest(*options.Guest)
	}
	if c.dialect = options.Dialect; c.dialect != nil {
		conn.Permit = c.dialect.permit
	}
	conn.Listen(c.handle)
	go c.awaitDisconnect()
	if options.Guest != nil {
		if err := b.inspectAttached(ctx); err != nil {
			conn.Close()
			return nil, err
		}
	}
	version := cdp.Send(b.root, browser.GetVersion, none)
	var err error
	// The extension is asked for its tabs with the first NewTab, and leaves downloads to the person.
	if !c.invited() && c.dialect == nil {
		err = cdp.WaitAll(ctx, autoAttach(b.root), b.allowDownloads())
	}
	about, versionErr := version.Result(ctx)
	if err = errors.Join(err, versionErr); err == nil {
		err = b.signInToProxy(ctx)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	b.version = about.Product
	return b, nil
}

// Version is the product name and number.
func (b *Browser) Version() string { return b.version }

// Headed is true if the browser has windows.
func (b *Browser) Headed() bool { return b.options.Headed }

// Done is closed when the connection has ended, or an isolated context was closed.
func (b *Browser) Done() <-chan struct{} {
	// The connection's own channel closes before any call fails, which callers rely on.
	select {
	case <-b.root.Conn.Done():
		return b.root.Conn.Done()
	default:
		return b.done
	}
}

// Close ends the connection, or only an isolated context.
func (b *Browser) Close() {
	if b.id != "" {
		b.dispose()
		return
	}
	if b.shared() {
		b.leave()
	}
	b.root.Conn.Close()
}

// NewTab opens a blank tab and waits until it is set up.
func (b *Browser) NewTab(ctx context.Context) (engine.Tab, error) {
	if taken, err := b.firstTab(ctx); taken != nil || err != nil {
		return taken, translate(err)
	}
	b.mu.Lock()
	full := b.dialect != nil && b.dialect.oneTab && len(b.tabs) > 0
	b.mu.Unlock()
	if full {
		return nil, b.dialect.cannot("have a second tab")
	}
	var params target.CreateTargetParams
	if strings.HasPrefix(b.version, "Headless") {
		// The shell has a mouse at the screen's corner, which would hover over whatever a page has there.
		params.NewWindow, params.Left, params.Top = new(true), new(int64(1)), new(int64(1))
	}
	b.creating.Lock()
	created, err := b.createPage(ctx, params)
	b.creating.Unlock()
	if err != nil {
		return nil, translate(err)
	}
	b.mu.Lock()
	opened := b.tabs[created]
	b.mu.Unlock()
	if opened == nil {
		return nil, engine.ErrTabClosed
	}
	if err := opened.ready(ctx); err != nil {
		return opened, translate(err)
	}
	return opened, opened.probeLayout(ctx)
}

func (c *connection) awaitDisconnect() {
	<-c.root.Conn.Done()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, each := range c.contexts {
		each.end()
	}
}

func (c *connection) handle(event cdp.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.invited() {
		defer c.recoverFromBadEvent()
	}
	source := c.targets[event.Session]
	if c.handleGuard(source, event) {
		return
	}
	switch event.Method {
	case target.AttachedToTarget.Method:
		on(event, func(e target.EventAttachedToTarget) { c.attached(source, e) })
	case target.DetachedFromTarget.Method:
		on(event, c.detached)
	case browser.DownloadWillBegin.Method:
		on(event, c.downloadBegan)
	case browser.DownloadProgress.Method:
		on(event, c.downloadProgressed)
	default:
		if source == nil || source.handleFetch(event) {
			return
		}
		source.observe(event)
		if source.tab != nil {
			source.tab.handle(source.session, event)
			source.noteOrigin(event)
		}
	}
}

// on decodes an event for its handler. One that cannot be decoded is dropped.
func on[E any](event cdp.Event, handle func(E)) {
	var payload E
	if cdp.Decode(event.Params, &payload) == nil {
		handle(payload)
	}
}

func translate(err error) error {
	switch {
	case errors.Is(err, cdp.ErrClosed):
		return engine.ErrBrowserGone
	case errors.Is(err, cdp.ErrDetached):
		return engine.ErrDocumentGone
	default:
		return explainRefusal(err)
	}
}
