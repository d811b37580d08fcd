package page

import (
	"context"
	"math"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/keyboard"
	"github.com/reins/reins/internal/page/locator"
)

// Drag presses on one element, moves to another and releases there. Chrome turns that
// into a native drag where the source is draggable.
func (p *Page) Drag(ctx context.Context, from, to locator.Target) (Acted, error) {
	return p.act(ctx, func(a *action) error {
		var source, destination Element
		anyMatch := *p
		anyMatch.options.Nth = 0
		// A place to drop may show only once the drag has begun, but it must exist, and be unambiguous, before.
		err := anyMatch.WithElement(ctx, to, Lookup{}, func(ctx context.Context, found Element) error {
			destination = found
			_, _, err := p.aim(ctx, found, aiming{lenient: true})
			if _, later := Refused(err, fault.Hidden); later {
				return nil
			}
			return err
		})
		if err != nil {
			return err
		}
		err = a.withElement(ctx, from, Lookup{}, func(ctx context.Context, found Element) (err error) {
			if err := a.vetNativeDrag(ctx, found, "[draggable=true]"); err != nil {
				return err
			}
			source, err = a.grab(ctx, found)
			return err
		})
		if err != nil {
			return err
		}
		if err := a.carry(ctx, source, destination); err != nil {
			a.letGo(ctx)
			return err
		}
		a.did("dragged", source, "to", a.Describe(destination.Node))
		return nil
	})
}

// vetNativeDrag refuses an element in one that matches, if the browser cannot drag by itself.
func (a *action) vetNativeDrag(ctx context.Context, source Element, selector string) error {
	unsupported := engine.NativeDrags.Require(a.browser.engine)
	if unsupported == nil {
		return nil
	}
	if native, err := Ask(ctx, source, jsIsDraggable(selector)); err != nil || !native {
		return err
	}
	return unsupported
}

func (a *action) grab(ctx context.Context, source Element) (Element, error) {
	source, point, err := a.aim(ctx, source, aiming{})
	if err != nil {
		return source, err
	}
	if err := a.arm(ctx, gesture{kind: "press", target: source}); err != nil {
		return source, err
	}
	if err = a.movePointer(ctx, point); err == nil {
		err = a.useButton(ctx, engine.Press, "left")
	}
	if err = a.arrived(ctx, source, err); err != nil {
		a.letGo(ctx)
	}
	return source, err
}

// letGo ends a drag that failed. Escape keeps it from dropping wherever the pointer is.
func (a *action) letGo(ctx context.Context) {
	if a.tab.button == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), AnswerGrace)
	defer cancel()
	if a.noted() == "done" {
		_ = a.tab.Keys(ctx, keyboard.Named("Escape").Stroke(0)...)
	}
	_ = a.useButton(ctx, engine.Release, "left")
}

func (a *action) carry(ctx context.Context, source, destination Element) error {
	// Further than any library's threshold for telling a drag from a click.
	const startDistance = 12
	limited, cancel := a.Bounded(ctx)
	defer cancel()
	for _, document := range a.armed {
		if _, err := Call(limited, document, jsDropGesture()); err != nil && !isGone(err) {
			return err
		}
	}
	// Some libraries make an element draggable as it is pressed.
	if err := a.vetNativeDrag(limited, source, "*"); fault.Is(err, fault.Unsupported) {
		return err
	}
	start := a.tab.pointer
	if err := a.glide(limited, engine.Point{X: math.Abs(start.X - startDistance), Y: start.Y}, 2); err != nil {
		return err
	}
	err := a.Retry(ctx, func(ctx context.Context) error {
		_, err := Ask(ctx, destination, jsRequireReachable())
		if _, ownOverlay := Refused(err, fault.Covered); err != nil && !ownOverlay {
			return err
		}
		_, point, err := a.aim(ctx, destination, aiming{lenient: true, unchecked: true})
		if err != nil {
			return err
		}
		// A drop zone accepts only after it has seen the pointer move inside it.
		if err := a.glide(ctx, engine.Point{X: point.X + 1, Y: point.Y}, 6); err != nil {
			return err
		}
		return a.movePointer(ctx, point)
	})
	if err != nil {
		return err
	}
	if err := a.useButton(limited, engine.Release, "left"); err != nil {
		return err
	}
	if err := a.settle(ctx); err != nil {
		return err
	}
	type dragState struct {
		Started bool `json:"started"`
		Dropped bool `json:"dropped"`
	}
	limited, cancel = a.Bounded(ctx)
	defer cancel()
	states, err := InEach(
		limited,
		[]engine.Document{source.Document, destination.Document},
		func(ctx context.Context, document engine.Document) (dragState, error) {
			return Call(ctx, document, jsDragState[dragState]())
		},
	)
	if err == nil && states[0].Started && !states[1].Dropped {
		return about(&Refusal{Code: fault.Rejected, Reason: "did not accept the drop", Hint: "name the drop zone itself"},
			destination.Node)
	}
	if isGone(err) {
		return nil
	}
	return err
}
