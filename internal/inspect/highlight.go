package inspect

import (
	"context"
	"time"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

// Highlight scrolls to an element and outlines it for a while, in place of any earlier one.
func (p *Inspector) Highlight(ctx context.Context, target locator.Target, lasting time.Duration) (name string,
	err error) {
	err = p.WithElement(ctx, target, page.Lookup{}, func(ctx context.Context, found page.Element) error {
		err := p.Reveal(ctx, found, false)
		if err == nil {
			err = p.ClearHighlight(ctx)
		}
		if err == nil {
			_, err = page.Ask(ctx, found, jsHighlight(lasting.Milliseconds()))
		}
		if err == nil {
			name = p.Describe(found.Node)
		}
		return err
	})
	return name, err
}

// ClearHighlight takes the outline away, in whichever frame it is.
func (p *Inspector) ClearHighlight(ctx context.Context) error {
	return p.Retry(ctx, func(ctx context.Context) error {
		documents, err := p.Documents(ctx)
		if err == nil {
			_, err = page.InEach(ctx, documents, func(ctx context.Context, document engine.Document) (any, error) {
				return page.Call(ctx, document, jsClearHighlight())
			})
		}
		return err
	})
}
