package webdriver

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// sequence is the actions of one command. The keyboard pauses while the other source acts, and the other way round.
type sequence struct{ keys, other []object }

func pause(length time.Duration) object {
	return object{"type": "pause", "duration": length.Milliseconds()}
}

func (s *sequence) key(action object) {
	s.keys, s.other = append(s.keys, action), append(s.other, pause(0))
}

func (s *sequence) add(actions ...object) {
	for _, action := range actions {
		s.keys, s.other = append(s.keys, pause(0)), append(s.other, action)
	}
}

// perform sends a sequence whose other source is the mouse, the wheel, a touch or none.
func (u turn) perform(actions sequence, other string) error {
	sources := []object{{"type": "key", "id": "keyboard", "actions": actions.keys}}
	switch other {
	case "wheel":
		sources = append(sources, object{"type": other, "id": other, "actions": actions.other})
	case "mouse", "touch":
		sources = append(sources,
			object{"type": "pointer", "id": other, "parameters": object{"pointerType": other}, "actions": actions.other})
	}
	return u.post("actions", object{"actions": sources})
}

func moveTo(at engine.Point, taking time.Duration) object {
	return object{"type": "pointerMove", "x": int(at.X), "y": int(at.Y), "duration": taking.Milliseconds()}
}

func buttonAction(action engine.PointerAction, button string) object {
	return object{
		"type":   map[engine.PointerAction]string{engine.Press: "pointerDown", engine.Release: "pointerUp"}[action],
		"button": map[string]int{"middle": 1, "right": 2}[button],
	}
}

// press is a place and a time at which a button went down.
type press struct {
	at   engine.Point
	when time.Time
}

// keepApart waits where WebKit would count two clicks as a double one.
func (b *Browser) keepApart(ctx context.Context, at engine.Point) error {
	const doubleClickTime, doubleClickDistance = 520 * time.Millisecond, 6
	var last press
	if err := b.inTurn(ctx, func(turn) error { last = b.lastPress; return nil }); err != nil {
		return err
	}
	if !b.isWebKit() || math.Hypot(at.X-last.at.X, at.Y-last.at.Y) > doubleClickDistance {
		return nil
	}
	select {
	case <-time.After(time.Until(last.when.Add(doubleClickTime))):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func isPress(event engine.PointerEvent) bool { return event.Action == engine.Press }

func (t *tab) Pointer(ctx context.Context, events ...engine.PointerEvent) error {
	if t.browser.isPhone() {
		return t.tapForClick(ctx, events)
	}
	if button := events[len(events)-1].Button; t.browser.isWebKit() && button != "" && button != "left" {
		return fault.New(fault.Unsupported, "WebKit's driver cannot release the %s button, and would click with the left one",
			button).
			WithHint("use Chrome or Chromium")
	}
	first := slices.IndexFunc(events, isPress)
	if first >= 0 {
		if err := t.browser.keepApart(ctx, events[first].At); err != nil {
			return err
		}
	}
	// The effects of a press are collected before the release, which may end the document. A driver counts a double
	// click only within one command.
	parts := [][]engine.PointerEvent{events}
	if first >= 0 && first == len(events)-2 {
		parts = [][]engine.PointerEvent{events[:first+1], events[first+1:]}
	}
	for _, part := range parts {
		if err := t.inPage(ctx, func(u turn) error { return u.point(part) }); err != nil {
			return err
		}
		if err := t.catchUp(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (u turn) point(events []engine.PointerEvent) error {
	var actions sequence
	source, last := "mouse", events[len(events)-1]
	u.hold(&actions, events[0].Modifiers)
	for _, event := range events {
		switch event.Action {
		case engine.Move:
			actions.add(moveTo(event.At, 0))
		case engine.Wheel:
			source = "wheel"
			actions.add(
				object{
					"type": "scroll", "x": int(event.At.X), "y": int(event.At.Y), "deltaX": int(event.Delta.X),
					"deltaY": int(event.Delta.Y), "duration": 0,
				},
			)
		case engine.Press, engine.Release:
			actions.add(buttonAction(event.Action, event.Button))
		}
	}
	if last.Action != engine.Press {
		u.hold(&actions, u.pinned)
	}
	err := u.perform(actions, source)
	if slices.ContainsFunc(events, isPress) {
		u.lastPress = press{last.At, time.Now()}
	}
	return err
}

// tapForClick turns a click into a tap on a phone.
func (t *tab) tapForClick(ctx context.Context, events []engine.PointerEvent) error {
	const moveThenClick = 3
	if last := events[len(events)-1]; len(events) != moveThenClick || last.Button != "left" || last.Modifiers != 0 {
		return fault.New(fault.Unsupported, "a phone has no mouse").WithHint("use `tap`, `swipe` or `scroll`")
	}
	return t.Touch(ctx, events[0].At)
}

// Limit reports no touch screen for desktop WebKit, whose driver treats a touch as a mouse.
func (t *tab) Limit(of engine.Need) engine.Limit {
	if of == engine.Touching && !t.browser.isPhone() && !t.browser.isChrome() {
		return engine.NoTouchScreen
	}
	return engine.Limit{}
}

func (t *tab) Touch(ctx context.Context, path ...engine.Point) error {
	var actions sequence
	actions.add(moveTo(path[0], 0), buttonAction(engine.Press, "left"))
	for _, point := range path[1:] {
		actions.add(moveTo(point, engine.TouchStep))
	}
	if len(path) > 1 {
		actions.add(pause(engine.TouchRest))
	}
	actions.add(buttonAction(engine.Release, "left"))
	if err := t.inPage(ctx, func(u turn) error { return u.perform(actions, "touch") }); err != nil {
		return err
	}
	return t.catchUp(ctx)
}
