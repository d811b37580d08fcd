package page

import (
	"context"
	"slices"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
)

// Part is one of the things that a login has.
type Part string

// The parts.
const (
	Username Part = "username"
	Password Part = "password"
	Code     Part = "totp"
)

// Confinement keeps a value to the documents of one origin.
type Confinement struct {
	Origin string
	Part   Part
}

// WrongOrigin refuses to give a login to another origin than its own.
func WrongOrigin(subject, found, wanted string) *Refusal {
	if found == "null" {
		found = "no origin"
	}
	return &Refusal{
		Code: fault.Denied, Subject: subject,
		Reason: "belongs to " + display.Address(found) + ", and the login is for " + display.Address(wanted),
		Hint:   "nothing was typed there; if that origin is the right one, a person must `auth save` the login for it",
	}
}

// fillConfined hands a document the text only once it is known to be of the origin.
func (a *action) fillConfined(ctx context.Context, ready field, text string, to Confinement) (filled, error) {
	if a.permit != nil {
		if err := a.permit(ready.Document.Address()); err != nil {
			return filled{}, err
		}
	}
	if to.Part != Username {
		a.KeepSecret(text)
	}
	ready.Secret, ready.Combobox = ready.Secret || to.Part == Password, false
	result := filled{field: ready, verb: "filled", wanted: text}
	origin, err := Call(ctx, ready.Document, jsOwnOrigin())
	switch {
	case err != nil:
		return result, err
	case origin != to.Origin:
		return result, Finally(WrongOrigin(a.Describe(ready.Node), origin, to.Origin))
	case ready.Kind != "text":
		return result, rejected(ready.Element, "is not a plain text field, so nothing was typed",
			"`snapshot -i` lists the fields")
	}
	if err := a.arm(ctx, gesture{target: ready.Element, edits: true}); err != nil {
		return result, err
	}
	if _, err := Ask(ctx, ready.Element, jsFocusOn()); err != nil {
		return result, err
	}
	boxes, err := Ask(ctx, ready.Element, jsTypeConfined(text, to.Origin, to.Part == Password, to.Part == Code))
	// A page may take a code at its last digit, and clear it or leave.
	if to.Part != Code {
		result.kept = func(now reading) bool { return now.Value == text || !ready.Secret && now.holds(text) }
	}
	if err == nil && boxes == 1 {
		_, err = Ask(ctx, ready.Element, jsCommitText())
	}
	if to.Part == Code {
		return result, ignoreGone(err)
	}
	return result, err
}

// ConfinedEntry is a field and the value from the vault that it should hold.
type ConfinedEntry struct {
	Field Element
	Value string
	To    Confinement
}

// SubmitConfined fills the fields of a sign-in form and sends it. Some forms for a code send themselves.
func (p *Page) SubmitConfined(ctx context.Context, entries []ConfinedEntry, maySendItself bool) (Acted, error) {
	return p.act(ctx, func(a *action) error {
		var last filled
		for _, entry := range entries {
			err := a.Retry(ctx, func(ctx context.Context) error {
				ready, err := a.prepare(ctx, entry.Field, true)
				if err == nil {
					last, err = a.fillConfined(ctx, ready, entry.Value, entry.To)
				}
				return err
			})
			if err == nil {
				err = a.confirm(ctx, &last)
			}
			if err != nil {
				return err
			}
		}
		return a.sendSignIn(ctx, last, maySendItself)
	})
}

// sendSignIn prefers a plainly named button. Enter serves every language, and a button under a banner.
func (a *action) sendSignIn(ctx context.Context, last filled, maySendItself bool) error {
	ctx, cancel := a.Bounded(ctx)
	defer cancel()
	if maySendItself {
		now, err := Ask(ctx, last.Element, jsReadBack())
		if err != nil || now == nil || now.Node == nil || now.Value == "" || slices.Contains(now.Node.States, "disabled") {
			return ignoreGone(err)
		}
	}
	button, err := Ask(ctx, last.Element, jsSignInButton())
	if err == nil && button != nil {
		_, err = a.click(ctx, last.In(*button), Click{}, 0)
		if r, isRefusal := Refused(err); !isRefusal || r.Final {
			return err
		}
	} else if err != nil {
		return err
	}
	_, err = a.pressEnter(ctx, last.Element)
	return err
}
