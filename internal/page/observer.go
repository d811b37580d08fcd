package page

import (
	"context"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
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

// Observer watches the targets of one command, for healing.
type Observer struct {
	// Kind is what kind of element the command looks for.
	Kind string
	Seen map[locator.Target]Fingerprint
	// Lost is the target that matched nothing, if one did.
	Lost locator.Target
	// Choose, if set, picks among the controls that are there in its place, near the height Y. Chosen then words those.
	Choose func(lost locator.Target, present []Fingerprint) []int
	Y      int
	Chosen []Locator
}

type observerKey struct{}

// WithObserver returns a context whose command reports its targets to an observer.
func WithObserver(ctx context.Context, observer *Observer) context.Context {
	return context.WithValue(ctx, observerKey{}, observer)
}

// AdmitObserver lets the context's observer, if it has one, see the page.
func (p *Page) AdmitObserver(ctx context.Context) {
	p.observer, _ = ctx.Value(observerKey{}).(*Observer)
}

// witnessed never fails a command: without a fingerprint, the step merely cannot be healed.
func (p *Page) observed(target locator.Target, use useElement) useElement {
	observer := p.observer
	if observer == nil {
		return use
	}
	return func(ctx context.Context, found Element) error {
		if _, seen := observer.Seen[target]; !seen {
			isField := observer.Kind == "field" || observer.Kind == "list" || observer.Kind == "checkbox"
			askPiggybacked(
				p,
				found,
				jsFingerprintElement(isField),
				func(_ context.Context, fingerprint Fingerprint, err error) error {
					if err == nil {
						fingerprint.Rewrite(p.Credentials().Hide)
						observer.Seen[target] = fingerprint
					}
					return nil
				},
			)
		}
		return use(ctx, found)
	}
}

func (p *Page) tellLoss(ctx context.Context, target locator.Target, failure error) {
	observer := p.observer
	if _, isLost := Refused(failure, fault.NotFound); observer == nil || !isLost {
		return
	}
	// What was not found may be an option, or some other part of a target that is there.
	if _, seen := observer.Seen[target]; seen {
		return
	}
	if observer.Lost = target; observer.Choose == nil {
		return
	}
	type control struct {
		Fingerprint
		Record int `json:"record"`
	}
	ctx, cancel := context.WithTimeout(ctx, p.options.Navigation)
	defer cancel()
	documents, _ := p.Documents(ctx) // Without them, there is nothing to choose from.
	var present []Fingerprint
	var elements []Element
	for _, document := range documents {
		for _, each := range controlsOf[control](ctx, document, observer.Y) {
			each.Rewrite(p.Credentials().Hide)
			present, elements = append(present, each.Fingerprint),
				append(elements, Element{document, snapshot.Node{Record: each.Record}})
		}
	}
	for _, at := range observer.Choose(target, present) {
		observer.Chosen = append(observer.Chosen, p.word(ctx, elements[at], observer.Kind))
	}
}

func controlsOf[C any](ctx context.Context, document engine.Document, y int) []C {
	ctx, cancel := FrameContext(ctx, AnswerGrace)
	defer cancel()
	controls, _ := Call(ctx, document, jsFingerprintControls[[]C](y)) // A frame that does not answer offers none.
	return controls
}
