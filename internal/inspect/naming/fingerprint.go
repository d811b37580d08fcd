package naming

import (
	"context"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/snapshot"
)

// Fingerprint is an element as a test run saw it.
type Fingerprint struct {
	Role string `json:"role"`
	Name string `json:"name"`
	Row  string `json:"row,omitempty"`
	// Marks are attributes that outlive a change of words, such as id=pay.
	Marks []string `json:"marks,omitempty"`
	// X and Y are its centre in its document.
	X int `json:"x"`
	Y int `json:"y"`
	// Others are the roles and names of the controls that were there beside it.
	Others []string `json:"others,omitempty"`
}

// Rewrite changes each of its texts.
func (s *Fingerprint) Rewrite(change func(string) string) {
	s.Name, s.Row = change(s.Name), change(s.Row)
	for _, list := range [][]string{s.Marks, s.Others} {
		for i := range list {
			list[i] = change(list[i])
		}
	}
}

// Observer takes the fingerprints of one command's targets. It never fails the command: without a fingerprint,
// the step merely cannot be healed.
type Observer struct {
	// Kind is what kind of element the command looks for.
	Kind string
	Seen map[locator.Target]Fingerprint
	// OnLoss, if set, is told of a target that matched nothing, while the page is still there.
	OnLoss func(ctx context.Context, p *page.Page, target locator.Target)
}

// Using is part of page.Watcher.
func (o *Observer) Using(_ context.Context, p *page.Page, target locator.Target, found page.Element) {
	if _, seen := o.Seen[target]; seen {
		return
	}
	isField := o.Kind == "field" || o.Kind == "list" || o.Kind == "checkbox"
	js := page.ScriptCall[Fingerprint]{Method: "fingerprintElement", With: page.Args{"isField": isField}}
	page.Piggyback(p, found, js, func(_ context.Context, fingerprint Fingerprint, err error) error {
		if err == nil {
			fingerprint.Rewrite(p.Credentials().Hide)
			o.Seen[target] = fingerprint
		}
		return nil
	})
}

// Used is part of page.Watcher.
func (o *Observer) Used(ctx context.Context, p *page.Page, target locator.Target, err error) {
	// What was not found may be an option, or some other part of a target that is there.
	_, seen := o.Seen[target]
	if _, isLost := page.Refused(err, fault.NotFound); isLost && !seen && o.OnLoss != nil {
		o.OnLoss(ctx, p, target)
	}
}

// Controls lists the controls of all frames near a height in their documents. A frame that does not answer has none.
func Controls(ctx context.Context, p *page.Page, y int) (fingerprints []Fingerprint, elements []page.Element) {
	type control struct {
		Fingerprint
		Record int `json:"record"`
	}
	documents, _ := p.Documents(ctx)
	for _, document := range documents {
		limited, cancel := page.FrameContext(ctx, page.AnswerGrace)
		js := page.ScriptCall[[]control]{Method: "fingerprintControls", With: page.Args{"y": y}}
		controls, _ := page.Call(limited, document, js)
		cancel()
		for _, each := range controls {
			each.Rewrite(p.Credentials().Hide)
			fingerprints = append(fingerprints, each.Fingerprint)
			elements = append(elements, page.Element{Document: document, Node: snapshot.Node{Record: each.Record}})
		}
	}
	return fingerprints, elements
}
