package page

import (
	"context"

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

func wrongOrigin(subject, found, wanted string) *Refusal {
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
		return result, finally(wrongOrigin(a.Describe(ready.Node), origin, to.Origin))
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
