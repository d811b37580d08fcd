package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/snapshot"
)

// element is a resolved target.
type element struct {
	document engine.Document
	node     snapshot.Node
}

// in returns the element that the page script of the same document describes.
func (e element) in(node snapshot.Node) element {
	node.Document = e.document.ID()
	return element{e.document, node}
}

// ask calls a method that takes the element's record.
func ask[R any](ctx context.Context, e element, js scriptCall[R]) (R, error) {
	js = js.plus("record", e.node.Record)
	answer, err := call(ctx, e.document, js)
	return answer, about(err, e.node)
}

// documents lists the tab's documents, and notes when the top one is new.
func (p *Page) documents(ctx context.Context) ([]engine.Document, error) {
	documents, err := p.tab.Documents(ctx)
	if err == nil && documents[0].ID() != p.tab.document {
		p.tab.document, p.tab.beneath = documents[0].ID(), nil
		p.browser.refs.forgetPage(p.tab.id, p.tab.document)
	}
	return documents, err
}

// looking says what a command needs of a selector's matches.
type looking struct {
	// hidden matches will do.
	hidden bool
	// seen takes transparent elements for hidden ones.
	seen      bool
	countOnly bool
	// acts is true if input will go to the match, so no longer name may stand in for the one given.
	acts bool
	// most is how many matches of a document to give, if not only the first few.
	most int
}

// resolve finds the one element that a target means, through all frames.
func (p *Page) resolve(ctx context.Context, target locator.Target, how looking) (element, error) {
	found, err := p.search(ctx, target, how)
	if err != nil {
		return element{}, err
	}
	nth, subject := p.options.Nth, target.String()
	switch {
	case found.count == 0 && len(found.near) > 0:
		return element{}, found.missing("no element matches " + subject)
	case found.count == 0:
		missing := &refusal{Code: fault.NotFound, Reason: "no element matches " + subject}
		missing.Hint, missing.advice = target.MissingHint()
		return element{}, missing
	case nth > found.count:
		return element{}, &refusal{
			Code: fault.NotFound, subject: subject, Reason: fmt.Sprintf("has %d matches, so --nth %d is none", found.count, nth),
			Hint: "--nth counts from 1",
		}
	case nth > 0 || found.count == 1:
		if p.permit != nil {
			err = p.permit(found.elements[0].document.Address())
		}
		return found.elements[0], err
	case found.hidden && !how.hidden:
		return element{}, &refusal{
			Code: fault.Hidden, subject: subject, Reason: fmt.Sprintf("matches %d elements, and none is visible", found.count),
			Hint: "open the menu, tab or section that holds the one you mean",
		}
	}
	ambiguous := &refusal{
		Code: fault.Ambiguous, subject: subject, Reason: fmt.Sprintf("matches %d elements", found.count), Final: true,
		Hint: "use a ref, or narrow with --in TARGET or --nth N", advice: fault.NarrowTarget,
	}
	for _, each := range found.elements[:min(len(found.elements), 8)] {
		ambiguous.Offers = append(ambiguous.Offers, each.node)
	}
	return element{}, ambiguous
}

// matches are the best matches of a target. With --nth, elements begins at that one.
type matches struct {
	elements []element
	count    int
	// total counts the worse matches too, hidden ones among them.
	total  int
	hidden bool
	// near are the elements with longer names that hold the wanted one, where nothing matches.
	near []snapshot.Node
}

func (m matches) missing(reason string) *refusal {
	return &refusal{
		Code: fault.NotFound, Reason: reason, Offers: m.near[:min(len(m.near), 8)],
		Hint: "if you mean one of these longer names, give all of it",
	}
}

type frameMatches struct {
	Fit   int             `json:"fit"`
	Count int             `json:"count"`
	Total int             `json:"total"`
	Nodes []snapshot.Node `json:"nodes"`
	Near  []snapshot.Node `json:"near"`

	document engine.Document
	with     args
}

// What is added to a match's fit for being out of reach. The page script has the same numbers.
const (
	coveredFit = 10
	hiddenFit  = 20
)

func (p *Page) search(ctx context.Context, target locator.Target, how looking) (matches, error) {
	parsed, err := target.Parse()
	if err != nil {
		return matches{}, err
	}
	documents, err := p.documents(ctx)
	if err != nil {
		return matches{}, err
	}
	if parsed.Kind == "ref" {
		found, err := p.lookUp(ctx, parsed.Ref, documents)
		return matches{elements: []element{found}, count: 1, total: 1}, err
	}
	var scope element
	if p.options.In != "" {
		if scope, documents, err = p.narrow(ctx, documents); err != nil {
			return matches{}, err
		}
	} else if parsed.Text == "body" || parsed.Text == "html" {
		documents = documents[:1]
	}
	frames, err := inEach(ctx, documents, func(ctx context.Context, document engine.Document) (frameMatches, error) {
		with := args{"query": parsed, "seen": how.seen, "acts": how.acts, "countOnly": how.countOnly, "most": how.most}
		if document == scope.document {
			with["scope"] = scope.node.Record
		}
		found, err := call(ctx, document, jsFindTargets(with))
		found.document, found.with = document, with
		if found.Count > 0 && found.Fit < hiddenFit {
			found.Fit = max(found.Fit, found.Fit%coveredFit+frameFit(ctx, document))
		}
		return found, err
	})
	if r, ok := refused(err, fault.Usage); ok {
		r.subject = target.String()
	}
	if err != nil {
		return matches{}, about(err, scope.node)
	}
	return p.best(ctx, frames)
}

// frameFit tells how far the frames around a document keep a person from it.
func frameFit(ctx context.Context, document engine.Document) int {
	for ; document.Parent() != nil; document = document.Parent() {
		_, err := call(ctx, document.Parent(), jsReachFrame(document.Frame()))
		if _, covered := refused(err, fault.Covered, fault.Disabled); covered {
			return coveredFit
		} else if err != nil {
			return hiddenFit
		}
	}
	return 0
}

func (p *Page) best(ctx context.Context, frames []frameMatches) (matches, error) {
	var result matches
	for _, frame := range frames {
		for _, node := range frame.Near {
			result.near = append(result.near, element{document: frame.document}.in(node).node)
		}
	}
	frames = slices.DeleteFunc(frames, func(frame frameMatches) bool { return frame.Count == 0 })
	if len(frames) == 0 {
		return result, nil
	}
	fit := slices.MinFunc(frames, func(a, b frameMatches) int { return a.Fit - b.Fit }).Fit
	result.hidden = fit >= hiddenFit
	for _, frame := range frames {
		if result.total += frame.Total; frame.Fit != fit {
			continue
		}
		skip := p.options.Nth - 1 - result.count
		if result.count += frame.Count; skip >= frame.Count {
			continue
		}
		if skip > 0 {
			frame.with["skip"] = skip
			rest, err := call(ctx, frame.document, jsFindTargets(frame.with))
			if err != nil {
				return result, err
			}
			if rest.Count != frame.Count {
				return result, &refusal{Code: fault.Timeout, Reason: "the matches keep changing", Hint: "use a ref"}
			}
			frame.Nodes = rest.Nodes
		}
		for _, node := range frame.Nodes {
			result.elements = append(result.elements, element{document: frame.document}.in(node))
		}
	}
	return result, nil
}

// narrow resolves --in, and keeps its own document and those of the frames inside it.
func (p *Page) narrow(ctx context.Context, documents []engine.Document) (element, []engine.Document, error) {
	outer := *p
	outer.options.In, outer.options.Nth = "", 0
	scope, err := outer.resolve(ctx, p.options.In, looking{})
	if err != nil {
		return scope, nil, err
	}
	inside := []engine.Document{scope.document}
	for _, document := range documents {
		holds := document.Parent() != nil && slices.Contains(inside, document.Parent())
		if document.Parent() == scope.document {
			holds, _ = ask(ctx, scope, jsFrameIsInside(document.Frame()))
		}
		if holds {
			inside = append(inside, document)
		}
	}
	return scope, inside, nil
}

// lookUp finds a ref's record. The page script checks that it still holds whenever it is used.
func (p *Page) lookUp(ctx context.Context, number int, documents []engine.Document) (element, error) {
	ref, table := snapshot.Ref(number), &p.browser.refs
	entry, known := table.entries[number]
	if number > table.last {
		return element{}, fault.New(fault.NotFound, "%s has not been shown in this session", ref).
			WithHint("take a `snapshot` and use one of its refs")
	}
	if known && entry.tab != p.tab.id && p.browser.tabByID(entry.tab) != nil {
		return element{}, fault.New(fault.NotFound, "%s belongs to tab %s, and the current tab is %s", ref, entry.tab,
			p.tab.id).
			WithHint("switch with `tab %s`, or take a `snapshot` here", entry.tab)
	}
	node := snapshot.Node{Role: entry.role, Name: entry.name, Record: entry.record, Document: entry.document}
	for _, document := range documents {
		if known && document.ID() == entry.document {
			return element{document, node}, nil
		}
	}
	stale := &refusal{
		Code: fault.Stale, subject: ref, Reason: "belongs to a page that is gone", Hint: "take a new snapshot", Final: true,
		Removed: true,
	}
	if known {
		stale.subject += " " + node.Label()
		anywhere := *p
		anywhere.options.In, anywhere.options.Nth = "", 0
		if found, err := anywhere.search(ctx, locator.Target(node.Role+" "+display.Quote(node.Name)),
			looking{}); err == nil && found.count > 0 &&
			!found.hidden {
			stale.Hint = "check that this is what you mean, and use its ref"
			for _, each := range found.elements[:min(len(found.elements), 5)] {
				stale.Offers = append(stale.Offers, each.node)
			}
		}
	}
	return element{}, stale
}

// withElement resolves a target and uses it, again and again while either says "not yet".
func (p *Page) withElement(
	ctx context.Context, target locator.Target, how looking, use func(ctx context.Context, found element) error,
) error {
	use = p.observed(target, p.noting(target, use))
	err := p.retry(ctx, func(ctx context.Context) error {
		found, err := p.resolve(ctx, target, how)
		if err != nil {
			return err
		}
		err = use(ctx, found)
		err = cmp.Or(err, p.runPiggybacks(ctx, nil))
		// A selector means whatever matches now, so an element that changed is looked for again.
		if r, stale := refused(err, fault.Stale); stale && !target.IsRef() {
			r.Final = false
		}
		return err
	})
	p.tellLoss(ctx, target, err)
	return err
}

// withElement is Page.withElement for the target of an action.
func (a *action) withElement(
	ctx context.Context, target locator.Target, how looking, use func(context.Context, element) error,
) error {
	how.acts = true
	return a.Page.withElement(ctx, target, how, use)
}

func isGone(err error) bool { return errors.Is(err, engine.ErrDocumentGone) }
