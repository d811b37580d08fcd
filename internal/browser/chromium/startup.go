package chromium

import (
	"context"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/extensions"
	"github.com/chromedp/cdproto/page"

	"github.com/reins/reins/internal/browser/cdp"
)

// addInitScripts gives each its own call, so that a syntax error in one leaves the others running.
func (b *Browser) addInitScripts(session cdp.Session) (calls []cdp.Waiter) {
	for _, source := range b.options.InitScripts {
		calls = append(
			calls,
			cdp.Send(session, page.AddScriptToEvaluateOnNewDocument,
				page.AddScriptToEvaluateOnNewDocumentParams{Source: source}),
		)
	}
	return calls
}

// LoadExtension installs an unpacked extension. Unlike --load-extension it works in branded Chrome,
// and reports a failure.
func (b *Browser) LoadExtension(ctx context.Context, folder string) error {
	_, err := cdp.Call(ctx, b.root, extensions.LoadUnpacked, extensions.LoadUnpackedParams{Path: folder})
	return err
}

// Quit asks the browser to end in good order.
func (b *Browser) Quit() { cdp.Send(b.root, browser.Close, none) }
