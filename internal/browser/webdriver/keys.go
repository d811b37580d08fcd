package webdriver

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

var modifierKeys = []struct {
	name     string
	modifier engine.Modifiers
}{{"Control", engine.Control}, {"Alt", engine.Alt}, {"Meta", engine.Meta}, {"Shift", engine.Shift}}

// keyValue is the character by which the protocol names a key, or "" if it has none.
func keyValue(name string) string {
	if utf8.RuneCountInString(name) == 1 {
		return name
	}
	if number, err := strconv.Atoi(strings.TrimPrefix(name, "F")); err == nil {
		return string('\ue030' + rune(number))
	}
	return map[string]string{
		"Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008", "Control": "\ue009", "Alt": "\ue00a",
		"Pause":  "\ue00b",
		"Escape": "\ue00c", "PageUp": "\ue00e", "PageDown": "\ue00f", "End": "\ue010", "Home": "\ue011",
		"ArrowLeft": "\ue012",
		"ArrowUp":   "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015", "Insert": "\ue016", "Delete": "\ue017",
		"Meta": "\ue03d",
	}[name]
}

// placedValue names the keys that differ from others only by where they are.
func placedValue(event engine.KeyEvent) string {
	if digit, isPad := strings.CutPrefix(event.Code, "Numpad"); isPad && len(digit) == 1 && event.Key == digit {
		return string('\ue01a' + rune(digit[0]-'0'))
	}
	return map[string]string{
		"NumpadMultiply": "\ue024", "NumpadAdd": "\ue025", "NumpadSubtract": "\ue027",
		"NumpadDecimal": "\ue028", "NumpadDivide": "\ue029", "ShiftRight": "\ue050", "ControlRight": "\ue051",
		"AltRight": "\ue052", "MetaRight": "\ue053",
	}[event.Code]
}

func keyAction(name string, down bool) object {
	kind := "keyUp"
	if down {
		kind = "keyDown"
	}
	return object{"type": kind, "value": keyValue(name)}
}

// hold adds what it takes to have just these modifiers down.
func (u turn) hold(actions *sequence, wanted engine.Modifiers) {
	for _, key := range modifierKeys {
		if (u.held^wanted)&key.modifier != 0 {
			actions.key(keyAction(key.name, wanted&key.modifier != 0))
		}
	}
	u.held = wanted
}

func (b *Browser) isDown(code string) bool {
	_, down := b.down.Load(code)
	return down
}

func (t *tab) Keys(ctx context.Context, events ...engine.KeyEvent) error {
	if at := slices.IndexFunc(events, func(event engine.KeyEvent) bool { return keyValue(event.Key) == "" }); at >= 0 {
		return fault.New(fault.Unsupported, "WebDriver has no %s key", events[at].Key).WithHint("use Chrome or Chromium")
	}
	if slices.ContainsFunc(events, func(event engine.KeyEvent) bool { return event.Code == "NumpadEnter" }) {
		return fault.New(fault.Unsupported, "WebDriver puts NumpadEnter in the wrong place on the keyboard").
			WithHint("press Enter")
	}
	// A driver drops the release of a key that it has not pressed, and WebKit's drops a repeat too.
	if only := events[0]; len(events) == 1 &&
		(!only.Down && !t.browser.isDown(only.Code) || only.Repeat && t.browser.isWebKit()) {
		return t.feignKey(ctx, only)
	}
	err := t.inPage(ctx, func(u turn) error {
		// Enter may navigate to another site before the page can be asked, and only Chrome keeps a note of the old one.
		if holder := cmp.Or(t.focusOwner(), t.top); !u.isChrome() && holder != nil && events[len(events)/2].Key == "Enter" {
			if _, err := u.visit(
				t, holder, job{document: holder.id, serial: u.lastJob.Add(1), body: "reins.shared().foretellKeys()"},
			); err != nil {
				return err
			}
			if err := u.enterTop(t); err != nil {
				return err
			}
		}
		var actions sequence
		for _, event := range events {
			action := keyAction(event.Key, event.Down)
			if placed := placedValue(event); placed != "" {
				action["value"] = placed
			}
			actions.key(action)
			if u.down.Delete(event.Code); event.Down {
				u.down.Store(event.Code, true)
			}
			for _, key := range modifierKeys {
				if key.name == event.Key {
					if u.pinned &^= key.modifier; event.Down {
						u.pinned |= key.modifier
					}
				}
			}
		}
		u.held = u.pinned
		return u.perform(actions, "")
	})
	if err != nil {
		return err
	}
	return t.catchUp(ctx)
}

func (t *tab) feignKey(ctx context.Context, event engine.KeyEvent) error {
	taken, err := t.atFocus(ctx, "feignKey",
		object{"key": event.Key, "code": event.Code, "keyCode": event.KeyCode, "repeat": event.Repeat})
	if err == nil && !taken && event.Repeat {
		return fault.New(fault.Unsupported, "WebKit's driver cannot repeat a key in a field").WithHint("`press` it again")
	}
	return err
}

// InsertText uses the browser's editing command, since the protocol has only keys, and Enter or Tab would
// do more than type.
func (t *tab) InsertText(ctx context.Context, text string) error {
	if taken, err := t.atFocus(ctx, "insertText", text); taken || err != nil {
		return err
	}
	return fault.New(fault.Rejected, "what has the focus takes no text").WithHint("`focus` a field first")
}

// atFocus calls a method of the link in the document that has the focus.
func (t *tab) atFocus(ctx context.Context, method string, args any) (taken bool, err error) {
	documents, err := t.Documents(ctx)
	if err != nil {
		return false, err
	}
	focused := 0
	t.mu.Lock()
	if owner := t.focusOwner(); owner != nil && t.browser.isWebKit() {
		focused = slices.Index(documents, engine.Document(owner))
	}
	t.mu.Unlock()
	for focused >= 0 {
		var result struct {
			Frame string `json:"frame"`
			Taken bool   `json:"taken"`
		}
		holder, _ := documents[focused].(*document)
		if err := holder.run(ctx, "return link."+method+"(args)", args, &result); err != nil || result.Taken {
			return result.Taken, err
		}
		focused = slices.IndexFunc(documents, func(each engine.Document) bool {
			return each.Parent() == engine.Document(holder) && each.Frame() == result.Frame
		})
	}
	return false, nil
}
