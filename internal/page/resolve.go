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

// Element is a resolved target.
type Element struct {
	Document engine.Document
	Node     snapshot.Node
}

// In returns the element that the page script of the same document describes.
func (e Element) In(node snapshot.Node) Element {
	node.Document = e.Document.ID()
	return Element{e.Document, node}
}

// Ask calls a method that takes the element's record.
func Ask[R any](ctx context.Context, e Element, js ScriptCall[R]) (R, error) {
	js = js.Plus("record", e.Node.Record)
	answer, err := Call(ctx, e.Document, js)
	return answer, about(err, e.Node)
}

// Documents lists the tab's documents, and notes when the top one is new.
func (p *Page) Documents(ctx context.Context) ([]engine.Document, error) {
	documents, err := p.tab.Documents(ctx)
	if err == nil && documents[0].ID() != p.tab.document {
		p.tab.document, p.tab.beneath, p.tab.seen = documents[0].ID(), nil, snapshot.Seen{}
		p.browser.refs.forgetPage(p.tab.id, p.tab.document)
	}
	return documents, err
}

// Lookup says what a command needs of a selector's matches.
type Lookup struct {
	// hidden matches will do.
	hidden bool
	// Seen takes transparent elements for hidden ones.
	Seen      bool
	countOnly bool
	// acts is true if input will go to the match, so no longer name may stand in for the one given.
	acts bool
	// Most is how many matches of a document to give, if not only the first few.
	Most int
}

// EvenHidden is the lookup of a command that only reads an element.
var EvenHidden = Lookup{hidden: true}

// Resolve finds the one element that a target means, through all frames.
func (p *Page) Resolve(ctx context.Context, target locator.Target, how Lookup) (Element, error) {
	found, err := p.Search(ctx, target, how)
	if err != nil {
		return Element{}, err
	}
	nth, subject := p.options.Nth, target.String()
	switch {
	case found.Count == 0 && len(found.near) > 0:
		return Element{}, found.missing("no element matches " + subject)
	case found.Count == 0:
		missing := &Refusal{Code: fault.NotFound, Reason: "no element matches " + subject}
		missing.Hint, missing.advice = target.MissingHint()
		return Element{}, missing
	case nth > found.Count:
		return Element{}, &Refusal{
			Code: fault.NotFound, Subject: subject, Reason: fmt.Sprintf("has %d matches, so --nth %d is none", found.Count, nth),
			Hint: "--nth counts from 1",
		}
	case nth > 0 || found.Count == 1:
		if p.permit != nil {
			err = p.permit(found.Elements[0].Document.Address())
		}
		return found.Elements[0], err
	case found.Hidden && !how.hidden:
		return Element{}, &Refusal{
			Code: fault.Hidden, Subject: subject, Reason: fmt.Sprintf("matches %d elements, and none is visible", found.Count),
			Hint: "open the menu, tab or section that holds the one you mean",
		}
	}
	ambiguous := &Refusal{
		Code: fault.Ambiguous, Subject: subject, Reason: fmt.Sprintf("matches %d elements", found.Count), Final: true,
		Hint: "use a ref, or narrow with --in TARGET or --nth N", advice: fault.NarrowTarget,
	}
	for _, each := range found.Elements[:min(len(found.Elements), 8)] {
		ambiguous.Offers = append(ambiguous.Offers, each.Node)
	}
	return Element{}, ambiguous
}

// Matches are the best matches of a target. With --nth, elements begins at that one.
type Matches struct {
	Elements []Element
	Count    int
	// total counts the worse matches too, hidden ones among them.
	total  int
	Hidden bool
	// near are the elements with longer names that hold the wanted one, where nothing matches.
	near []snapshot.Node
}

func (m Matches) missing(reason string) *Refusal {
	return &Refusal{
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
	with     Args
}

// What is added to a match's fit for being out of reach. The page script has the same numbers.
const (
	coveredFit = 10
	HiddenFit  = 20
)

// Search finds all that a target matches, in every frame.
func (p *Page) Search(ctx context.Context, target locator.Target, how Lookup) (Matches, error) {
	parsed, err := target.Parse()
	if err != nil {
		return Matches{}, err
	}
	documents, err := p.Documents(ctx)
	if err != nil {
		return Matches{}, err
	}
	if parsed.Kind == "ref" {
		found, err := p.lookUp(ctx, parsed.Ref, documents)
		return Matches{Elements: []Element{found}, Count: 1, total: 1}, err
	}
	var scope Element
	if p.options.In != "" {
		if scope, documents, err = p.narrow(ctx, documents); err != nil {
			return Matches{}, err
		}
	} else if parsed.Text == "body" || parsed.Text == "html" {
		documents = documents[:1]
	}
	frames, err := InEach(ctx, documents, func(ctx context.Context, document engine.Document) (frameMatches, error) {
		with := Args{"query": parsed, "seen": how.Seen, "acts": how.acts, "countOnly": how.countOnly, "most": how.Most}
		if document == scope.Document {
			with["scope"] = scope.Node.Record
		}
		found, err := Call(ctx, document, jsFindTargets(with))
		found.document, found.with = document, with
		if found.Count > 0 && found.Fit < HiddenFit {
			found.Fit = max(found.Fit, found.Fit%coveredFit+FrameFit(ctx, document))
		}
		return found, err
	})
	if r, ok := Refused(err, fault.Usage); ok {
		r.Subject = target.String()
	}
	if err != nil {
		return Matches{}, about(err, scope.Node)
	}
	return p.best(ctx, frames)
}

// FrameFit tells how far the frames around a document keep a person from it.
func FrameFit(ctx context.Context, document engine.Document) int {
	for ; document.Parent() != nil; document = document.Parent() {
		_, err := Call(ctx, document.Parent(), jsReachFrame(document.Frame()))
		if _, covered := Refused(err, fault.Covered, fault.Disabled); covered {
			return coveredFit
		} else if err != nil {
			return HiddenFit
		}
	}
	return 0
}

func (p *Page) best(ctx context.Context, frames []frameMatches) (Matches, error) {
	var result Matches
	for _, frame := range frames {
		for _, node := range frame.Near {
			result.near = append(result.near, Element{Document: frame.document}.In(node).Node)
		}
	}
	frames = slices.DeleteFunc(frames, func(frame frameMatches) bool { return frame.Count == 0 })
	if len(frames) == 0 {
		return result, nil
	}
	fit := slices.MinFunc(frames, func(a, b frameMatches) int { return a.Fit - b.Fit }).Fit
	result.Hidden = fit >= HiddenFit
	for _, frame := range frames {
		if result.total += frame.Total; frame.Fit != fit {
			continue
		}
		skip := p.options.Nth - 1 - result.Count
		if result.Count += frame.Count; skip >= frame.Count {
			continue
		}
		if skip > 0 {
			frame.with["skip"] = skip
			rest, err := Call(ctx, frame.document, jsFindTargets(frame.with))
			if err != nil {
				return result, err
			}
			if rest.Count != frame.Count {
				return result, &Refusal{Code: fault.Timeout, Reason: "the matches keep changing", Hint: "use a ref"}
			}
			frame.Nodes = rest.Nodes
		}
		for _, node := range frame.Nodes {
			result.Elements = append(result.Elements, Element{Document: frame.document}.In(node))
		}
	}
	return result, nil
}

// narrow resolves --in, and keeps its own document and those of the frames inside it.
func (p *Page) narrow(ctx context.Context, documents []engine.Document) (Element, []engine.Document, error) {
	outer := *p
	outer.options.In, outer.options.Nth = "", 0
	scope, err := outer.Resolve(ctx, p.options.In, Lookup{})
	if err != nil {
		return scope, nil, err
	}
	inside := []engine.Document{scope.Document}
	for _, document := range documents {
		holds := document.Parent() != nil && slices.Contains(inside, document.Parent())
		if document.Parent() == scope.Document {
			holds, _ = Ask(ctx, scope, jsFrameIsInside(document.Frame()))
		}
		if holds {
			inside = append(inside, document)
		}
	}
	return scope, inside, nil
}

// lookUp finds a ref's record. The page script checks that it still holds whenever it is used.
func (p *Page) lookUp(ctx context.Context, number int, documents []engine.Document) (Element, error) {
	ref, table := snapshot.Ref(number), &p.browser.refs
	entry, known := table.entries[number]
	if number > table.last {
		return Element{}, fault.New(fault.NotFound, "%s has not been shown in this session", ref).
			WithHint("take a `snapshot` and use one of its refs")
	}
	if known && entry.tab != p.tab.id && p.browser.tabByID(entry.tab) != nil {
		return Element{}, fault.New(fault.NotFound, "%s belongs to tab %s, and the current tab is %s", ref, entry.tab,
			p.tab.id).
			WithHint("switch with `tab %s`, or take a `snapshot` here", entry.tab)
	}
	node := snapshot.Node{Role: entry.role, Name: entry.name, Record: entry.record, Document: entry.document}
	for _, document := range documents {
		if known && document.ID() == entry.document {
			return Element{document, node}, nil
		}
	}
	stale := &Refusal{
		Code: fault.Stale, Subject: ref, Reason: "belongs to a page that is gone", Hint: "take a new snapshot", Final: true,
		Removed: true,
	}
	if !known {
		stale.Reason = "is gone from the page"
	} else {
		stale.Subject += " " + node.Label()
		anywhere := *p
		anywhere.options.In, anywhere.options.Nth = "", 0
		if found, err := anywhere.Search(ctx, locator.Target(node.Role+" "+display.Quote(node.Name)),
			Lookup{}); err == nil && found.Count > 0 &&
			!found.Hidden {
			stale.Hint = "check that this is what you mean, and use its ref"
			for _, each := range found.Elements[:min(len(found.Elements), 5)] {
				stale.Offers = append(stale.Offers, each.Node)
			}
		}
	}
	return Element{}, stale
}

// WithElement resolves a target and uses it, again and again while either says "not yet".
func (p *Page) WithElement(
	ctx context.Context, target locator.Target, how Lookup, use func(ctx context.Context, found Element) error,
) error {
	err := p.Retry(ctx, func(ctx context.Context) error {
		found, err := p.Resolve(ctx, target, how)
		if err != nil {
			return err
		}
		for _, watcher := range p.watchers {
			watcher.Using(ctx, p, target, found)
		}
		err = use(ctx, found)
		err = cmp.Or(err, p.runPiggybacks(ctx, nil))
		// A selector means whatever matches now, so an element that changed is looked for again.
		if r, stale := Refused(err, fault.Stale); stale && !target.IsRef() {
			r.Final = false
		}
		return err
	})
	for _, watcher := range p.watchers {
		watcher.Used(ctx, p, target, err)
	}
	return err
}

// withElement is WithElement for the target of an action.
func (a *action) withElement(
	ctx context.Context, target locator.Target, how Lookup, use func(context.Context, Element) error,
) error {
	how.acts = true
	if err := a.awaitStartup(ctx); err != nil {
		return err
	}
	return a.WithElement(ctx, target, how, use)
}

func isGone(err error) bool { return errors.Is(err, engine.ErrDocumentGone) }
