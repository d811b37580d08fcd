package page

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/page/keyboard"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/mask"
	"github.com/reins/reins/internal/page/snapshot"
)

// Entry is a field and what it should hold.
type Entry struct {
	Target locator.Target
	Value  string
	// Confined is set for a value from the vault.
	Confined *Confinement
}

// reading is what a field holds now.
type reading struct {
	Value     string         `json:"value"`
	Checked   bool           `json:"checked"`
	Multiline bool           `json:"multiline"`
	Number    float64        `json:"number"`
	Node      *snapshot.Node `json:"node"`
	// PopupUnderPointer is true if the field has opened something where the pointer rests.
	PopupUnderPointer bool `json:"popupUnderPointer"`
	// DecimalComma is true if the field's language writes a half as 0,5.
	DecimalComma bool `json:"decimalComma"`
}

func (r reading) decimal() byte {
	if r.DecimalComma {
		return ','
	}
	return '.'
}

func (r reading) holds(wanted string) bool { return mask.Holds(wanted, r.Value, r.decimal()) }

// filled is a field that has been given a value, with the test of whether it has kept it.
type filled struct {
	field
	verb string
	// kept is nil where the step has checked all that can be checked.
	kept   func(now reading) bool
	wanted string
	// line is its place in the action's done list.
	line     int
	refilled bool
}

// Fill gives each field its value, in order, and checks that all still hold them once the page has settled.
func (p *Page) Fill(ctx context.Context, entries []Entry, submit bool) (Acted, error) {
	for _, entry := range entries {
		if err := entry.Target.Validate(); err != nil {
			return Acted{}, err
		}
	}
	return p.act(ctx, func(a *action) error {
		var fields []filled
		var sent bool
		for i, entry := range entries {
			next, err := a.fillOne(ctx, entry)
			if err == nil {
				err = a.confirm(ctx, &next)
			}
			isLast, isText := i == len(entries)-1, next.Kind == "text"
			// Alone, a fill leaves the suggestions to the caller. In a form the next step would dismiss them.
			if err == nil && isText && next.Combobox && (len(entries) > 1 || submit) {
				sent, err = a.keepTyped(ctx, &next, submit && isLast)
			}
			if err == nil && isText && isLast && !submit {
				err = a.leavePicker(ctx, &next)
			}
			if err != nil {
				return err
			}
			fields = append(
				slices.DeleteFunc(fields, func(earlier filled) bool { return earlier.Node.Key() == next.Node.Key() }), next)
		}
		// A later field may have reset an earlier one.
		for i := range fields[:len(fields)-1] {
			if err := a.recheck(ctx, &fields[i]); err != nil {
				return err
			}
		}
		if last := fields[len(fields)-1]; submit && sent && last.Combobox {
			a.did("pressed Enter on", last.Element)
		} else if submit {
			return a.submit(ctx, fields[len(fields)-1].Element)
		}
		return nil
	})
}

// leavePicker takes the focus from a date field whose calendar is open, which is when it takes the text.
func (a *action) leavePicker(ctx context.Context, typed *filled) error {
	if !strings.ContainsAny(typed.wanted, "0123456789") || typed.Secret {
		return nil
	}
	if left, err := askBounded(ctx, a.Page, typed.Element, jsLeavePicker()); err != nil || !left {
		return ignoreGone(err)
	}
	err := a.settle(ctx)
	if stays, _ := askBounded(ctx, a.Page, typed.Element, jsPickerNeedsEscape()); err == nil && stays {
		if err = a.send(ctx, false, func(ctx context.Context) error { return a.pressChord(ctx, "Escape") }); err == nil {
			err = a.settle(ctx)
		}
	}
	if err != nil {
		return err
	}
	return a.recheck(ctx, typed)
}

// withField waits for a target to be a usable field.
func (a *action) withField(
	ctx context.Context, target locator.Target, use func(ctx context.Context, ready field) error,
) error {
	return a.withElement(ctx, target, Lookup{}, func(ctx context.Context, found Element) error {
		ready, err := a.prepare(ctx, found, true)
		if err != nil {
			return err
		}
		return use(ctx, ready)
	})
}

func rejected(target Element, reason, hint string) error {
	return about(&Refusal{Code: fault.Rejected, Reason: reason, Hint: hint, Final: true}, target.Node)
}

func (a *action) fillOne(ctx context.Context, entry Entry) (result filled, err error) {
	text := strings.ReplaceAll(entry.Value, "\r\n", "\n")
	// The kinds that take several steps do their own waiting, after the field is ready.
	var rest func() (filled, error)
	err = a.withField(ctx, entry.Target, func(attempt context.Context, ready field) (err error) {
		if entry.Confined != nil {
			result, err = a.fillConfined(attempt, ready, text, *entry.Confined)
			return err
		}
		if ready.Secret {
			a.browser.keepPassword("", text)
		}
		switch ready.Kind {
		case "text":
			if result, err = a.fillText(attempt, ready, text); err == nil && !ready.Combobox &&
				(text != ready.Node.Value || ready.Secret) {
				_, err = Ask(attempt, ready.Element, jsCommitText())
				err = ignoreGone(err)
			}
		case "rich", "editor":
			result, err = a.fillEditor(attempt, ready, text)
		case "picked":
			result, err = a.fillPicked(attempt, ready, text)
		case "list":
			result, err = a.chooseNative(attempt, ready, []string{text})
		case "menu":
			rest = func() (filled, error) { return a.chooseScripted(ctx, ready, []string{text}) }
		case "stepped":
			rest = func() (filled, error) { return a.fillStepped(ctx, ready, text) }
		case "parts":
			rest = func() (filled, error) { return a.fillParts(ctx, ready, text) }
		case "toggle":
			on, known := parseSwitch(text)
			if !known {
				return rejected(ready.Element, "is ticked with true or false, not "+display.QuoteBriefly(text),
					"or use `check` and `uncheck`")
			}
			result, err = a.toggle(attempt, ready, on)
		case "file":
			return rejected(ready.Element, "takes files, not text", "use `upload TARGET FILE`")
		default:
			return rejected(ready.Element, "is not a field, so nothing was typed",
				"`snapshot -i` lists the fields; a cell may need a `dblclick` before it can be edited")
		}
		return err
	})
	if err == nil && rest != nil {
		return rest()
	}
	return result, err
}

func parseSwitch(text string) (on, known bool) {
	word := strings.ToLower(strings.TrimSpace(text))
	on = slices.Contains([]string{"true", "yes", "on", "1", "checked"}, word)
	return on, on || slices.Contains([]string{"false", "no", "off", "0", "unchecked"}, word)
}

func (a *action) fillText(ctx context.Context, ready field, text string) (filled, error) {
	result := filled{field: ready, verb: "filled", wanted: text, kept: func(now reading) bool {
		return now.Value == text || !ready.Secret && now.holds(text)
	}}
	if _, err := Ask(ctx, ready.Element, jsVetText(text)); err != nil {
		return result, err
	}
	empty, err := a.focus(ctx, ready.Element, "all")
	switch {
	case err != nil || text == "" && empty:
		return result, err
	case text == "":
		return result, a.arrived(ctx, ready.Element, a.pressChord(ctx, "Delete"))
	}
	if err := a.arrived(ctx, ready.Element, a.tab.InsertText(ctx, text)); err != nil {
		return result, err
	}
	// Suggestions and filters often wait for a key to come up.
	if last, _ := utf8.DecodeLastRuneInString(text); !ready.Secret && unicode.IsPrint(last) && last <= 0xffff {
		if err := a.tab.Keys(ctx, keyboard.ForRune(last).Event(false, 0)); err != nil && !isInterruption(err) {
			return result, Finally(err)
		}
	}
	// Some masks work on key events, and refuse or garble text that comes all at once.
	const longestMasked = 64
	if len(text) < 2 || len(text) > longestMasked || strings.ContainsAny(text, "\n\t") {
		return result, nil
	}
	now, err := Ask(ctx, ready.Element, jsReadBack())
	if err != nil || now == nil || now.Node == nil || !now.Node.Focused || result.kept(*now) {
		return result, ignoreGone(err)
	}
	if _, err := a.focus(ctx, ready.Element, "all"); err != nil {
		return result, Finally(err)
	}
	if err := a.arrived(ctx, ready.Element, a.pressChord(ctx, "Delete")); err != nil {
		return result, Finally(err)
	}
	// Unlike `type`, this must not follow the focus into another field.
	for _, r := range text {
		if err := a.arm(ctx, gesture{kind: "keys", target: ready.Element, edits: true}); err != nil {
			return result, Finally(err)
		}
		if err := a.arrived(ctx, ready.Element, a.typeRune(ctx, r)); err != nil {
			return result, Finally(err)
		}
	}
	return result, nil
}

func ignoreGone(err error) error {
	if isGone(err) {
		return nil
	}
	return err
}

// fillEditor replaces an editor's text by a paste, which it takes without indenting or closing brackets.
func (a *action) fillEditor(ctx context.Context, ready field, text string) (filled, error) {
	result := filled{field: ready, verb: "filled", wanted: text}
	empty, err := a.focus(ctx, ready.Element, "all")
	if err != nil {
		return result, err
	}
	if err := a.arrived(ctx, ready.Element, a.pressChord(ctx, keyboard.Command()+"+a")); err != nil {
		return result, err
	}
	// Editors learn of the selection from an event that comes later.
	if _, err := Call(ctx, ready.Document, jsFlush(0)); err != nil {
		return result, err
	}
	pasted := false
	if text != "" {
		if pasted, err = Ask(ctx, ready.Element, jsPaste(text)); err != nil {
			return result, Finally(err)
		}
	}
	if !pasted && (text != "" || !empty) {
		if err := a.arm(ctx, gesture{kind: "keys", target: ready.Element, edits: true}); err != nil {
			return result, Finally(err)
		}
		if text == "" {
			err = a.pressChord(ctx, "Backspace")
		} else {
			err = a.tab.InsertText(ctx, text)
		}
		if err := a.arrived(ctx, ready.Element, err); err != nil {
			return result, Finally(err)
		}
	}
	result.kept = func(now reading) bool {
		return now.Value == text || ready.Kind == "rich" && mask.SameProse(text, now.Value)
	}
	return result, nil
}

// copyAll reads an editor that draws only the lines in view, by having it copy everything.
func (a *action) copyAll(ctx context.Context, editor Element) (string, error) {
	if _, err := a.focus(ctx, editor, ""); err != nil {
		return "", err
	}
	if err := a.arrived(ctx, editor, a.pressChord(ctx, keyboard.Command()+"+a")); err != nil {
		return "", err
	}
	text, err := Ask(ctx, editor, jsCopySelection())
	if err == nil {
		err = a.pressChord(ctx, "ArrowRight")
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), err
}

func (a *action) fillPicked(ctx context.Context, ready field, text string) (filled, error) {
	result := filled{field: ready, verb: "filled", wanted: text}
	if err := a.arm(ctx, gesture{target: ready.Element, edits: true}); err != nil {
		return result, err
	}
	value, err := Ask(ctx, ready.Element, jsPickValue(text))
	result.kept = func(now reading) bool { return now.Value == value }
	return result, ignoreGone(err)
}
