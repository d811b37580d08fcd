package page

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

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
	line int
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
		for _, entry := range entries {
			next, err := a.fillOne(ctx, entry)
			if err != nil {
				return err
			}
			if err := a.confirm(ctx, &next); err != nil {
				return err
			}
			// Alone, a fill leaves the suggestions to the caller. In a form the next step would dismiss them.
			if next.Combobox && next.Kind == "text" && (len(entries) > 1 || submit) {
				if err := a.takeSuggestion(ctx, &next); err != nil {
					return err
				}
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
		if submit {
			return a.submit(ctx, fields[len(fields)-1].Element)
		}
		return nil
	})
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
			rest = func() (filled, error) { return a.chooseScripted(ctx, ready, text) }
		case "stepped":
			rest = func() (filled, error) { return a.fillStepped(ctx, ready, text) }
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

// fillStepped moves a scripted slider with the arrow keys.
func (a *action) fillStepped(ctx context.Context, ready field, text string) (filled, error) {
	const mostSteps = 1000
	goal, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	result := filled{
		field: ready, verb: "filled", wanted: text, kept: func(now reading) bool { return now.Number == goal },
	}
	if err != nil {
		return result, rejected(ready.Element, "takes a number, not "+display.QuoteBriefly(text), "write it as 12.5")
	}
	ctx, cancel := a.Bounded(ctx)
	defer cancel()
	distance := math.Inf(1)
	for range mostSteps {
		now, err := Ask(ctx, ready.Element, jsReadBack())
		if err != nil || now == nil || now.Number == goal || math.Abs(goal-now.Number) >= distance {
			return result, err
		}
		distance = math.Abs(goal - now.Number)
		if _, err := a.focus(ctx, ready.Element, ""); err != nil {
			return result, err
		}
		arrow := "ArrowLeft"
		if now.Number < goal {
			arrow = "ArrowRight"
		}
		if err := a.arrived(ctx, ready.Element, a.pressChord(ctx, arrow)); err != nil {
			return result, err
		}
		if _, err := Call(ctx, ready.Document, jsFlush(0)); err != nil {
			return result, err
		}
	}
	return result, nil
}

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
		words = append(words, "value="+display.QuoteBriefly(f.wanted))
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
