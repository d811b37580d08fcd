package page

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
)

// confirm lets the page settle, checks a field and adds its line to the reply.
func (a *action) confirm(ctx context.Context, f *filled) error {
	if a.documents == nil {
		if err := a.Retry(
			ctx, func(ctx context.Context) error { return a.arm(ctx, gesture{target: f.Element}) },
		); err != nil {
			return err
		}
	}
	f.line = len(a.done)
	a.did(f.verb, f.Element)
	if err := a.settle(ctx); err != nil {
		return err
	}
	return a.recheck(ctx, f)
}

// recheck fails if a field does not hold its value. A field that has left with its page took the value with it.
func (a *action) recheck(ctx context.Context, f *filled) error {
	ctx, cancel := a.Bounded(ctx)
	defer cancel()
	now, err := Ask(ctx, f.Element, jsReadBack())
	if err != nil || now == nil {
		return ignoreGone(err)
	}
	if now.Node != nil && f.kept != nil && !f.kept(*now) && (f.Kind == "editor" || f.Kind == "rich") {
		copied, err := a.copyAll(ctx, f.Element)
		if err != nil {
			return err
		}
		if copied != "" || f.Kind == "editor" {
			now.Value = copied
		}
	}
	if f.kept != nil && !f.kept(*now) && now.PopupUnderPointer && !f.refilled && f.Kind == "text" && !f.Secret {
		return a.refill(ctx, f)
	}
	if f.kept != nil && !f.kept(*now) {
		a.done = slices.Delete(a.done, f.line, f.line+1)
		return rejected(f.Element, f.complaint(*now), "the page refused or changed it; `snapshot` shows any message")
	}
	if now.Node != nil {
		shown := f.In(*now.Node)
		a.diff.Announced[shown.Node.Key()] = shown.Node.Text()
		shown.Node.Value = ""
		a.done[f.line] = strings.TrimSpace(strings.Join([]string{f.verb, a.Describe(shown.Node), f.outcome(*now)}, " "))
	}
	return nil
}

// refill moves the pointer onto a field and fills it again, since a calendar previews the day under the pointer.
func (a *action) refill(ctx context.Context, f *filled) error {
	f.refilled = true
	_, point, err := a.aim(ctx, f.Element, aiming{lenient: true})
	if err == nil {
		err = a.movePointer(ctx, point)
	}
	if err == nil {
		err = a.settle(ctx)
	}
	if err == nil {
		_, err = a.fillText(ctx, f.field, f.wanted)
	}
	if err == nil {
		err = a.settle(ctx)
	}
	if err != nil {
		return err
	}
	return a.recheck(ctx, f)
}

func (f *filled) complaint(now reading) string {
	switch {
	case f.Kind == "toggle":
		state := "unchecked"
		if now.Checked {
			state = "checked"
		}
		return "is still " + state + " after the click"
	case f.Secret:
		return fmt.Sprintf("does not hold the text: it has %d characters of %d", len([]rune(now.Value)),
			len([]rune(f.wanted)))
	default:
		return "holds " + display.QuoteBriefly(now.Value) + ", not " + display.QuoteBriefly(f.wanted)
	}
}

// outcome is what the field's line says after its name. It includes any state that is news.
func (f *filled) outcome(now reading) string {
	var words []string
	switch {
	case f.Secret:
		words = append(words, "password")
	case f.Kind == "toggle":
	case f.kept == nil:
		words = append(words, "value="+display.Quote(display.Shorten(f.wanted, 300)))
	default:
		words = append(words, "value="+display.Quote(display.Shorten(now.Value, 120)))
	}
	for _, state := range now.Node.States {
		if state == "invalid" || state == "expanded" || state == "disabled" {
			words = append(words, state)
		}
	}
	return strings.Join(words, " ")
}
