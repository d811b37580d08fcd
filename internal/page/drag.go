package page

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/keyboard"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/snapshot"
)

// Drag says what to drag, and either to which element or how far.
type Drag struct {
	Source, Destination locator.Target
	// Side is before, after, or empty for onto the destination.
	Side string
	By   *Spot
	// At, if set, is the point in the destination.
	At *Spot
}

// dropPlace is the element to let go over, and the point in it if that is not its middle.
type dropPlace struct {
	Node snapshot.Node `json:"node"`
	Spot *Spot         `json:"spot"`
	// InPlace is true if the source stands there already.
	InPlace bool `json:"inPlace"`
	// Keeps is the axis, x or y, on which the pointer stays as it moves along a list.
	Keeps string `json:"keeps"`
}

// dragging is one drag under way.
type dragging struct {
	*action
	Drag
	source, destination Element
	place               dropPlace
	pressed             time.Time
}

// Drag presses on an element or its grip, moves and releases. Chrome turns that into a native drag where the
// source is draggable.
func (p *Page) Drag(ctx context.Context, drag Drag) (Acted, error) {
	return p.act(ctx, func(a *action) error {
		d := &dragging{action: a, Drag: drag}
		err := d.findDestination(ctx)
		if err == nil {
			err = a.withElement(ctx, drag.Source, Lookup{}, d.pickUp)
		}
		if err == nil && !d.place.InPlace {
			if err = d.carry(ctx); err == nil {
				err = d.verify(ctx)
			}
		}
		switch {
		case err != nil:
			a.letGo(ctx)
		case drag.By != nil:
			a.did("dragged", d.source, "by", drag.By.text)
		case d.place.InPlace:
			a.did("already in place:", d.source, drag.Side, a.Describe(d.destination.Node))
		default:
			a.did("dragged", d.source, cmp.Or(drag.Side, "to"), a.Describe(d.destination.Node))
		}
		return err
	})
}

// findDestination accepts a place to drop that shows only once the drag has begun. It must exist before.
func (d *dragging) findDestination(ctx context.Context) error {
	if d.By != nil {
		return nil
	}
	anyMatch := *d.Page
	anyMatch.options.Nth = 0
	return anyMatch.WithElement(ctx, d.Destination, Lookup{}, func(ctx context.Context, found Element) error {
		d.destination = found
		_, _, err := d.aim(ctx, found, aiming{lenient: true})
		if _, later := Refused(err, fault.Hidden); later {
			return nil
		}
		return err
	})
}

func (d *dragging) pickUp(ctx context.Context, source Element) error {
	if err := d.vetNativeDrag(ctx, source, "[draggable=true]"); err != nil {
		return err
	}
	grip, err := Ask(ctx, source, jsGripOf())
	if d.source = source; err == nil && d.By == nil {
		d.place, err = Ask(ctx, d.destination, jsDropPlace(d.Side))
	}
	if d.At != nil {
		d.place = dropPlace{Node: d.destination.Node, Spot: d.At}
	}
	if err == nil && d.place.InPlace {
		return d.arm(ctx, gesture{target: source})
	}
	if err == nil {
		_, err = Call(ctx, source.Document, jsNoteHeld())
	}
	if err == nil {
		var at *Spot
		if grip.Record != source.Node.Record {
			// Nothing around a grip may stand in for it.
			at = &Spot{X: Length{Share: 0.5}, Y: Length{Share: 0.5}}
		}
		d.pressed = time.Now()
		_, err = d.grab(ctx, source.In(grip), at)
	}
	return err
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

// grab presses on an element, and leaves the pointer free to go anywhere.
func (a *action) grab(ctx context.Context, source Element, at *Spot) (Element, error) {
	source, point, err := a.aimAndArm(ctx, gesture{kind: "press", target: source, at: at})
	if err != nil {
		return source, err
	}
	if err = a.movePointer(ctx, point); err == nil {
		err = a.useButton(ctx, engine.Press, "left")
	}
	err = a.arrived(ctx, source, err)
	for _, document := range a.armed {
		if err == nil {
			_, err = Call(ctx, document, jsDropGesture())
			err = ignoreGone(err)
		}
	}
	if err != nil {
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

// pause lets the page answer to the pointer: a list that waits for a hold sets a timer, and one that sorts animates.
func (d *dragging) pause(ctx context.Context) error {
	d.frames = 1
	return d.settleWithin(ctx, min(d.options.Settle, time.Second))
}

func (d *dragging) carry(ctx context.Context) error {
	// Further than any library's threshold for telling a drag from a click.
	const startDistance = 12
	if err := d.pause(ctx); err != nil {
		return err
	}
	limited, cancel := d.Bounded(ctx)
	defer cancel()
	// Some libraries make an element draggable as it is pressed.
	if err := d.vetNativeDrag(limited, d.source, "*"); fault.Is(err, fault.Unsupported) {
		return err
	}
	start := d.tab.pointer
	end, err := d.endByDistance(limited, start)
	if err == nil && d.By == nil {
		if err = d.glide(limited, engine.Point{X: math.Abs(start.X - startDistance), Y: start.Y}, 2); err == nil {
			err = d.pause(ctx)
		}
		if err == nil {
			end, err = d.endAtDestination(ctx, start)
		}
	}
	if err == nil {
		err = d.glide(limited, end, 8)
	}
	if err == nil && d.Side != "" && d.place.Keeps == "" {
		end, err = d.adjustInList(limited, end)
	}
	// A drop zone accepts only after it has seen the pointer move inside it, and a list not while it animates.
	for _, nudge := range []float64{1, 0} {
		if err == nil {
			err = d.pause(ctx)
		}
		if err == nil {
			err = d.movePointer(limited, engine.Point{X: end.X + nudge, Y: end.Y})
		}
	}
	if err == nil {
		err = d.useButton(limited, engine.Release, "left")
	}
	if err != nil {
		return err
	}
	return d.settle(ctx)
}

// adjustInList aims again if another list has taken the item in, which shifts that list's own items.
func (d *dragging) adjustInList(ctx context.Context, end engine.Point) (engine.Point, error) {
	if err := d.pause(ctx); err != nil {
		return end, err
	}
	place, err := Ask(ctx, d.destination, jsDropPlace(d.Side))
	if _, isLost := Refused(err); isLost || err == nil && (place.Keeps == "" || place.InPlace) {
		return end, nil
	} else if d.place = place; err == nil {
		end, err = d.endAtDestination(ctx, end)
	}
	if err == nil {
		err = d.glide(ctx, end, 4)
	}
	return end, err
}

func (d *dragging) endByDistance(ctx context.Context, start engine.Point) (engine.Point, error) {
	if d.By == nil {
		return start, nil
	}
	box, err := BoxOf(ctx, d.source)
	end := engine.Point{
		X: start.X + d.By.X.Pixels + d.By.X.Share*box.Width, Y: start.Y + d.By.Y.Pixels + d.By.Y.Share*box.Height,
	}
	if err != nil {
		return end, err
	}
	metrics, err := d.Metrics(ctx)
	if view := metrics.Viewport; err == nil && (min(end.X, end.Y) < 0 || end.X >= view.Width || end.Y >= view.Height) {
		err = fault.New(fault.Offscreen, "the drag would end at %.0f,%.0f, outside the viewport of %gx%g", end.X, end.Y,
			view.Width, view.Height).WithHint("drag in shorter steps, or `set viewport` larger")
	}
	return end, err
}

func (d *dragging) endAtDestination(ctx context.Context, start engine.Point) (end engine.Point, err error) {
	err = d.Retry(ctx, func(ctx context.Context) (err error) {
		over := d.destination.In(d.place.Node)
		_, err = Ask(ctx, over, jsRequireReachable())
		if _, ownOverlay := Refused(err, fault.Covered); err == nil || ownOverlay {
			_, end, err = d.aim(ctx, over, aiming{lenient: true, unchecked: true, at: d.place.Spot})
		}
		return err
	})
	// An item that is held by a grip at its side must not be pulled out of its list.
	switch d.place.Keeps {
	case "x":
		end.X = start.X
	case "y":
		end.Y = start.Y
	}
	return end, err
}

// verify fails a drag of which nothing came.
func (d *dragging) verify(ctx context.Context) error {
	type dragState struct {
		Started bool `json:"started"`
		Dropped bool `json:"dropped"`
	}
	ctx, cancel := d.Bounded(ctx)
	defer cancel()
	ends := []engine.Document{d.source.Document, cmp.Or(d.destination.Document, d.source.Document)}
	states, err := InEach(ctx, ends, func(ctx context.Context, document engine.Document) (dragState, error) {
		return Call(ctx, document, jsDragState[dragState]())
	})
	if err != nil {
		return ignoreGone(err)
	}
	if strayed, _ := Call(ctx, d.source.Document, jsOnlyReordered()); strayed {
		return rejected(d.destination, "did not take the item, which has only moved within its own list",
			"`snapshot` shows where it is now")
	}
	moved, err := Call(ctx, d.source.Document, jsHasMoved(d.By != nil))
	switch {
	case err != nil:
		return ignoreGone(err)
	case !moved && states[0].Started && !states[1].Dropped && d.By == nil:
		return rejected(d.destination, "did not accept the drop", "name the drop zone itself")
	case !moved && !d.browser.hasRequestedSince(d.pressed) && !d.hasChangedPage(ctx):
		return rejected(d.source, "was dragged, but nothing moved", "name the item's grip, or the drop zone itself")
	case d.Side != "" && ends[0] == ends[1]:
		if beside, err := Call(ctx, ends[0], jsStandsBeside(d.Side)); err == nil && !beside {
			return rejected(d.source, fmt.Sprintf("was dragged, but does not stand %s %s", d.Side,
				d.Describe(d.destination.Node)),
				"`snapshot` shows where it went")
		}
	}
	return nil
}

// hasChangedPage tells whether a snapshot would differ by more than the focus.
func (d *dragging) hasChangedPage(ctx context.Context) bool {
	now, err := d.Capture(ctx, nil, Args{"likeBefore": true})
	if err != nil {
		return true
	}
	for i := range now.Nodes {
		now.Nodes[i].Focused = false
	}
	return !snapshot.Diff(d.before, now, snapshot.DiffOptions{}).Empty()
}
