package page

import (
	"context"
	"fmt"
	"strconv"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/snapshot"
)

// Named is what a ref stands for.
type Named struct {
	Role string `json:"role"`
	Name string `json:"name"`
}

// Snapshot is a page, or a part of one, as text.
type Snapshot struct {
	Title     string `json:"title,omitempty"`
	URL       string `json:"url,omitempty"`
	Snapshot  string `json:"snapshot"`
	Truncated bool   `json:"truncated"`
	// Refs is keyed without the @.
	Refs map[string]Named `json:"refs"`

	// scrolled is how many screens lay above the viewport.
	scrolled float64
}

// Text is the snapshot itself.
func (s Snapshot) Text() string { return s.Snapshot }

// SnapshotOptions chooses what a snapshot holds.
type SnapshotOptions struct {
	Target       locator.Target
	ControlsOnly bool
	URLs         bool
}

// Snapshot prints the page within the budget.
func (p *Page) Snapshot(ctx context.Context, options SnapshotOptions) (Snapshot, error) {
	var capture *snapshot.Capture
	with := Args{"urls": options.URLs, "controlsOnly": options.ControlsOnly, "compared": options.Target == ""}
	var err error
	if options.Target == "" {
		err = p.Retry(ctx, func(ctx context.Context) (err error) {
			capture, err = p.Capture(ctx, nil, with)
			return err
		})
	} else {
		err = p.WithElement(ctx, options.Target, Lookup{}, func(ctx context.Context, scope Element) (err error) {
			if _, err = Ask(ctx, scope, jsRequireReachable()); err == nil {
				capture, err = p.Capture(ctx, &scope, with)
			}
			return about(err, scope.Node)
		})
	}
	if err != nil {
		return Snapshot{}, err
	}
	heading := ""
	if options.Target == "" {
		heading = capture.Heading()
		p.remember(capture)
	}
	if options.ControlsOnly {
		capture = &snapshot.Capture{
			Title: capture.Title, URL: capture.URL, Nodes: snapshot.ControlsOnly(capture.Nodes),
			Above: capture.Above, Below: capture.Below, ScreensAbove: capture.ScreensAbove, ScreensBelow: capture.ScreensBelow,
		}
	}
	rendered := snapshot.Render(capture, heading, p.Refs(), p.options.Budget)
	if options.Target == "" {
		p.tab.landmarks = snapshot.LandmarksOf(rendered.Shown)
	}
	return p.snapshotOf(capture, rendered), nil
}

// remember keeps the page, to tell later what it has done by itself. It also keeps it as it is without a modal,
// to tell what changed once a modal has closed.
func (p *Page) remember(capture *snapshot.Capture) {
	const mostRemembered = 5000
	p.noteDialogs(capture)
	if p.tab.last = nil; len(capture.Nodes) > mostRemembered {
		return
	}
	if p.tab.last = capture; !capture.Modal {
		p.tab.beneath = capture
	}
}

func (p *Page) snapshotOf(capture *snapshot.Capture, rendered snapshot.Rendered) Snapshot {
	result := Snapshot{
		Title: capture.Title, URL: capture.URL, Snapshot: rendered.Text, Truncated: rendered.Truncated,
		Refs: map[string]Named{}, scrolled: capture.ScreensAbove,
	}
	p.tab.seen.Add(rendered.Shown...)
	for i := range rendered.Shown {
		if node := &rendered.Shown[i]; node.Operable {
			result.Refs["e"+strconv.Itoa(p.Refs().Known(node))] = Named{node.Role, node.Name}
		}
	}
	return result
}

// Found is the lines that hold a text.
type Found struct {
	Snapshot
	Matches int `json:"matches"`
}

// Find lists the lines that hold a text, anywhere on the page, each with its row or section.
func (p *Page) Find(ctx context.Context, text string) (Found, error) {
	type frameLines struct {
		Nodes []snapshot.Node `json:"nodes"`
		Total int             `json:"total"`
		More  bool            `json:"more"`
	}
	var frames []frameLines
	err := p.Retry(ctx, func(ctx context.Context) error {
		documents, err := p.Documents(ctx)
		if err != nil {
			return err
		}
		frames, err = InEach(ctx, documents, func(ctx context.Context, document engine.Document) (frameLines, error) {
			if FrameFit(ctx, document) > 0 {
				return frameLines{}, nil
			}
			lines, err := Call(ctx, document, jsFindLines[frameLines](text))
			stamp(lines.Nodes, document)
			return lines, err
		})
		return err
	})
	if err != nil {
		return Found{}, err
	}
	var all frameLines
	for _, frame := range frames {
		all = frameLines{append(all.Nodes, frame.Nodes...), all.Total + frame.Total, all.More || frame.More}
	}
	if all.Total == 0 {
		return Found{}, fault.New(fault.NotFound, "no visible line holds %s", display.QuoteBriefly(text)).
			WithHint(
				"try a shorter text; closed menus, rows that a list has not drawn and the page behind a modal are not searched")
	}
	note := fmt.Sprintf("(%d lines match, and not all are shown; use a longer text)", all.Total)
	rendered := snapshot.RenderList(all.Nodes, p.Refs(), p.options.Budget, note, all.More)
	return Found{p.snapshotOf(&snapshot.Capture{}, rendered), all.Total}, nil
}
