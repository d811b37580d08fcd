package page

import (
	"context"
	"encoding/json"

	"github.com/reins/reins/internal/browser/engine"
)

// piggyback is a question about a target that must be answered before any input, and that the action itself
// does not need. It rides along with the call that arms the page, or else has a call of its own.
type piggyback struct {
	Method string `json:"method"`
	With   Args   `json:"args"`

	document engine.Document
	// finish is given the answer that came along, if any.
	finish func(ctx context.Context, carried json.RawMessage) error
}

// Piggyback has then called before the page gets input, and at the latest by runPiggybacks.
func Piggyback[R any](p *Page, e Element, js ScriptCall[R], then func(context.Context, R, error) error) {
	js = js.Plus("record", e.Node.Record)
	p.piggybacks = append(
		p.piggybacks,
		piggyback{js.Method, js.With, e.Document, func(ctx context.Context, carried json.RawMessage) error {
			var answer R
			if string(carried) != "null" && json.Unmarshal(carried, &answer) == nil {
				return then(ctx, answer, nil)
			}
			answer, err := Ask(ctx, e, js)
			return then(ctx, answer, err)
		}},
	)
}

// piggybacksFor gives the piggybacked calls, if they are all for that document.
func (p *Page) piggybacksFor(document engine.Document) []piggyback {
	for _, each := range p.piggybacks {
		if each.document != document {
			return nil
		}
	}
	return p.piggybacks
}

// runPiggybacks takes the answers to piggybacksFor, or none.
func (p *Page) runPiggybacks(ctx context.Context, carried []json.RawMessage) error {
	pending := p.piggybacks
	p.piggybacks = nil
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
