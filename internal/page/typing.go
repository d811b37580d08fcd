package page

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/keyboard"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/mask"
	"github.com/reins/reins/internal/page/snapshot"
)

// field is an element that is ready for the keyboard.
type field struct {
	Element `json:"-"`
	// Kind is the page script's word for how it is filled, or empty if it is no field.
	Kind     string        `json:"kind"`
	Node     snapshot.Node `json:"node"`
	Secret   bool          `json:"secret"`
	Checked  bool          `json:"checked"`
	Combobox bool          `json:"combobox"`
	Mixed    bool          `json:"mixed"`
	// OpensMenu is true for what is no field, but looks like the button of a menu.
	OpensMenu bool `json:"opensMenu"`
}

// prepare waits for a field to be within reach, in its own document and through the frames around it.
func (p *Page) prepare(ctx context.Context, target Element, writes bool) (field, error) {
	ready, err := Ask(ctx, target, jsPrepareField(writes))
	ready.Element = target.In(ready.Node)
	for inner := target.Document; err == nil && inner.Parent() != nil; inner = inner.Parent() {
		_, err = Call(ctx, inner.Parent(), jsReachFrame(inner.Frame()))
	}
	return ready, about(err, target.Node)
}

// focus arms the page for keys to an element, and gives it the focus. selecting is all, end or empty.
func (a *action) focus(ctx context.Context, target Element, selecting string) (empty bool, err error) {
	empty, err = a.focusByScript(ctx, target, selecting)
	// A click does no harm to what is about to be typed in.
	if r, ok := Refused(err); ok && r.NeedsClick && selecting != "" {
		if _, err := a.click(ctx, target, Click{}, 0); err != nil {
			return false, err
		}
		return a.focusByScript(ctx, target, map[string]string{"all": "all", "end": "past"}[selecting])
	}
	return empty, err
}

func (a *action) focusByScript(ctx context.Context, target Element, selecting string) (empty bool, err error) {
	if err := a.arm(ctx, gesture{kind: "keys", target: target, edits: true}); err != nil {
		return false, err
	}
	focused, err := Ask(ctx, target, jsFocusAndSelect(selecting))
	return focused.Empty, err
}

// Focus gives an element the keyboard.
func (p *Page) Focus(ctx context.Context, target locator.Target) (Acted, error) {
	return p.act(ctx, func(a *action) error {
		return a.withElement(ctx, target, Lookup{}, func(ctx context.Context, found Element) error {
			ready, err := a.prepare(ctx, found, false)
			if err == nil {
				_, err = a.focus(ctx, ready.Element, "")
			}
			if err == nil {
				a.did("focused", ready.Element)
				a.diff.Announced[ready.Node.Key()] = ready.Node.Text()
			}
			return err
		})
	})
}

// mostTyped bounds text that is sent key by key.
const mostTyped = 10_000

func checkTyped(text string) error {
	if count := utf8.RuneCountInString(text); count > mostTyped {
		return fault.New(fault.TooLarge, "at most %d characters can be typed, and the text has %d", mostTyped, count).
			WithHint("`fill` takes long text at once")
	}
	if text == "" {
		return fault.New(fault.Usage, "there is no text to type").WithHint("to empty a field use `fill TARGET ''`")
	}
	return nil
}

// Type adds text to an element key by key. After the first key it follows the focus, as a person's typing does.
func (p *Page) Type(ctx context.Context, target locator.Target, text string, delay time.Duration) (Acted, error) {
	if err := checkTyped(text); err != nil {
		return Acted{}, err
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	first, size := utf8.DecodeRuneInString(text)
	return p.act(ctx, func(a *action) error {
		var ready field
		var start *caret
		err := a.withElement(ctx, target, Lookup{}, func(ctx context.Context, found Element) (err error) {
			if ready, err = a.prepare(ctx, found, true); err != nil {
				return err
			}
			if _, err := a.focus(ctx, ready.Element, "end"); err != nil {
				return err
			}
			if start, err = Ask(ctx, ready.Element, jsCaretOf()); err != nil {
				return err
			}
			if ready.Secret && start != nil {
				a.browser.keepPassword("", start.Before+text+start.After)
			}
			return a.arrived(ctx, ready.Element, a.typeRune(ctx, first))
		})
		if err == nil {
			err = a.typeText(ctx, text[size:], delay)
		}
		if err != nil {
			return err
		}
		a.did("typed into", ready.Element)
		// Enter and Tab take the text elsewhere.
		if a.delivered = true; start == nil || strings.ContainsAny(text, "\n\t") {
			return nil
		}
		return a.checkKeys(ctx, ready, text, *start)
	})
}

// caret is the text on either side of the selection in an input, before it is typed into.
type caret struct {
	Before string `json:"before"`
	After  string `json:"after"`
	// Mutations is the page script's count of changes to the document.
	Mutations int `json:"mutations"`
}

// checkKeys fails if a field that still has the focus has dropped or changed what was typed.
func (a *action) checkKeys(ctx context.Context, typed field, text string, start caret) error {
	if err := a.settle(ctx); err != nil {
		return err
	}
	now, err := askBounded(ctx, a.Page, typed.Element, jsReadBack())
	if err != nil || now == nil || now.Node == nil || !now.Node.Focused {
		return ignoreGone(err)
	}
	expected := start.Before + text + start.After
	if now.Value == expected || !typed.Secret && mask.TookKeys(text, start.Before, expected, now.Value, now.decimal()) {
		return nil
	}
	// A page may take a whole entry out of its field, as a scanner's form does, but then it shows something.
	if end, err := askBounded(ctx, a.Page, typed.Element, jsCaretOf()); err != nil ||
		now.Value == "" && end != nil && end.Mutations != start.Mutations && !slices.Contains(now.Node.States, "invalid") {
		return ignoreGone(err)
	}
	kept := filled{field: typed, wanted: expected}
	return rejected(typed.Element, kept.complaint(*now), "the page dropped or changed keys; `fill` replaces what it holds")
}

func (a *action) typeRune(ctx context.Context, r rune) error {
	// A key event cannot carry a character that takes two UTF-16 units, or one that only joins others.
	if r > 0xffff || r == '\u200d' || r == '\ufe0f' {
		return a.tab.InsertText(ctx, string(r))
	}
	return a.tab.Keys(ctx, keyboard.ForRune(r).Stroke(a.tab.modifiers)...)
}

func (a *action) typeText(ctx context.Context, text string, delay time.Duration) error {
	for at, r := range text {
		if state, _ := a.tab.State(); state.Navigating && !state.Committed {
			return fault.New(fault.Navigation, "the page was left with %d characters still to type",
				utf8.RuneCountInString(text[at:])).
				WithHint("a line break is the Enter key, which may send a form")
		}
		limited, cancel := a.Bounded(ctx)
		err := a.typeRune(limited, r)
		cancel()
		if err == nil && delay > 0 {
			err = sleep(ctx, delay)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Press presses a key or a chord, on the target if one is given and else wherever the focus is.
func (p *Page) Press(ctx context.Context, chord string, target locator.Target) (Acted, error) {
	events, err := keyboard.ParseChord(chord, p.tab.modifiers)
	if err != nil {
		return Acted{}, err
	}
	verb := "pressed " + display.Printable(chord)
	return p.act(ctx, func(a *action) error {
		if target == "" {
			return a.keyboard(ctx, verb, func(ctx context.Context) error { return a.pressKeys(ctx, events) })
		}
		return a.withElement(ctx, target, Lookup{}, func(ctx context.Context, found Element) error {
			ready, err := a.prepare(ctx, found, false)
			if err == nil {
				_, err = a.focus(ctx, ready.Element, "")
			}
			if err == nil {
				err = a.arrived(ctx, ready.Element, a.pressKeys(ctx, events))
			}
			if err == nil {
				a.did(verb+" on", ready.Element)
			}
			return err
		})
	})
}

func (a *action) pressKeys(ctx context.Context, events []engine.KeyEvent) error {
	for _, event := range events {
		if event.KeyCode >= keyboard.Named("Space").KeyCode && event.KeyCode <= keyboard.Named("ArrowDown").KeyCode {
			a.frames, a.diff.Revealed = 2, true
		}
	}
	return a.tab.Keys(ctx, events...)
}

func (a *action) pressChord(ctx context.Context, chord string) error {
	events, err := keyboard.ParseChord(chord, 0)
	if err != nil {
		return err
	}
	return a.tab.Keys(ctx, events...)
}

// keyboard sends keys to wherever the focus is, and says where that was.
func (a *action) keyboard(ctx context.Context, verb string, deliver func(context.Context) error) error {
	var holder *Element
	err := a.send(ctx, true, func(ctx context.Context) error {
		nodes, err := InEach(ctx, a.armed, func(ctx context.Context, document engine.Document) (*snapshot.Node, error) {
			return Call(ctx, document, jsFocusedControl())
		})
		if err != nil {
			return a.Explain(err)
		}
		for i, node := range nodes {
			if node != nil && node.Role != "iframe" {
				holder = new(Element{Document: a.armed[i]}.In(*node))
			}
		}
		return deliver(ctx)
	})
	switch {
	case err != nil:
	case holder != nil:
		a.did(verb+" on", *holder)
	default:
		a.done = append(a.done, verb+" on the page")
	}
	return err
}

// KeyboardType types wherever the focus is.
func (p *Page) KeyboardType(ctx context.Context, text string) (Acted, error) {
	if err := checkTyped(text); err != nil {
		return Acted{}, err
	}
	return p.act(ctx, func(a *action) error {
		verb := fmt.Sprintf("typed %d characters", utf8.RuneCountInString(text))
		return a.keyboard(ctx, verb, func(context.Context) error {
			if err := a.typeText(ctx, text, 0); err != nil {
				return a.Explain(err)
			}
			return nil
		})
	})
}

// KeyboardInsert puts text where the focus is, without key events.
func (p *Page) KeyboardInsert(ctx context.Context, text string) (Acted, error) {
	return p.act(ctx, func(a *action) error {
		if err := a.keyboard(
			ctx, "inserted text", func(ctx context.Context) error { return a.tab.InsertText(ctx, text) },
		); err != nil {
			return err
		}
		if strings.HasSuffix(a.done[0], " on the page") {
			a.done = nil
			return fault.New(fault.Rejected, "nothing has the focus, so the text went nowhere").WithHint("`focus TARGET` first")
		}
		return nil
	})
}

// KeyboardHold puts a key down or lets it up. A held modifier applies to later keys and clicks.
func (p *Page) KeyboardHold(ctx context.Context, name string, down bool) (Acted, error) {
	held, err := keyboard.Parse(name)
	if err != nil {
		return Acted{}, err
	}
	return p.act(ctx, func(a *action) error {
		did := "released "
		if down {
			did = "holding "
		}
		verb := did + display.Printable(name)
		return a.keyboard(ctx, verb, func(ctx context.Context) error {
			if a.tab.modifiers &^= held.Modifier; down {
				a.tab.modifiers |= held.Modifier
			}
			event := held.Event(down, a.tab.modifiers)
			event.Repeat = down && a.tab.lastHeld == event.Code
			if a.tab.lastHeld = ""; down {
				a.tab.lastHeld = event.Code
			}
			return a.tab.Keys(ctx, event)
		})
	})
}
