package page

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/keyboard"
	"github.com/reins/reins/internal/page/snapshot"
)

// track is what a slider's thumb or a splitter moves along.
type track struct {
	Node snapshot.Node `json:"node"`
	// IsOwn is true if the control is the whole track, and Pressable if a press on the track moves no other thumb.
	IsOwn     bool `json:"isOwn"`
	Pressable bool `json:"pressable"`
	// Spot is where the wanted value should lie, and Step how far the pointer goes for 1.
	Spot Spot         `json:"spot"`
	Step engine.Point `json:"step"`
}

// fillStepped sets a scripted slider, splitter or spin button. It drags, and holds an arrow key down for the rest,
// so a page that saves on release saves nothing on the way.
func (a *action) fillStepped(ctx context.Context, ready field, text string) (filled, error) {
	goal, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	result := filled{field: ready, verb: "filled", wanted: text}
	result.kept = func(now reading) bool { return math.Abs(now.Number-goal) < 1e-9 }
	if err != nil || math.IsNaN(goal) || math.IsInf(goal, 0) {
		return result, rejected(ready.Element, "takes a number, not "+display.QuoteBriefly(text), "write it as 12.5")
	}
	ctx, cancel := a.Bounded(ctx)
	defer cancel()
	along, err := Ask(ctx, ready.Element, jsTrackOf(goal))
	if err != nil {
		return result, err
	}
	now, err := a.numberIn(ctx, ready.Element)
	if err == nil && now != goal && along != nil && !a.lacks(engine.RealInput) {
		if err = a.slide(ctx, ready.Element, *along, goal); err == nil {
			now, err = a.numberIn(ctx, ready.Element)
		}
	}
	if err == nil && now != goal {
		err = a.stepTo(ctx, ready.Element, now, goal)
	}
	return result, err
}

// numberIn reads a control once the page has drawn what the last input did.
func (a *action) numberIn(ctx context.Context, control Element) (float64, error) {
	if _, err := Call(ctx, control.Document, jsFlush(0)); err != nil {
		return 0, err
	}
	now, err := Ask(ctx, control, jsReadBack())
	if err != nil || now == nil {
		return 0, cmp.Or(err, engine.ErrDocumentGone)
	}
	return now.Number, nil
}

// slide drags towards a value, and corrects by what the control then says.
func (a *action) slide(ctx context.Context, control Element, along track, goal float64) error {
	const mostCorrections = 8
	var at *Spot
	if along.IsOwn {
		at = &along.Spot
	}
	if _, err := a.grab(ctx, control, at); err != nil {
		if _, unreachable := Refused(err); unreachable {
			return nil // The keys may still work.
		}
		return err
	}
	defer a.letGo(ctx)
	now, err := a.numberIn(ctx, control)
	follows, scale := false, 1.0
	for tries := 0; err == nil && now != goal && tries < mostCorrections; tries++ {
		last, from := now, a.tab.pointer
		short := (goal - now) * scale
		if err = a.glide(ctx, engine.Point{X: from.X + short*along.Step.X, Y: from.Y + short*along.Step.Y}, 2); err == nil {
			_, err = Call(ctx, control.Document, jsTwoFrames())
		}
		if err == nil {
			now, err = a.numberIn(ctx, control)
		}
		if now == last {
			break
		}
		follows, scale = true, short/(now-last)
	}
	if err == nil {
		err = a.useButton(ctx, engine.Release, "left")
	}
	if err != nil || follows || now == goal || along.IsOwn || !along.Pressable {
		return err
	}
	_, err = a.click(ctx, control.In(along.Node), Click{At: &along.Spot}, 0)
	if _, unreachable := Refused(err); unreachable {
		return nil
	}
	return err
}

// stepTo holds down whichever arrow key brings a control nearer to a value, until it comes no nearer.
func (a *action) stepTo(ctx context.Context, control Element, now, goal float64) error {
	const mostSteps = 2000
	arrows := []string{"ArrowRight", "ArrowUp", "ArrowLeft", "ArrowDown"}
	if goal < now {
		arrows = []string{"ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp"}
	}
	if control.Node.Role == "spinbutton" {
		arrows = arrows[1:2]
	}
	for _, arrow := range arrows {
		if _, err := a.focus(ctx, control, ""); err != nil {
			return err
		}
		key, start := keyboard.Named(arrow), now
		down := key.Event(true, 0)
		for last, steps := math.Inf(1), 0; now != goal && math.Abs(goal-now) < math.Abs(goal-last) &&
			steps < mostSteps; steps++ {
			err := a.arrived(ctx, control, a.tab.Keys(ctx, down))
			if last, down.Repeat = now, true; err == nil {
				now, err = a.numberIn(ctx, control)
			}
			if err != nil {
				return err
			}
		}
		// Only a key that did nothing, or went the wrong way at once, calls for another.
		isRight := (now-start)*(goal-start) > 0
		if err := a.tab.Keys(ctx, key.Event(false, 0)); err != nil || isRight {
			return err
		}
	}
	return nil
}

// part is one spin button of a date or time field, with what to type into it.
type part struct {
	Node snapshot.Node `json:"node"`
	Keys string        `json:"keys"`
}

// fillParts types into each part of a date or time field.
func (a *action) fillParts(ctx context.Context, ready field, text string) (filled, error) {
	result := filled{field: ready, verb: "filled", wanted: text}
	ctx, cancel := a.Bounded(ctx)
	defer cancel()
	parts, err := Ask(ctx, ready.Element, jsPartsOf(text))
	result.kept = func(now reading) bool {
		if strings.TrimSpace(text) == "" {
			return !strings.ContainsAny(now.Value, "0123456789")
		}
		return slices.EqualFunc(parts, strings.Fields(now.Value), func(each part, shown string) bool {
			keys, shown := strings.ToLower(strings.TrimLeft(each.Keys, "0")), strings.ToLower(strings.TrimLeft(shown, "0"))
			return keys == shown || keys >= "a" && strings.HasPrefix(shown, keys)
		})
	}
	for _, each := range parts {
		if err == nil {
			_, err = a.focus(ctx, ready.In(each.Node), "")
		}
		if err == nil {
			_, err = Call(ctx, ready.Document, jsFlush(0))
		}
		if err == nil && each.Keys == "" {
			err = a.pressChord(ctx, "Delete")
		} else if err == nil {
			err = a.typeText(ctx, each.Keys, 0)
		}
	}
	return result, err
}
