package keyboard

import (
	"fmt"
	"testing"
)

func TestNumpadAndRightHandKeys(t *testing.T) {
	for chord, want := range map[string]string{
		"Numpad0":           `0 Numpad0 96 0 "0"`,
		"numpad9":           `9 Numpad9 105 0 "9"`,
		"NumpadMultiply":    `* NumpadMultiply 106 0 "*"`,
		"NumpadAdd":         `+ NumpadAdd 107 0 "+"`,
		"NumpadSubtract":    `- NumpadSubtract 109 0 "-"`,
		"NumpadDivide":      `/ NumpadDivide 111 0 "/"`,
		"NumpadEnter":       `Enter NumpadEnter 13 0 "\r"`,
		"Shift+Numpad1":     `1 Numpad1 97 8 "1"`,
		"Control+NumpadAdd": `+ NumpadAdd 107 2 ""`,
		"ShiftRight":        `Shift ShiftRight 16 8 ""`,
		"AltLeft":           `Alt AltLeft 18 1 ""`,
		"MetaRight":         `Meta MetaRight 92 4 ""`,
		"ControlRight":      `Control ControlRight 17 2 ""`,
		"ShiftRight+a":      `A KeyA 65 8 "A"`,
	} {
		events, err := ParseChord(chord, 0)
		if err != nil {
			t.Fatal(err)
		}
		last := events[len(events)/2-1]
		if got := fmt.Sprintf("%s %s %d %d %q", last.Key, last.Code, last.KeyCode, last.Modifiers, last.Text); got != want {
			t.Errorf("%s gives %s", chord, got)
		}
	}
	for _, chord := range []string{"Numpad", "Numpad10", "Numpad1+a"} {
		if IsKey(chord) {
			t.Errorf("%q was accepted", chord)
		}
	}
}
