// Package chromium implements the engine over the Chrome DevTools Protocol.
//
// One mutex, Browser.mu, guards the browser, its tabs and their frames. Event handlers
// run under it on the connection's goroutine, and may send calls but never wait for them.
package chromium

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/engine"
)

// Options is how the browser was started.
type Options struct {
	engine.Setup
	// Headed browsers have a person in front of them, who may want the file chooser.
	Headed bool
	// Downloads is a folder for unfinished downloads.
	Downloads string
}

// Browser is a connected Chrome.
type Browser struct {
	root    cdp.Session
	options Options
	version string

	mu       sync.Mutex
	tabs     map[target.ID]*tab
	sessions map[string]*tab
	// lastOffshoot is when a tab or a download last began.
	lastOffshoot time.Time
}

var none protocol.Empty

// Connect takes over a browser and attaches to each of its targets before that target runs.
func Connect(ctx context.Context, transport cdp.Transport, options Options) (*Browser, error) {
	conn := cdp.New(transport)
	b := &Browser{
		root:     cdp.Session{Conn: conn},
		options:  options,
		tabs:     map[target.ID]*tab{},
		sessions: map[string]*tab{},
	}
	conn.Listen(b.handle)
	go b.mourn()
	version := cdp.Send(b.root, browser.GetVersion, none)
	err := cdp.WaitAll(ctx,
		autoAttach(b.root),
		cdp.Send(b.root, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
			Behavior: "allowAndName", DownloadPath: options.Downloads, EventsEnabled: new(true),
		}))
	about, versionErr := version.Result(ctx)
	if err = errors.Join(err, versionErr); err != nil {
		conn.Close()
		return nil, err
	}
	b.version = about.Product
	return b, nil
}

// Version is the product name and number.
func (b *Browser) Version() string { return b.version }

// Done is closed when the connection has ended.
func (b *Browser) Done() <-chan struct{} { return b.root.Conn.Done() }

// Close ends the connection.
func (b *Browser) Close() { b.root.Conn.Close() }

// NewTab opens a blank tab and waits until it is set up.
func (b *Browser) NewTab(ctx context.Context) (engine.Tab, error) {
	created, err := cdp.Call(ctx, b.root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	if err != nil {
		return nil, translate(err)
	}
	// Chrome announces the attachment before it answers.
	b.mu.Lock()
	opened := b.tabs[created.TargetID]
	b.mu.Unlock()
	if opened == nil {
		return nil, engine.ErrTabClosed
	}
	return opened, translate(cdp.WaitAll(ctx, opened.setup...))
}

func (b *Browser) mourn() {
	<-b.Done()
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, lost := range b.tabs {
		lost.lose(engine.ErrBrowserGone)
	}
}

func (b *Browser) handle(event cdp.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch event.Method {
	case target.AttachedToTarget.Method:
		on(event, func(e target.EventAttachedToTarget) { b.attached(b.sessions[event.Session], e) })
	case target.DetachedFromTarget.Method:
		on(event, b.detached)
	case browser.DownloadWillBegin.Method:
		on(event, func(e browser.EventDownloadWillBegin) {
			b.options.Listen(engine.DownloadBegan{ID: e.GUID, Name: e.SuggestedFilename, URL: e.URL})
			b.offshootBegan()
		})
	case browser.DownloadProgress.Method:
		on(event, b.downloadProgressed)
	default:
		if owner := b.sessions[event.Session]; owner != nil {
			owner.handle(cdp.Session{Conn: b.root.Conn, ID: event.Session}, event)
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

func (b *Browser) downloadProgressed(e browser.EventDownloadProgress) {
	switch e.State {
	case browser.DownloadProgressStateCompleted:
		b.options.Listen(engine.DownloadEnded{ID: e.GUID, Path: filepath.Join(b.options.Downloads, e.GUID)})
	case browser.DownloadProgressStateCanceled:
		b.options.Listen(engine.DownloadEnded{ID: e.GUID})
	}
}

func translate(err error) error {
	switch {
	case errors.Is(err, cdp.ErrClosed):
		return engine.ErrBrowserGone
	case errors.Is(err, cdp.ErrDetached):
		return engine.ErrDocumentGone
	default:
		return err
	}
}
