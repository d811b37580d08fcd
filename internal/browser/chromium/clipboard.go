package chromium

import (
	"context"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"

	"github.com/reins/reins/internal/browser/cdp"
)

// clipboardOrigin alone gets the permission, so that no site can read the clipboard.
const clipboardOrigin = "https://clipboard.reins.localhost"

// ReadClipboard returns the clipboard's text.
func (b *Browser) ReadClipboard(ctx context.Context) (text string, err error) {
	err = b.useClipboard(ctx, "() => navigator.clipboard.readText()", "", &text)
	return text, err
}

// WriteClipboard replaces what the clipboard holds.
func (b *Browser) WriteClipboard(ctx context.Context, text string) error {
	// Reading it back makes sure that the write has finished before the tab closes.
	return b.useClipboard(ctx,
		"async text => { await navigator.clipboard.writeText(text); await navigator.clipboard.readText(); }", text, new(any))
}

func (b *Browser) useClipboard(ctx context.Context, function, text string, result any) error {
	visitor := &scratch{browser: b}
	defer visitor.close()
	if err := visitor.open(ctx); err != nil {
		return translate(err)
	}
	calls := []cdp.Waiter{
		cdp.Send(visitor.session, emulation.SetFocusEmulationEnabled,
			emulation.SetFocusEmulationEnabledParams{Enabled: true}),
	}
	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		calls = append(calls, cdp.Send(b.root, browser.SetPermission, browser.SetPermissionParams{
			Permission: &browser.PermissionDescriptor{
				Name: name,
			},
			Setting:          "granted",
			Origin:           clipboardOrigin,
			BrowserContextID: b.id,
		}))
	}
	if err := cdp.WaitAll(ctx, calls...); err != nil {
		return translate(err)
	}
	return visitor.run(ctx, clipboardOrigin, function, text, result)
}
