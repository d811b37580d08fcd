package page

import (
	"context"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/page/keyboard"
)

type suggestions struct {
	Offers   bool `json:"offers"`
	HasChips bool `json:"hasChips"`
}

// keepTyped makes the text in a field with suggestions count before the field is left: it clicks the option that
// reads the same, or has a tag field make a tag of it. With sends the form is sent next, and the result tells that
// the page has done so already.
func (a *action) keepTyped(ctx context.Context, typed *filled, sends bool) (sent bool, err error) {
	state, err := askBounded(ctx, a.Page, typed.Element, jsSuggestionState())
	if err != nil || typed.wanted == "" {
		return false, err
	}
	found, err := askBounded(ctx, a.Page, typed.Element, jsFindOption(typed.wanted))
	if _, none := Refused(err, fault.NotFound); none {
		if sends {
			// Without a button, the Enter that sends the form serves a tag field too.
			button, _ := askBounded(ctx, a.Page, typed.Element, jsSubmitButton())
			sends = button != nil
		}
		if state.Offers || !state.HasChips && !sends {
			return false, nil
		}
		return a.makeTag(ctx, typed)
	}
	if err == nil && !found.Chosen {
		if err = a.clickOn(ctx, typed.In(found.Node)); err == nil {
			err = a.settle(ctx)
		}
	}
	if typed.kept, typed.wanted = nil, found.Label; err != nil {
		return false, err
	}
	return false, a.recheck(ctx, typed)
}

// makeTag presses Enter without its character, which the page's own handler sees and which sends no form by itself.
func (a *action) makeTag(ctx context.Context, typed *filled) (sent bool, err error) {
	pressed := time.Now()
	before, _ := a.tab.State()
	enter := keyboard.Named("Enter").Stroke(0)
	enter[0].Text = ""
	if err := a.send(ctx, true, func(ctx context.Context) error { return a.tab.Keys(ctx, enter...) }); err != nil {
		return false, err
	}
	if err := a.settle(ctx); err != nil {
		return false, err
	}
	now, err := askBounded(ctx, a.Page, typed.Element, jsReadBack())
	after, _ := a.tab.State()
	if err != nil || now == nil || now.Node == nil || after.Commits != before.Commits {
		return true, ignoreGone(err)
	}
	if now.Value != "" {
		return a.browser.hasRequestedSince(pressed), a.recheck(ctx, typed)
	}
	typed.kept = nil
	shown, err := askBounded(ctx, a.Page, typed.Element, jsChoiceShown([]string{typed.wanted}))
	if err == nil && len(shown.Missing) > 0 && !a.browser.hasRequestedSince(pressed) {
		return false, rejected(typed.Element, "has dropped "+display.QuoteBriefly(typed.wanted), "`select` one of its options")
	}
	return len(shown.Missing) > 0, err
}
