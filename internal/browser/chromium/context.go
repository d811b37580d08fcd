package chromium

import (
	"cmp"
	"context"
	"maps"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

func (c *connection) addContext(id protocol.BrowserContextID, options Options) *Browser {
	b := &Browser{
		connection: c, id: id, options: options, done: make(chan struct{}), tabs: map[target.ID]*tab{},
		transfers: newTransfers(),
	}
	b.origins.loaded = map[string]bool{}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.contexts[id] = b
	return b
}

// Isolate makes a new browser context.
func (b *Browser) Isolate(ctx context.Context, setup engine.Setup) (engine.Browser, error) {
	// The call outlives ctx, since a context whose id nobody learns could never be disposed of.
	detached, cancel := context.WithTimeout(context.WithoutCancel(ctx), contextTimeout)
	defer cancel()
	created, err := cdp.Call(detached, b.root, target.CreateBrowserContext,
		target.CreateBrowserContextParams{DisposeOnDetach: new(true)})
	if err != nil {
		return nil, translate(err)
	}
	options := b.options
	options.Setup = setup
	isolated := b.addContext(created.BrowserContextID, options)
	if err := cmp.Or(isolated.allowDownloads().Wait(ctx), isolated.signInToProxy(ctx)); err != nil {
		isolated.dispose()
		return nil, translate(err)
	}
	return isolated, nil
}

// contextTimeout is how long Chrome may take to make or dispose of a context, which needs no page's help.
const contextTimeout = 10 * time.Second

func (b *Browser) dispose() {
	b.mu.Lock()
	wasOpen := b.end()
	b.mu.Unlock()
	if wasOpen {
		ctx, cancel := context.WithTimeout(context.Background(), contextTimeout)
		defer cancel()
		// If this fails the browser is gone or stuck, and takes the context with it.
		_, _ = cdp.Call(ctx, b.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: b.id})
	}
	// Only now, or a popup that opened meanwhile would be taken for the default context's.
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.contexts, b.id)
	maps.DeleteFunc(b.downloads, func(_ string, owner *Browser) bool { return owner == b })
	b.forgetTargets(func(each *attachment) bool { return each.browser == b })
}

// end marks the context's tabs as lost, and reports whether the context was still open.
func (b *Browser) end() bool {
	select {
	case <-b.done:
		return false
	default:
	}
	close(b.done)
	for _, lost := range b.tabs {
		lost.lose(engine.ErrBrowserGone)
	}
	return true
}
