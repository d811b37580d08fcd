package page

import (
	"context"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/keyboard"
	"github.com/reins/reins/internal/page/locator"
)

// ReadClipboard returns the clipboard's text.
func (p *Page) ReadClipboard(ctx context.Context) (string, error) {
	return withBrowser(ctx, p, engine.Copying,
		func(ctx context.Context, board engine.Clipboard) (string, error) { return board.ReadClipboard(ctx) })
}

// WriteClipboard puts a text on the clipboard.
func (p *Page) WriteClipboard(ctx context.Context, text string) error {
	_, err := withBrowser(ctx, p, engine.Copying, func(ctx context.Context, board engine.Clipboard) (any, error) {
		return nil, board.WriteClipboard(ctx, text)
	})
	return err
}

// Shortcut presses a letter with the platform's editing modifier.
func (p *Page) Shortcut(ctx context.Context, letter string, target locator.Target) (Acted, error) {
	return p.Press(ctx, keyboard.Command()+"+"+letter, target)
}
