package page

import (
	"context"
	"fmt"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/keyboard"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/snapshot"
)

// aiming relaxes what an element must be to be aimed at.
type aiming struct {
	// lenient accepts a disabled element, and a hit on any control inside it.
	lenient bool
	// unchecked skips the hit test.
	unchecked bool
	// at, if set, is the one point to take.
	at *Spot
}

// aimed is where in its own document a press reaches an element.
type aimed struct {
	Point    engine.Point  `json:"point"`
	Node     snapshot.Node `json:"node"`
	Scrolled bool          `json:"scrolled"`
}

// aim scrolls an element into view and finds where in the top viewport a press reaches it.
// It returns the element that would be pressed, which for a mere wrapper is the control inside.
func (p *Page) aim(ctx context.Context, target Element, how aiming) (Element, engine.Point, error) {
	const scrollAttempts = 3
	err := engine.Layout.Require(p.browser.engine)
	if err != nil {
		return target, engine.Point{}, err
	}
	for scroll := 0; scroll <= scrollAttempts; scroll++ {
		with := Args{"scroll": scroll, "lenient": how.lenient, "unchecked": how.unchecked, "at": how.at}
		found, failure := Ask(ctx, target, jsAim(with))
		if failure != nil {
			return target, engine.Point{}, failure
		}
		// A scroll reaches the outer frames, and the browser's map of them, a frame or two later.
		if found.Scrolled && target.Document.Parent() != nil {
			if err := p.awaitFrames(ctx, target.Document); err != nil {
				return target, engine.Point{}, err
			}
		}
		point := found.Point
		for inner := target.Document; inner.Parent() != nil &&
			(inner == target.Document || err == nil); inner = inner.Parent() {
			point, err = Call(ctx, inner.Parent(), jsAimThrough(inner.Frame(), point, how.unchecked, scroll))
		}
		if _, again := Refused(err, fault.Covered, fault.Offscreen); !again {
			return target.In(found.Node), point, about(err, target.Node)
		}
	}
	return target, engine.Point{}, about(err, target.Node)
}

// aimAndArm takes one call for both, unless the aim has to be carried out through frames.
func (a *action) aimAndArm(ctx context.Context, next gesture) (target Element, point engine.Point, err error) {
	if next.target.Document.Parent() != nil || a.lacks(engine.Layout) {
		if next.target, point, err = a.aim(ctx, next.target, aiming{at: next.at}); err == nil {
			err = a.arm(ctx, next)
		}
		return next.target, point, err
	}
	next.aimed = &aimed{Node: next.target.Node}
	err = a.arm(ctx, next)
	return next.target.In(next.aimed.Node), next.aimed.Point, err
}

func (p *Page) awaitFrames(ctx context.Context, inner engine.Document) error {
	for document := inner.Parent(); document != nil; document = document.Parent() {
		if _, err := Call(ctx, document, jsTwoFrames()); err != nil {
			return err
		}
	}
	return nil
}

// Click says how to click.
type Click struct {
	// Button is left, right or middle. Empty is left.
	Button    string
	Count     int
	Modifiers []string
	// At, if set, is the point in the element.
	At *Spot
}

// Click presses and releases on an element.
func (p *Page) Click(ctx context.Context, target locator.Target, click Click) (Acted, error) {
	held, err := keyboard.ParseModifiers(click.Modifiers)
	if err != nil {
		return Acted{}, err
	}
	verb := "clicked"
	switch {
	case click.Count == 2:
		verb = "double-clicked"
	case click.Count == 3:
		verb = "triple-clicked"
	case click.Button == "right" || click.Button == "middle":
		verb = click.Button + "-clicked"
	}
	return p.act(ctx, func(a *action) error {
		return a.withElement(ctx, target, Lookup{}, func(ctx context.Context, found Element) error {
			clicked, err := a.click(ctx, found, click, held)
			if err == nil {
				a.did(verb, clicked, click.At.phrase()...)
			}
			return err
		})
	})
}

// click makes one attempt. A refusal that is not final means that nothing reached the page.
func (a *action) click(ctx context.Context, target Element, click Click, held engine.Modifiers) (Element, error) {
	if a.lacks(engine.RealInput) {
		return a.clickByScript(ctx, target, click, held)
	}
	next, button := gesture{kind: "click", target: target, releases: max(click.Count, 1), at: click.At}, "left"
	if click.Button != "" && click.Button != button {
		// A context menu opens on the press.
		next.kind, button = "press", click.Button
	}
	target, point, err := a.aimAndArm(ctx, next)
	if err != nil {
		return target, err
	}
	event := engine.PointerEvent{At: point, Modifiers: held | a.tab.modifiers}
	events := []engine.PointerEvent{event}
	for event.Button, event.Clicks = button, 1; event.Clicks <= next.releases; event.Clicks++ {
		for _, event.Action = range []engine.PointerAction{engine.Press, engine.Release} {
			events = append(events, event)
		}
	}
	a.tab.pointer, a.tab.button = point, ""
	return target, a.arrived(ctx, target, a.tab.Pointer(ctx, events...))
}

// clickOn clicks an element that a step of the action has found, waiting for it as a click would.
func (a *action) clickOn(ctx context.Context, target Element) error {
	return a.clickHolding(ctx, target, 0)
}

func (a *action) clickHolding(ctx context.Context, target Element, held engine.Modifiers) error {
	return a.Retry(ctx, func(ctx context.Context) error {
		_, err := a.click(ctx, target, Click{}, held)
		if isGone(err) {
			return a.Explain(err)
		}
		return err
	})
}

// Hover moves the pointer onto an element and leaves it there.
func (p *Page) Hover(ctx context.Context, target locator.Target, at *Spot) (Acted, error) {
	return p.act(ctx, func(a *action) error {
		return a.withElement(ctx, target, Lookup{}, func(ctx context.Context, found Element) error {
			found, point, err := a.aim(ctx, found, aiming{lenient: true, at: at})
			if err == nil {
				err = a.arm(ctx, gesture{kind: "hover", target: found})
			}
			if err == nil {
				err = a.arrived(ctx, found, a.movePointer(ctx, point))
			}
			if err == nil {
				a.did("hovered", found, at.phrase()...)
			}
			return err
		})
	})
}

func (a *action) movePointer(ctx context.Context, to engine.Point) error {
	a.tab.pointer = to
	return a.tab.Pointer(ctx, engine.PointerEvent{At: to, Button: a.tab.button, Modifiers: a.tab.modifiers})
}

// glide moves in steps, since scripts that follow a drag need more than its two ends.
func (a *action) glide(ctx context.Context, to engine.Point, steps int) error {
	from := a.tab.pointer
	for step := 1; step <= steps; step++ {
		share := float64(step) / float64(steps)
		if err := a.movePointer(
			ctx, engine.Point{X: from.X + (to.X-from.X)*share, Y: from.Y + (to.Y-from.Y)*share},
		); err != nil {
			return err
		}
	}
	return nil
}

func (a *action) useButton(ctx context.Context, what engine.PointerAction, button string) error {
	if a.tab.button = ""; what == engine.Press {
		a.tab.button = button
	}
	return a.tab.Pointer(ctx,
		engine.PointerEvent{Action: what, At: a.tab.pointer, Button: button, Clicks: 1, Modifiers: a.tab.modifiers})
}

// MouseMove moves the pointer to a point of the viewport.
func (p *Page) MouseMove(ctx context.Context, to engine.Point, steps int) (Acted, error) {
	return p.mouse(ctx, &to, "moved the mouse to",
		func(ctx context.Context, a *action) error { return a.glide(ctx, to, max(steps, 1)) })
}

// MouseButton presses or releases a button where the pointer is.
func (p *Page) MouseButton(ctx context.Context, what engine.PointerAction, button string) (Acted, error) {
	verb := map[engine.PointerAction]string{engine.Press: "pressed", engine.Release: "released"}[what]
	return p.mouse(ctx, nil, verb+" the "+button+" button at",
		func(ctx context.Context, a *action) error { return a.useButton(ctx, what, button) })
}

// MouseClick clicks at a point of the viewport, whatever is there.
func (p *Page) MouseClick(ctx context.Context, at engine.Point, button string) (Acted, error) {
	return p.mouse(ctx, &at, "clicked at", func(ctx context.Context, a *action) error {
		a.tab.pointer, a.tab.button = at, ""
		event := engine.PointerEvent{At: at, Button: button, Clicks: 1, Modifiers: a.tab.modifiers}
		press, release := event, event
		press.Action, release.Action = engine.Press, engine.Release
		return a.tab.Pointer(ctx, engine.PointerEvent{At: at, Modifiers: a.tab.modifiers}, press, release)
	})
}

// MouseWheel turns the wheel where the pointer is.
func (p *Page) MouseWheel(ctx context.Context, delta engine.Point) (Acted, error) {
	return p.mouse(ctx, nil, "turned the wheel at",
		func(ctx context.Context, a *action) error { return a.wheel(ctx, delta) })
}

func (a *action) wheel(ctx context.Context, delta engine.Point) error {
	a.frames, a.diff.Revealed = 2, true
	return a.tab.Pointer(ctx,
		engine.PointerEvent{Action: engine.Wheel, At: a.tab.pointer, Delta: delta, Modifiers: a.tab.modifiers})
}

func (p *Page) mouse(
	ctx context.Context, to *engine.Point, verb string, deliver func(context.Context, *action) error,
) (Acted, error) {
	return p.act(ctx, func(a *action) error {
		if to != nil {
			metrics, err := p.Metrics(ctx)
			if err != nil {
				return err
			}
			if view := metrics.Viewport; to.X < 0 || to.Y < 0 || to.X >= view.Width || to.Y >= view.Height {
				return fault.New(fault.Offscreen, "%g,%g is outside the viewport of %gx%g", to.X, to.Y, view.Width, view.Height).
					WithHint("scroll first; `get box TARGET` gives an element's place")
			}
		}
		err := a.send(ctx, false, func(ctx context.Context) error { return deliver(ctx, a) })
		if err == nil {
			a.done = append(a.done, fmt.Sprintf("%s %g,%g", verb, a.tab.pointer.X, a.tab.pointer.Y))
		}
		return err
	})
}
