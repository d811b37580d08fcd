// Package keyboard turns the names of keys and chords into key events.
package keyboard

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// Key is one key of a US keyboard, or a character that none of them makes.
type Key struct {
	name, code string
	KeyCode    int
	text       string
	// shifted is true if the character needs Shift.
	shifted  bool
	Modifier engine.Modifiers
}

var namedKeys = sync.OnceValue(func() map[string]Key {
	keys := map[string]Key{
		"Enter":   {name: "Enter", code: "Enter", KeyCode: 13, text: "\r"},
		"Space":   {name: " ", code: "Space", KeyCode: 32, text: " "},
		"Shift":   {name: "Shift", code: "ShiftLeft", KeyCode: 16, Modifier: engine.Shift},
		"Control": {name: "Control", code: "ControlLeft", KeyCode: 17, Modifier: engine.Control},
		"Alt":     {name: "Alt", code: "AltLeft", KeyCode: 18, Modifier: engine.Alt},
		"Meta":    {name: "Meta", code: "MetaLeft", KeyCode: 91, Modifier: engine.Meta},
	}
	codes := map[string]int{
		"Backspace": 8, "Tab": 9, "Pause": 19, "CapsLock": 20, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35,
		"Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46,
		"ContextMenu": 93,
	}
	for n := 1; n <= 12; n++ {
		codes[fmt.Sprint("F", n)] = 111 + n
	}
	for name, keyCode := range codes {
		keys[name] = Key{name: name, code: name, KeyCode: keyCode}
	}
	for _, name := range []string{"Shift", "Control", "Alt", "Meta"} {
		right := keys[name]
		if right.code = name + "Right"; name == "Meta" {
			right.KeyCode++
		}
		keys[name+"Left"], keys[right.code] = keys[name], right
	}
	keys["NumpadEnter"] = Key{name: "Enter", code: "NumpadEnter", KeyCode: 13, text: "\r"}
	// The number pad's key codes follow one another, with a gap for a separator that a US keyboard lacks.
	const typed = "0123456789*+ -./"
	for i, name := range strings.Split("0 1 2 3 4 5 6 7 8 9 Multiply Add  Subtract Decimal Divide", " ") {
		if name != "" {
			keys["Numpad"+name] = Key{name: typed[i : i+1], code: "Numpad" + name, KeyCode: 96 + i, text: typed[i : i+1]}
		}
	}
	return keys
})

// Named returns a key by its exact name, such as Enter.
func Named(name string) Key { return namedKeys()[name] }

// Command is the modifier of the platform's editing shortcuts.
func Command() string {
	if runtime.GOOS == "darwin" {
		return "Meta"
	}
	return "Control"
}

func keyAlias(lower string) string {
	return map[string]string{
		"ctrl": "Control", "cmd": "Meta", "command": "Meta", "super": "Meta", "option": "Alt", "controlormeta": Command(),
		"mod": Command(), "esc": "Escape", "return": "Enter", "del": "Delete", "up": "ArrowUp", "down": "ArrowDown",
		"left": "ArrowLeft", "right": "ArrowRight", "pgup": "PageUp", "pgdn": "PageDown", "plus": "+",
	}[lower]
}

// The keys that type something other than a letter: each one's character, and that with Shift.
const (
	plainSymbols   = "0123456789;=,-./`[\\]'"
	shiftedSymbols = ")!@#$%^&*(:+<_>?~{|}\""
)

var punctuation = []struct {
	code    string
	keyCode int
}{
	{"Semicolon", 186}, {"Equal", 187}, {"Comma", 188}, {"Minus", 189}, {"Period", 190}, {"Slash", 191},
	{"Backquote", 192}, {"BracketLeft", 219}, {"Backslash", 220}, {"BracketRight", 221}, {"Quote", 222},
}

// ForRune returns the key that types a character.
func ForRune(r rune) Key {
	typed := Key{name: string(r), text: string(r)}
	upper := unicode.ToUpper(r)
	at := max(strings.IndexRune(plainSymbols, r), strings.IndexRune(shiftedSymbols, r))
	switch {
	case r == '\n':
		return Named("Enter")
	case r == '\t':
		return Named("Tab")
	case r == ' ':
		return Named("Space")
	case r < utf8.RuneSelf && unicode.IsLetter(r):
		typed.code, typed.KeyCode, typed.shifted = "Key"+string(upper), int(upper), r == upper
		return typed
	case at >= 10:
		typed.code, typed.KeyCode = punctuation[at-10].code, punctuation[at-10].keyCode
	case at >= 0:
		typed.code, typed.KeyCode = fmt.Sprint("Digit", at), '0'+at
	}
	typed.shifted = strings.ContainsRune(shiftedSymbols, r)
	return typed
}

// Parse reads the name of one key, in any letter case.
func Parse(name string) (Key, error) {
	lower := strings.ToLower(name)
	if alias := keyAlias(lower); alias != "" {
		name, lower = alias, strings.ToLower(alias)
	}
	for _, prefix := range []string{"key", "digit"} {
		if rest, ok := strings.CutPrefix(lower, prefix); ok && len(rest) == 1 {
			name = rest
		}
	}
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && size > 0 {
		return ForRune(r), nil
	}
	for known, found := range namedKeys() {
		if strings.ToLower(known) == lower {
			return found, nil
		}
	}
	for i, known := range punctuation {
		if strings.ToLower(known.code) == lower {
			return ForRune(rune(plainSymbols[10+i])), nil
		}
	}
	unknown := fault.New(fault.Usage, "there is no key called %s", display.QuoteBriefly(name))
	if names := slices.Sorted(maps.Keys(namedKeys())); fault.Nearest(name, names) != "" ||
		!strings.ContainsAny(name, "- ") {
		return Key{}, unknown.Suggesting(name, names)
	}
	return Key{}, unknown.WithHint("join the keys of a chord with +, as in Control+a; for text use `type`")
}

// ParseModifiers reads names such as Control and Shift.
func ParseModifiers(names []string) (engine.Modifiers, error) {
	var held engine.Modifiers
	for _, name := range strings.FieldsFunc(strings.Join(names, ","), func(r rune) bool { return r == ',' || r == '+' }) {
		parsed, err := Parse(strings.TrimSpace(name))
		if err != nil || parsed.Modifier == 0 {
			return 0, fault.New(fault.Usage, "%s is not a modifier", display.QuoteBriefly(name)).
				WithHint("choose from Control, Shift, Alt and Meta")
		}
		held |= parsed.Modifier
	}
	return held, nil
}

// ParseChord reads keys joined by +, as in Control+Shift+p, into their downs and ups.
func ParseChord(chord string, held engine.Modifiers) ([]engine.KeyEvent, error) {
	names := strings.Split(chord, "+")
	if strings.HasSuffix(chord, "++") || chord == "+" {
		names = append(names[:len(names)-2], "+")
	}
	var downs, ups []engine.KeyEvent
	for i, name := range names {
		pressed, err := Parse(name)
		if err != nil {
			return nil, err
		}
		if i < len(names)-1 && pressed.Modifier == 0 {
			return nil, fault.New(fault.Usage, "%s in %s is not a modifier", display.QuoteBriefly(name),
				display.QuoteBriefly(chord)).
				WithHint("for text use `type`")
		}
		// People write Control+A for the key, without meaning Shift.
		if len(name) == 1 && held != 0 && strings.HasPrefix(pressed.code, "Key") {
			pressed = ForRune(unicode.ToLower(rune(name[0])))
		}
		ups = append(ups, pressed.Event(false, held))
		held |= pressed.Modifier
		downs = append(downs, pressed.Event(true, held))
	}
	slices.Reverse(ups)
	return append(downs, ups...), nil
}

// Event is the key going down or up while some modifiers are held.
func (k Key) Event(down bool, held engine.Modifiers) engine.KeyEvent {
	if held&engine.Shift != 0 && len(k.name) == 1 && !k.shifted && !strings.HasPrefix(k.code, "Numpad") {
		if at := strings.Index(plainSymbols, k.name); at >= 0 {
			k = ForRune(rune(shiftedSymbols[at]))
		} else {
			k = ForRune(unicode.ToUpper(rune(k.name[0])))
		}
	}
	if k.shifted {
		held |= engine.Shift
	}
	event := engine.KeyEvent{Down: down, Key: k.name, Code: k.code, KeyCode: k.KeyCode, Modifiers: held}
	if held&^engine.Shift == 0 {
		event.Text = k.text
	}
	return event
}

// Stroke is the key going down and then up.
func (k Key) Stroke(held engine.Modifiers) []engine.KeyEvent {
	return []engine.KeyEvent{k.Event(true, held), k.Event(false, held)}
}

// IsKey reports whether Press would take a key or a chord.
func IsKey(chord string) bool {
	_, err := ParseChord(chord, 0)
	return err == nil
}
