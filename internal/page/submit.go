package page

import (
	"context"
	"errors"

	"github.com/reins/reins/internal/base/fault"
)

// ErrNotSubmitted is the cause of a failure when the browser's validation has stopped a form.
var ErrNotSubmitted = errors.New("the form was not submitted")

// submit sends a field's form by its button, or by Enter where it has none, and fails if it did not go.
func (a *action) submit(ctx context.Context, last Element) error {
	button, err := askBounded(ctx, a.Page, last, jsSubmitButton())
	if err != nil {
		return err
	}
	var before *reading
	if button != nil {
		if err := a.clickOn(ctx, last.In(*button)); err != nil {
			return err
		}
		a.did("clicked", last.In(*button))
	} else if before, err = a.pressEnter(ctx, last); err != nil {
		return err
	}
	a.delivered = true
	if err := a.settle(ctx); err != nil {
		return err
	}
	ctx, cancel := a.Bounded(ctx)
	defer cancel()
	stopped, err := Call(ctx, last.Document, jsStoppedFields())
	if len(stopped) > 0 {
		stopped[0].Node.Document = last.Document.ID()
		return &fault.Error{
			Code: fault.Rejected, Message: a.describeStopped(stopped[0]), Cause: ErrNotSubmitted,
			Hint: "correct that field, and send the form again",
		}
	}
	if state, _ := a.tab.State(); err != nil || before == nil || state.Commits != a.state.Commits {
		return ignoreGone(err)
	}
	taken, err := Ask(ctx, last, jsEnterWasTaken(before.Value))
	if err == nil && !taken {
		return rejected(last, "has no submit button, and Enter was not seen to send anything",
			"click the button that sends it")
	}
	return ignoreGone(err)
}

// pressEnter returns what the field held before.
func (a *action) pressEnter(ctx context.Context, in Element) (*reading, error) {
	ctx, cancel := a.Bounded(ctx)
	defer cancel()
	before, err := Ask(ctx, in, jsReadBack())
	if err != nil {
		return nil, err
	}
	if before != nil && before.Multiline {
		return nil, rejected(in, "has no submit button, and Enter would only add a line",
			"click the button that sends it, or `press Enter`")
	}
	if _, err := a.focus(ctx, in, ""); err != nil {
		return nil, err
	}
	if err := a.arrived(ctx, in, a.pressChord(ctx, "Enter")); err != nil {
		return nil, err
	}
	a.did("pressed Enter on", in)
	return before, nil
}
