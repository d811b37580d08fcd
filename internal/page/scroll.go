package page

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/snapshot"
)

// Scroll says how to scroll.
type Scroll struct {
	// Direction is up, down, left, right, top or bottom.
	Direction string
	// Pixels is the distance. 0 is most of a screen.
	Pixels int
	// Target is the pane, or something in it. Empty means whatever a person would scroll.
	Target locator.Target
	// Until, if set, has the scrolling go on until this text is drawn.
	Until string
}

type scrolled struct {
	Frame    string         `json:"frame"`
	Pane     *snapshot.Node `json:"pane"`
	Moved    int            `json:"moved"`
	Position int            `json:"position"`
	Range    int            `json:"range"`
}

// Scroll moves the page, or the pane that really scrolls, and replies with what came into view.
func (p *Page) Scroll(ctx context.Context, scroll Scroll) (Acted, error) {
	return p.act(ctx, func(a *action) error {
		var result *scrolled
		move := func(ctx context.Context, from Element) (err error) {
			if err := a.arm(ctx, gesture{}); err != nil {
				return err
			}
			result, err = a.scrollFrom(ctx, from, scroll)
			return err
		}
		step := func() (err error) {
			if scroll.Target != "" {
				err = a.withElement(ctx, scroll.Target, Lookup{}, move)
			} else {
				err = a.Retry(ctx, func(ctx context.Context) error { return move(ctx, Element{}) })
			}
			a.frames, a.diff.Revealed = 2, true
			return err
		}
		if scroll.Until != "" {
			return a.scrollUntil(ctx, scroll.Until, func() (bool, error) {
				err := step()
				return result != nil && result.Moved > 0, err
			})
		}
		if err := step(); err != nil {
			return err
		}
		toEnd := scroll.Direction == "top" || scroll.Direction == "bottom"
		switch {
		case result == nil && !toEnd:
			return fault.New(fault.Rejected, "nothing here scrolls %s", scroll.Direction).
				WithHint("all of it is in view; to scroll a pane, name it")
		case result == nil:
			result = &scrolled{}
		}
		what := "the page"
		if result.Pane != nil {
			what = result.Pane.Label()
		}
		if result.Moved == 0 && !toEnd {
			return fault.New(fault.Rejected, "%s cannot scroll further %s", what, scroll.Direction).
				WithHint("it is at its end; to scroll another pane, name it")
		}
		a.done = append(a.done,
			fmt.Sprintf("scrolled %s %dpx, to %d of %d", what, result.Moved, result.Position, result.Range))
		return nil
	})
}

// scrollUntil takes steps until a text is drawn, and then scrolls to it. It lets the page settle after each, since a
// feed grows at its end.
func (a *action) scrollUntil(ctx context.Context, text string, step func() (moved bool, err error)) error {
	anywhere := a.With(Options{Timeout: a.options.Timeout})
	for end, stuck := time.Now().Add(a.options.Navigation), 0; ; {
		limited, cancel := a.Bounded(ctx)
		found, err := anywhere.Search(limited, locator.TextTarget(text), Lookup{Seen: true})
		if err == nil && found.Count > 0 && !found.Hidden {
			defer cancel()
			return a.scrollToElement(limited, found.Elements[0])
		}
		cancel()
		switch {
		case err != nil:
			return err
		case stuck == 2:
			return fault.New(fault.NotFound, "scrolled to the end, and %s was not shown", display.QuoteBriefly(text)).
				WithHint("it may lie in the other direction, or in another pane; name that with --target")
		case time.Now().After(end):
			return fault.New(fault.Timeout, "scrolled for %s, and %s was not shown", a.options.Navigation,
				display.QuoteBriefly(text)).
				WithHint("run it again to go on from here")
		}
		moved, err := step()
		if stuck++; moved {
			stuck = 0
		}
		if a.frames = 1; err == nil {
			err = a.settle(ctx)
		}
		if err != nil {
			return err
		}
	}
}

// scrollFrom goes down into frames for as long as a frame is what fills the view.
func (a *action) scrollFrom(ctx context.Context, from Element, scroll Scroll) (*scrolled, error) {
	documents, err := a.Documents(ctx)
	if err != nil {
		return nil, err
	}
	if from.Document == nil {
		from.Document = documents[0]
	}
	for {
		result, err := Ask(ctx, from, jsScrollPane(scroll.Direction, scroll.Pixels))
		if err != nil || result == nil || result.Frame == "" {
			return result, err
		}
		at := slices.IndexFunc(documents, func(inner engine.Document) bool { return inner.Frame() == result.Frame })
		if at < 0 {
			return nil, engine.ErrDocumentGone
		}
		from = Element{Document: documents[at]}
	}
}

// ScrollIntoView brings an element to the middle of the viewport.
func (p *Page) ScrollIntoView(ctx context.Context, target locator.Target) (Acted, error) {
	return p.act(ctx, func(a *action) error {
		return a.withElement(ctx, target, Lookup{}, a.scrollToElement)
	})
}

func (a *action) scrollToElement(ctx context.Context, found Element) error {
	if err := a.arm(ctx, gesture{target: found}); err != nil {
		return err
	}
	if err := a.Reveal(ctx, found, true); err != nil {
		return err
	}
	a.frames, a.diff.Revealed = 2, true
	a.did("scrolled to", found)
	return nil
}

// Reveal scrolls an element into view.
func (p *Page) Reveal(ctx context.Context, target Element, centre bool) error {
	if _, err := Ask(ctx, target, jsReveal(centre)); err != nil {
		return err
	}
	if FrameFit(ctx, target.Document) == HiddenFit {
		return about(
			&Refusal{
				Code: fault.Hidden, Reason: "is in a frame that is not visible",
				Hint: "open the part of the page that holds the frame",
			},
			target.Node,
		)
	}
	return p.awaitFrames(ctx, target.Document)
}
