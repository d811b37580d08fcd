package page

import (
	"context"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/snapshot"
)

// SetChecked ticks or clears a checkbox, radio button or switch, clicking only if it must.
func (p *Page) SetChecked(ctx context.Context, target locator.Target, on bool) (Acted, error) {
	return p.act(ctx, func(a *action) error {
		var result filled
		err := a.withField(ctx, target, func(ctx context.Context, ready field) (err error) {
			if ready.Kind != "toggle" {
				return rejected(ready.Element, "is not a checkbox, radio button or switch",
					"`snapshot -i` lists the controls; a toggle button takes a `click`")
			}
			result, err = a.toggle(ctx, ready, on)
			return err
		})
		if err != nil {
			return err
		}
		return a.confirm(ctx, &result)
	})
}

func (a *action) toggle(ctx context.Context, ready field, on bool) (filled, error) {
	verb := "unchecked"
	if on {
		verb = "checked"
	}
	result := filled{field: ready, verb: verb}
	result.kept = func(now reading) bool { return now.Checked == on }
	if ready.Checked == on && !ready.Mixed {
		result.verb = "already " + result.verb
		return result, nil
	}
	if !on && (ready.Node.Role == "radio" || ready.Node.Role == "menuitemradio") {
		return result, rejected(ready.Element, "is a radio button, which cannot be unchecked", "check another of its group")
	}
	// From the mixed state a click may lead to either of the others.
	for range 2 {
		if _, err := a.click(ctx, ready.Element, Click{}, 0); err != nil || !ready.Mixed {
			return result, err
		}
		if now, err := Ask(ctx, ready.Element, jsReadBack()); err != nil || now == nil || result.kept(*now) {
			return result, ignoreGone(err)
		}
	}
	return result, nil
}

// Select chooses options by label or value, in a native list or one built from ARIA roles.
func (p *Page) Select(ctx context.Context, target locator.Target, values []string) (Acted, error) {
	return p.act(ctx, func(a *action) error {
		var result filled
		err := a.withField(ctx, target, func(ctx context.Context, ready field) (err error) {
			switch {
			case ready.Kind == "list":
				result, err = a.chooseNative(ctx, ready, values)
			case ready.Kind == "menu" || ready.Combobox:
				result.field = ready
			default:
				err = rejected(ready.Element, "is not a list, so nothing was chosen",
					"`snapshot -i` lists the controls; for another kind of menu, click it and then its entry")
			}
			return err
		})
		if err != nil {
			return err
		}
		if result.Kind == "list" {
			return a.confirm(ctx, &result)
		}
		for _, value := range values {
			if result, err = a.chooseScripted(ctx, result.field, value); err != nil {
				return err
			}
			if err := a.confirm(ctx, &result); err != nil {
				return err
			}
		}
		return nil
	})
}

func (a *action) chooseNative(ctx context.Context, ready field, values []string) (filled, error) {
	result := filled{field: ready, verb: "selected"}
	label, err := Ask(ctx, ready.Element, jsFindNativeOption(values))
	if err != nil {
		return result, err
	}
	result.wanted, result.kept = label, func(now reading) bool { return now.Value == label }
	if err := a.arm(ctx, gesture{target: ready.Element, edits: true}); err != nil {
		return result, err
	}
	_, err = Ask(ctx, ready.Element, jsChooseNative(values, true))
	return result, ignoreGone(err)
}

type option struct {
	Node   snapshot.Node `json:"node"`
	Label  string        `json:"label"`
	Chosen bool          `json:"chosen"`
}

// chooseScripted does what a person does: open the list, search it if need be, and click the option.
func (a *action) chooseScripted(ctx context.Context, ready field, wanted string) (filled, error) {
	result := filled{field: ready, verb: "selected", wanted: wanted}
	list := ready.Element
	open, err := askBounded(ctx, a.Page, list, jsIsListOpen())
	if err == nil && !open {
		if err = a.clickOn(ctx, list); err == nil {
			err = a.settle(ctx)
		}
	}
	if err != nil {
		return result, err
	}
	found, err := a.findOption(ctx, list, wanted)
	if err != nil {
		if !open {
			a.closeList(ctx, list)
		}
		return result, err
	}
	if result.wanted = found.Label; found.Chosen {
		return result, nil
	}
	if err := a.clickOn(ctx, list.In(found.Node)); err != nil {
		return result, err
	}
	if err := a.settle(ctx); err != nil {
		return result, err
	}
	shows, err := askBounded(ctx, a.Page, list, jsShowsChoice(found.Node.Record, found.Label))
	if err == nil && !shows {
		return result, rejected(list, "does not show the choice after a click on its option "+display.QuoteBriefly(found.Label),
			"`snapshot` shows what the page did")
	}
	if err == nil && !open {
		a.closeList(ctx, list)
	}
	return result, ignoreGone(err)
}

func (a *action) findOption(ctx context.Context, list Element, wanted string) (found option, err error) {
	searched := false
	err = a.Retry(ctx, func(attempt context.Context) error {
		found, err = Ask(attempt, list, jsFindOption(wanted))
		if _, missing := Refused(err, fault.NotFound); !missing || searched {
			return err
		}
		searched = true
		box, searchErr := Ask(attempt, list, jsSearchField())
		if searchErr != nil || box == nil {
			return err
		}
		if _, err := a.focus(attempt, list.In(*box), "all"); err != nil {
			return err
		}
		if err := a.typeText(ctx, wanted, 0); err != nil {
			return err
		}
		if err := a.settle(ctx); err != nil {
			return err
		}
		found, err = askBounded(ctx, a.Page, list, jsFindOption(wanted))
		return err
	})
	return found, err
}

// takeSuggestion clicks the option that reads as what was typed, if the field offers one.
func (a *action) takeSuggestion(ctx context.Context, typed *filled) error {
	found, err := askBounded(ctx, a.Page, typed.Element, jsFindOwnOption(typed.wanted, true))
	if _, none := Refused(err, fault.NotFound); none {
		return nil
	}
	if err == nil {
		err = a.clickOn(ctx, typed.In(found.Node))
	}
	if err == nil {
		err = a.settle(ctx)
	}
	if typed.kept, typed.wanted = nil, found.Label; err != nil {
		return err
	}
	return a.recheck(ctx, typed)
}

// closeList shuts a list that select opened and that has stayed open, where it would cover
// the next field. Escape comes last and never in a dialog, since it may close that too.
func (a *action) closeList(ctx context.Context, list Element) {
	if wasOpen, err := askBounded(ctx, a.Page, list, jsLeaveList()); err != nil || !wasOpen ||
		a.settle(ctx) != nil {
		return
	}
	if escapes, err := askBounded(ctx, a.Page, list, jsNeedsEscape()); err == nil && escapes {
		_ = a.send(ctx, false, func(ctx context.Context) error { return a.pressChord(ctx, "Escape") })
	}
}

func askBounded[R any](ctx context.Context, p *Page, e Element, js ScriptCall[R]) (R, error) {
	ctx, cancel := p.Bounded(ctx)
	defer cancel()
	return Ask(ctx, e, js)
}
