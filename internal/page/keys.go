package page

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// key is one key of a US keyboard, or a character that none of them makes.
type key struct {
	name, code string
	keyCode    int
	text       string
	// shifted is true if the character needs Shift.
	shifted  bool
	modifier engine.Modifiers
}

var namedKeys = sync.OnceValue(func() map[string]key {
	keys := map[string]key{
		"Enter":   {name: "Enter", code: "Enter", keyCode: 13, text: "\r"},
		"Space":   {name: " ", code: "Space", keyCode: 32, text: " "},
		"Shift":   {name: "Shift", code: "ShiftLeft", keyCode: 16, modifier: engine.Shift},
		"Control": {name: "Control", code: "ControlLeft", keyCode: 17, modifier: engine.Control},
		"Alt":     {name: "Alt", code: "AltLeft", keyCode: 18, modifier: engine.Alt},
		"Meta":    {name: "Meta", code: "MetaLeft", keyCode: 91, modifier: engine.Meta},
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
		keys[name] = key{name: name, code: name, keyCode: keyCode}
	}
	return keys
})

func namedKey(name string) key { return namedKeys()[name] }

// commandKey is the modifier of the platform's editing shortcuts.
func commandKey() string {
	if runtime.GOOS == "darwin" {
		return "Meta"
	}
	return "Control"
}

func keyAlias(lower string) string {
	return map[string]string{
		"ctrl": "Control", "cmd": "Meta", "command": "Meta", "super": "Meta", "option": "Alt", "controlormeta": commandKey(),
		"mod": commandKey(), "esc": "Escape", "return": "Enter", "del": "Delete", "up": "ArrowUp", "down": "ArrowDown",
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

func characterKey(r rune) key {
	typed := key{name: string(r), text: string(r)}
	upper := unicode.ToUpper(r)
	at := max(strings.IndexRune(plainSymbols, r), strings.IndexRune(shiftedSymbols, r))
	switch {
	case r == '\n':
		return namedKey("Enter")
	case r == '\t':
		return namedKey("Tab")
	case r == ' ':
		return namedKey("Space")
	case r < utf8.RuneSelf && unicode.IsLetter(r):
		typed.code, typed.keyCode, typed.shifted = "Key"+string(upper), int(upper), r == upper
		return typed
	case at >= 10:
		typed.code, typed.keyCode = punctuation[at-10].code, punctuation[at-10].keyCode
	case at >= 0:
		typed.code, typed.keyCode = fmt.Sprint("Digit", at), '0'+at
	}
	typed.shifted = strings.ContainsRune(shiftedSymbols, r)
	return typed
}

func parseKey(name string) (key, error) {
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
		return characterKey(r), nil
	}
	for known, found := range namedKeys() {
		if strings.ToLower(known) == lower {
			return found, nil
		}
	}
	for i, known := range punctuation {
		if strings.ToLower(known.code) == lower {
			return characterKey(rune(plainSymbols[10+i])), nil
		}
	}
	unknown := fault.New(fault.Usage, "there is no key called %s", QuoteBriefly(name))
	if names := slices.Sorted(maps.Keys(namedKeys())); fault.Nearest(name, names) != "" ||
		!strings.ContainsAny(name, "- ") {
		return key{}, unknown.Suggesting(name, names)
	}
	return key{}, unknown.WithHint("join the keys of a chord with +, as in Control+a; for text use `type`")
}

func parseModifiers(names []string) (engine.Modifiers, error) {
	var held engine.Modifiers
	for _, name := range strings.FieldsFunc(strings.Join(names, ","), func(r rune) bool { return r == ',' || r == '+' }) {
		parsed, err := parseKey(strings.TrimSpace(name))
		if err != nil || parsed.modifier == 0 {
			return 0, fault.New(fault.Usage, "%s is not a modifier", QuoteBriefly(name)).
				WithHint("choose from Control, Shift, Alt and Meta")
		}
		held |= parsed.modifier
	}
	return held, nil
}

// parseChord reads keys joined by +, as in Control+Shift+p, into their downs and ups.
func parseChord(chord string, held engine.Modifiers) ([]engine.KeyEvent, error) {
	names := strings.Split(chord, "+")
	if strings.HasSuffix(chord, "++") || chord == "+" {
		names = append(names[:len(names)-2], "+")
	}
	var downs, ups []engine.KeyEvent
	for i, name := range names {
		pressed, err := parseKey(name)
		if err != nil {
			return nil, err
		}
		if i < len(names)-1 && pressed.modifier == 0 {
			return nil, fault.New(fault.Usage, "%s in %s is not a modifier", QuoteBriefly(name), QuoteBriefly(chord)).
				WithHint("for text use `type`")
		}
		// People write Control+A for the key, without meaning Shift.
		if len(name) == 1 && held != 0 && strings.HasPrefix(pressed.code, "Key") {
			pressed = characterKey(unicode.ToLower(rune(name[0])))
		}
		ups = append(ups, pressed.event(false, held))
		held |= pressed.modifier
		downs = append(downs, pressed.event(true, held))
	}
	slices.Reverse(ups)
	return append(downs, ups...), nil
}

func (k key) event(down bool, held engine.Modifiers) engine.KeyEvent {
	if held&engine.Shift != 0 && len(k.name) == 1 && !k.shifted {
		if at := strings.Index(plainSymbols, k.name); at >= 0 {
			k = characterKey(rune(shiftedSymbols[at]))
		} else {
			k = characterKey(unicode.ToUpper(rune(k.name[0])))
		}
	}
	if k.shifted {
		held |= engine.Shift
	}
	event := engine.KeyEvent{Down: down, Key: k.name, Code: k.code, KeyCode: k.keyCode, Modifiers: held}
	if held&^engine.Shift == 0 {
		event.Text = k.text
	}
	return event
}

func (k key) stroke(held engine.Modifiers) []engine.KeyEvent {
	return []engine.KeyEvent{k.event(true, held), k.event(false, held)}
}
