package inspect

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/inspect/source"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/snapshot"
)

// Layout is what a person would see as broken on a page, at its present width.
type Layout struct {
	Width int `json:"width"`
	// Findings are those that fit the budget, and at least one if there is any.
	Findings []Finding `json:"findings"`
	Total    int       `json:"total"`
	// Unchecked names the parts of the page that were not looked at.
	Unchecked []string `json:"unchecked,omitempty"`
}

// Finding is one broken thing.
type Finding struct {
	// Kind is sideways, overflow, clipped, overlap or image.
	Kind    string  `json:"kind"`
	Element Located `json:"element"`
	// Pixels is how far the element passes Side, or else the width that goes with Height.
	Pixels int    `json:"pixels"`
	Height int    `json:"height,omitempty"`
	Side   string `json:"side,omitempty"`
	// Other is the container, or what the element overlaps.
	Other *Located `json:"other,omitempty"`
	// Cause is what holds the element open from inside.
	Cause *Located `json:"cause,omitempty"`
	// Declarations are those without either of which the finding went away when it was measured again.
	Declarations []source.Rule `json:"declarations,omitempty"`
	// URL is the address of a broken image.
	URL string `json:"url,omitempty"`
	// Frame is the address of the inner frame that holds the element.
	Frame string `json:"frame,omitempty"`
	// Alike counts further elements of the same kind with the same flaw.
	Alike int `json:"alike,omitempty"`
}

// Located is an element, named for a command and for a stylesheet.
type Located struct {
	Ref      string `json:"ref,omitempty"`
	Role     string `json:"role"`
	Name     string `json:"name,omitempty"`
	Selector string `json:"selector"`
}

func (l Located) String() string {
	node := snapshot.Node{Role: l.Role, Name: l.Name}
	return strings.TrimSpace(l.Ref + " " + node.Label())
}

// WithSelector adds where a developer finds the element.
func (l Located) WithSelector() string { return l.String() + " at " + display.Quote(l.Selector) }

func (f Finding) String() string {
	edge := fmt.Sprintf("the %s edge of the viewport", f.Side)
	if f.Other != nil && f.Other.Selector == f.Element.Selector {
		edge = fmt.Sprintf("its own %s edge", f.Side)
	} else if f.Other != nil {
		edge = fmt.Sprintf("the %s edge of %s", f.Side, display.Quote(f.Other.Selector))
	}
	var flaw string
	switch f.Kind {
	case "sideways":
		flaw = fmt.Sprintf("makes the page scroll sideways by %d px", f.Pixels)
	case "overflow":
		flaw = fmt.Sprintf("runs %d px past %s", f.Pixels, edge)
	case "clipped":
		flaw = fmt.Sprintf("is cut off by %d px at %s", f.Pixels, edge)
	case "overlap":
		flaw = fmt.Sprintf("overlaps %s by %dx%d px", f.Other, f.Pixels, f.Height)
	default:
		flaw = fmt.Sprintf("(%dx%d px) did not load from %s", f.Pixels, f.Height, display.Address(f.URL))
	}
	text := fmt.Sprintf("%s: %s %s\n  at %s", f.Kind, f.Element, flaw, display.Quote(f.Element.Selector))
	if f.Frame != "" {
		text += " in the frame " + display.Address(f.Frame)
	}
	if f.Alike > 0 {
		text += fmt.Sprintf(", and %d more like it", f.Alike)
	}
	if f.Cause != nil {
		text += fmt.Sprintf("\n  widened by %s at %s", f.Cause, display.Quote(f.Cause.Selector))
	}
	for i, rule := range f.Declarations {
		text += "\n  " + []string{"caused by ", "together with "}[min(i, 1)] + rule.String()
	}
	return text
}

// Text has a few lines for each finding, and then says what was left out.
func (l Layout) Text() string {
	var lines []string
	for _, finding := range l.Findings {
		lines = append(lines, finding.String())
	}
	if l.Total == 0 {
		lines = append(lines, fmt.Sprintf("no layout problems at %d px", l.Width))
	} else if left := l.Total - len(l.Findings); left > 0 {
		lines = append(lines, fmt.Sprintf("(%d more not shown; mend these first, or raise --budget)", left))
	}
	if len(l.Unchecked) > 0 {
		lines = append(lines, "(not checked: "+strings.Join(l.Unchecked, "; ")+")")
	}
	return strings.Join(lines, "\n")
}

// Failure is nil for a sound page.
func (l Layout) Failure() error {
	if l.Total == 0 {
		return nil
	}
	noun := "problems"
	if l.Total == 1 {
		noun = "problem"
	}
	return fault.New(fault.Failed, "the layout has %d %s at %d px", l.Total, noun, l.Width).
		WithHint("`screenshot --target SELECTOR` shows an element")
}

// frameLayout is one document's findings, as the page script gives them.
type frameLayout struct {
	Findings []frameFinding `json:"findings"`
	Total    int            `json:"total"`
	Partial  bool           `json:"partial"`
	URL      string         `json:"url"`
	Width    int            `json:"width"`
}

type frameFinding struct {
	Finding `json:",inline"`
	Element *frameElement `json:"element"`
	Other   *frameElement `json:"other"`
	Cause   *frameElement `json:"cause"`
}

type frameElement struct {
	Node     snapshot.Node `json:"node"`
	Selector string        `json:"selector"`
}

// Layout checks the page and the frames that a person can see. Findings are not an error.
func (p *Inspector) Layout(ctx context.Context) (Layout, error) {
	timeout := min(p.Options().Settle, p.Options().Timeout/2)
	still := p.freeze()
	if err := still.awaitRest(ctx, false); err != nil {
		return Layout{}, err
	}
	var documents []engine.Document
	var frames []*frameLayout
	err := p.Retry(ctx, func(ctx context.Context) (err error) {
		if documents, err = p.Documents(ctx); err != nil {
			return err
		}
		frames, err = page.InEachFor(
			ctx,
			timeout,
			documents,
			func(ctx context.Context, document engine.Document) (*frameLayout, error) {
				if page.FrameFit(ctx, document) > 0 {
					return &frameLayout{}, ctx.Err()
				}
				return page.Call(ctx, document, jsCheckLayout(timeout))
			},
		)
		return err
	})
	if err != nil {
		return Layout{}, err
	}
	layout := p.layoutOf(ctx, documents, frames)
	layout.Unchecked = append(layout.Unchecked, still.caveats...)
	return layout, nil
}

func (p *Inspector) layoutOf(ctx context.Context, documents []engine.Document, frames []*frameLayout) Layout {
	const closingLines, causePatience = 160, 5 * time.Second
	ctx, cancel := context.WithTimeout(ctx, min(causePatience, p.Options().Timeout))
	defer cancel()
	causes := source.NewCauses(p.Page)
	defer causes.Close()
	layout := Layout{Width: frames[0].Width, Findings: []Finding{}}
	room, silent, partial := p.Options().Budget-closingLines, 0, false
	for i, frame := range frames {
		if frame == nil {
			silent++
			continue
		}
		layout.Total += frame.Total
		partial = partial || frame.Partial
		for number, found := range frame.Findings {
			full := func() bool { return p.Options().Budget > 0 && room < 0 && len(layout.Findings) > 0 }
			if full() {
				break
			}
			finding := found.Finding
			finding.Element, finding.Other, finding.Cause =
				*p.locate(documents[i], found.Element), p.locate(documents[i], found.Other), p.locate(documents[i], found.Cause)
			if i > 0 {
				finding.Frame = display.Address(frame.URL)
			}
			// A finding stands without its cause, as in a browser that cannot tell its rules.
			finding.Declarations, _ = causes.Of(ctx, documents[i], number, finding.Side == "bottom")
			if room -= len(finding.String()) + 1; !full() {
				layout.Findings = append(layout.Findings, finding)
			}
		}
	}
	if ctx.Err() != nil {
		layout.Unchecked = append(layout.Unchecked, "the causes of the later findings")
	}
	if partial {
		layout.Unchecked = append(layout.Unchecked, "the end of a very large page")
	}
	if silent > 0 {
		layout.Unchecked = append(layout.Unchecked, fmt.Sprintf("%d of the frames, which did not answer", silent))
	}
	return layout
}

func (p *Inspector) locate(document engine.Document, found *frameElement) *Located {
	const longestName, longestSelector = 60, 600
	if found == nil {
		return nil
	}
	node := found.Node
	located := &Located{
		Role: node.Role, Name: display.Shorten(node.Name, longestName),
		Selector: display.Shorten(found.Selector, longestSelector),
	}
	if node.Record != 0 {
		node.Document = document.ID()
		located.Ref = snapshot.Ref(p.Refs().Assign(&node))
	}
	return located
}
