package page

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/locator"
)

// touch makes one attempt at a gesture that begins on an element.
func (a *action) touch(ctx context.Context, screen engine.Toucher, next gesture, path ...engine.Point) error {
	if err := a.arm(ctx, next); err != nil {
		return err
	}
	if _, err := Call(ctx, next.target.Document, jsGuardTouches()); err != nil {
		return err
	}
	// The click of a tap, and the scrolling of a swipe, come after the finger has lifted.
	a.frames = 2
	return a.arrived(ctx, next.target, screen.Touch(ctx, path...))
}

// Tap touches an element with a finger.
func (p *Page) Tap(ctx context.Context, target locator.Target) (Acted, error) {
	screen, err := engine.Touching.In(p.tab.Tab)
	if err != nil {
		return Acted{}, err
	}
	return p.act(ctx, func(a *action) error {
		return a.withElement(ctx, target, Lookup{}, func(ctx context.Context, found Element) error {
			found, point, err := a.aim(ctx, found, aiming{})
			if err == nil {
				err = a.touch(ctx, screen, gesture{kind: "click", target: found}, point)
			}
			if err == nil {
				a.did("tapped", found)
			}
			return err
		})
	})
}

// Swipe moves a finger up, down, left or right: from an element, or else through the middle of the screen.
// Without a distance it goes half the screen.
func (p *Page) Swipe(ctx context.Context, swipe Scroll) (Acted, error) {
	screen, err := engine.Touching.In(p.tab.Tab)
	if err != nil {
		return Acted{}, err
	}
	return p.act(ctx, func(a *action) error {
		size, err := p.Metrics(ctx)
		if err != nil {
			return err
		}
		glass := size.Visible
		glass.X, glass.Y, a.diff.Revealed = glass.X-size.Viewport.X, glass.Y-size.Viewport.Y, true
		if swipe.Target == "" {
			path, done, err := swipePath(swipe, glass, nil)
			if err == nil {
				err = a.send(ctx, false, func(ctx context.Context) error { return screen.Touch(ctx, path...) })
			}
			if err == nil {
				a.done, a.frames = append(a.done, done), 2
			}
			return err
		}
		return a.withElement(ctx, swipe.Target, Lookup{}, func(ctx context.Context, found Element) error {
			_, from, err := a.aim(ctx, found, aiming{lenient: true})
			if err != nil {
				return err
			}
			path, done, err := swipePath(swipe, glass, &from)
			if err == nil {
				err = a.touch(ctx, screen, gesture{kind: "press", target: found}, path...)
			}
			if err == nil {
				a.did(done+" on", found)
			}
			return err
		})
	})
}

// swipePath stops at the screen's edge, and says how far it goes.
func swipePath(swipe Scroll, glass engine.Rect, from *engine.Point) (path []engine.Point, done string, err error) {
	// A shorter move is a tap to a browser.
	const steps, edge, shortest = 10, 2, 20
	way := map[string]engine.Point{"up": {Y: -1}, "down": {Y: 1}, "left": {X: -1}, "right": {X: 1}}[swipe.Direction]
	distance := cmp.Or(float64(swipe.Pixels), math.Abs(way.X*glass.Width+way.Y*glass.Height)/2)
	along := func(start engine.Point, length float64) engine.Point {
		return engine.Point{
			X: min(max(start.X+way.X*length, glass.X+edge), glass.X+glass.Width-edge),
			Y: min(max(start.Y+way.Y*length, glass.Y+edge), glass.Y+glass.Height-edge),
		}
	}
	if from == nil {
		from = new(along(engine.Point{X: glass.X + glass.Width/2, Y: glass.Y + glass.Height/2}, -distance/2))
	}
	to := along(*from, distance)
	if distance = (to.X-from.X)*way.X + (to.Y-from.Y)*way.Y; distance < shortest {
		return nil, "", fault.New(fault.Offscreen, "a swipe needs %dpx, and this one would have %.0f", shortest,
			max(distance, 0)).
			WithHint("give a longer distance, or begin further from the edge")
	}
	for step := range steps + 1 {
		length := distance * float64(step) / steps
		path = append(path, engine.Point{X: from.X + way.X*length, Y: from.Y + way.Y*length})
	}
	return path, fmt.Sprintf("swiped %s %.0fpx", swipe.Direction, distance), nil
}
