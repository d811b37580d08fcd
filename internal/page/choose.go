package page

import (
	"context"
	"strings"

	"github.com/reins/reins/internal/page/locator"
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
			case ready.Kind == "menu" || ready.Combobox || ready.OpensMenu:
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
		if result, err = a.chooseScripted(ctx, result.field, values); err != nil {
			return err
		}
		return a.confirm(ctx, &result)
	})
}

// SelectText selects the one place where an element shows some words.
func (p *Page) SelectText(ctx context.Context, target locator.Target, words string) (Acted, error) {
	return p.act(ctx, func(a *action) error {
		var holder Element
		err := a.withElement(ctx, target, Lookup{}, func(ctx context.Context, found Element) (err error) {
			if holder, err = found, a.arm(ctx, gesture{target: found}); err == nil {
				_, err = Ask(ctx, found, jsSelectWords(words))
			}
			return err
		})
		if err == nil {
			err = a.settle(ctx)
		}
		if err != nil {
			return err
		}
		selected, err := askBounded(ctx, a.Page, holder, jsCurrentSelection())
		letters := func(text string) string { return strings.Join(strings.Fields(strings.TrimSuffix(text, "…")), "") }
		if err == nil && (selected == "" || !strings.HasPrefix(strings.ToLower(letters(words)),
			strings.ToLower(letters(selected)))) {
			return rejected(holder, "did not keep the selection", "the page may not let its text be selected")
		}
		a.did("selected text in", holder)
		return err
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

func askBounded[R any](ctx context.Context, p *Page, e Element, js ScriptCall[R]) (R, error) {
	ctx, cancel := p.Bounded(ctx)
	defer cancel()
	return Ask(ctx, e, js)
}
