package page

import (
	"context"
	"slices"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/locator"
)

// Region is the part of a page that a command examines: one element, or with no record the whole top document.
type Region struct {
	Element
	Documents []engine.Document
}

// Frame finds the document that a parent's script names by its frame, or nil.
func (r Region) Frame(parent engine.Document, id string) engine.Document {
	at := slices.IndexFunc(r.Documents,
		func(each engine.Document) bool { return each.Parent() == parent && each.Frame() == id })
	if at < 0 {
		return nil
	}
	return r.Documents[at]
}

// Examine runs work that takes time in proportion to the page, and so may take as long as a navigation.
// An empty target is the whole page.
func (p *Page) Examine(ctx context.Context, target locator.Target, work func(context.Context, Region) error) error {
	if err := p.RequirePage(); err != nil {
		return err
	}
	inRegion := func(limited context.Context, root Element) error {
		documents, err := p.Documents(limited)
		if err != nil {
			return err
		}
		if root.Document == nil {
			root.Document = documents[0]
		}
		patient, cancel := context.WithTimeout(ctx, p.options.Navigation+AnswerGrace)
		defer cancel()
		return work(patient, Region{root, documents})
	}
	if target == "" {
		return p.Retry(ctx, func(ctx context.Context) error { return inRegion(ctx, Element{}) })
	}
	return p.WithElement(ctx, target, Lookup{Seen: true}, func(ctx context.Context, found Element) error {
		visible, err := p.isVisible(ctx, found)
		if err == nil && !visible {
			err = &Refusal{Code: fault.Hidden, Reason: "is not visible", Hint: "open the menu, tab or section that holds it"}
		}
		if err == nil {
			err = inRegion(ctx, found)
		}
		return about(err, found.Node)
	})
}

// CallInner calls a method in an inner frame. One that is unknown, gone or stuck gives nil.
func CallInner[R any](ctx context.Context, p *Page, document engine.Document, js ScriptCall[R]) (*R, error) {
	if document == nil {
		return nil, nil
	}
	limited, cancel := FrameContext(ctx, p.options.Settle)
	defer cancel()
	result, err := Call(limited, document, ScriptCall[*R](js))
	if FrameFailed(ctx, err) {
		return nil, nil
	}
	return result, err
}

// RequirePage refuses a tab in which nothing was opened or which shows the browser's error page,
// where any audit would be of the wrong thing.
func (p *Page) RequirePage() error {
	state, _ := p.tab.State()
	if state.LoadError != nil {
		return state.LoadError
	}
	if state.URL == "about:blank" && state.Commits == 0 && p.tab.isUnused() {
		return fault.New(fault.NotFound, "no page is open").WithHint("`open URL` first")
	}
	return nil
}

// Visit opens an address for a command that prints something other than its snapshot.
// It returns the problems on the way.
func (p *Page) Visit(ctx context.Context, url string) ([]string, error) {
	options := p.options
	defer func() { p.options = options }()
	p.options.Quiet, p.options.RealTime = true, true
	opened, err := p.Open(ctx, url)
	return opened.ProblemLines, err
}
