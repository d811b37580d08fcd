package page

import (
	"context"
	"encoding/json"

	"github.com/reins/reins/internal/browser/engine"
)

// errand is a question about a target that must be answered before any input, and that the action itself
// does not need. It rides along with the call that arms the page, or else has a call of its own.
type errand struct {
	Method string `json:"method"`
	With   args   `json:"args"`

	document engine.Document
	// finish is given the answer that came along, if any.
	finish func(ctx context.Context, carried json.RawMessage) error
}

// askInPassing has then called before the page gets input, and at the latest by runErrands.
func askInPassing[R any](p *Page, e element, method string, with args, then func(context.Context, R, error) error) {
	with["record"] = e.node.Record
	p.errands = append(p.errands, errand{method, with, e.document, func(ctx context.Context, carried json.RawMessage) error {
		var answer R
		if string(carried) != "null" && json.Unmarshal(carried, &answer) == nil {
			return then(ctx, answer, nil)
		}
		answer, err := ask[R](ctx, e, method, with)
		return then(ctx, answer, err)
	}})
}

// errandsFor gives the errands, if they are all for that document.
func (p *Page) errandsFor(document engine.Document) []errand {
	for _, each := range p.errands {
		if each.document != document {
			return nil
		}
	}
	return p.errands
}

// runErrands takes the answers to errandsFor, or none.
func (p *Page) runErrands(ctx context.Context, carried []json.RawMessage) error {
	pending := p.errands
	p.errands = nil
	for i, each := range pending {
		var answer json.RawMessage
		if i < len(carried) {
			answer = carried[i]
		}
		if err := each.finish(ctx, answer); err != nil {
			return err
		}
	}
	return nil
}
