package page

import (
	"context"
	"time"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/locator"
)

// Highlight scrolls to an element and outlines it for a while, in place of any earlier one.
func (p *Page) Highlight(ctx context.Context, target locator.Target, lasting time.Duration) (name string, err error) {
	err = p.withElement(ctx, target, looking{}, func(ctx context.Context, found element) error {
		err := p.reveal(ctx, found, false)
		if err == nil {
			err = p.ClearHighlight(ctx)
		}
		if err == nil {
			_, err = ask(ctx, found, jsHighlight(lasting.Milliseconds()))
		}
		if err == nil {
			name = p.name(found.node)
		}
		return err
	})
	return name, err
}

// ClearHighlight takes the outline away, in whichever frame it is.
func (p *Page) ClearHighlight(ctx context.Context) error {
	return p.retry(ctx, func(ctx context.Context) error {
		documents, err := p.documents(ctx)
		if err == nil {
			_, err = inEach(ctx, documents, func(ctx context.Context, document engine.Document) (any, error) {
				return call(ctx, document, jsClearHighlight())
			})
		}
		return err
	})
}
