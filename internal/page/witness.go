package page

import (
	"context"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/snapshot"
)

// Sight is an element as a test run saw it.
type Sight struct {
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
func (s *Sight) Rewrite(change func(string) string) {
	s.Name, s.Row = change(s.Name), change(s.Row)
	for _, list := range [][]string{s.Marks, s.Others} {
		for i := range list {
			list[i] = change(list[i])
		}
	}
}

// Witness watches the targets of one command, for healing.
type Witness struct {
	// Sort is what kind of element the command looks for.
	Sort string
	Seen map[locator.Target]Sight
	// Lost is the target that matched nothing, if one did.
	Lost locator.Target
	// Choose, if set, picks among the controls that are there in its place, near the height Y. Chosen then words those.
	Choose func(lost locator.Target, present []Sight) []int
	Y      int
	Chosen []Wording
}

type witnessKey struct{}

// WithWitness returns a context whose command reports its targets to a witness.
func WithWitness(ctx context.Context, witness *Witness) context.Context {
	return context.WithValue(ctx, witnessKey{}, witness)
}

// AdmitWitness lets the context's witness, if it has one, see the page.
func (p *Page) AdmitWitness(ctx context.Context) { p.witness, _ = ctx.Value(witnessKey{}).(*Witness) }

// witnessed never fails a command: without a sight, the step merely cannot be healed.
func (p *Page) witnessed(target locator.Target, use useElement) useElement {
	witness := p.witness
	if witness == nil {
		return use
	}
	return func(ctx context.Context, found element) error {
		if _, seen := witness.Seen[target]; !seen {
			isField := witness.Sort == "field" || witness.Sort == "list" || witness.Sort == "checkbox"
			askInPassing(p, found, "sightElement", args{"isField": isField}, func(_ context.Context, sight Sight, err error) error {
				if err == nil {
					sight.Rewrite(p.Credentials().Hide)
					witness.Seen[target] = sight
				}
				return nil
			})
		}
		return use(ctx, found)
	}
}

func (p *Page) tellLoss(ctx context.Context, target locator.Target, failure error) {
	witness := p.witness
	if _, isLost := refused(failure, fault.NotFound); witness == nil || !isLost {
		return
	}
	// What was not found may be an option, or some other part of a target that is there.
	if _, seen := witness.Seen[target]; seen {
		return
	}
	if witness.Lost = target; witness.Choose == nil {
		return
	}
	type control struct {
		Sight
		Record int `json:"record"`
	}
	ctx, cancel := context.WithTimeout(ctx, p.options.Navigation)
	defer cancel()
	documents, _ := p.documents(ctx) // Without them, there is nothing to choose from.
	var present []Sight
	var elements []element
	for _, document := range documents {
		for _, each := range controlsOf[control](ctx, document, witness.Y) {
			each.Rewrite(p.Credentials().Hide)
			present, elements = append(present, each.Sight), append(elements, element{document, snapshot.Node{Record: each.Record}})
		}
	}
	for _, at := range witness.Choose(target, present) {
		witness.Chosen = append(witness.Chosen, p.word(ctx, elements[at], witness.Sort))
	}
}

func controlsOf[C any](ctx context.Context, document engine.Document, y int) []C {
	ctx, cancel := frameContext(ctx, answerGrace)
	defer cancel()
	controls, _ := call[[]C](ctx, document, "sightControls", args{"y": y}) // A frame that does not answer offers none.
	return controls
}
