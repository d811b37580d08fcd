package keyboard

import (
	"fmt"
	"strings"
	"testing"
)

func TestChords(t *testing.T) {
	for chord, want := range map[string]string{
		"enter":        `Enter Enter 0 "\r"`,
		"Control+A":    `Control ControlLeft 2 "", a KeyA 2 ""`,
		"ctrl+shift+p": `Control ControlLeft 2 "", Shift ShiftLeft 10 "", P KeyP 10 ""`,
		"Shift+1":      `Shift ShiftLeft 8 "", ! Digit1 8 "!"`,
		"Control++":    `Control ControlLeft 2 "", + Equal 10 ""`,
		"é":            `é  0 "é"`,
	} {
		events, err := ParseChord(chord, 0)
		var downs []string
		for _, event := range events[:len(events)/2] {
			downs = append(downs, fmt.Sprintf("%s %s %d %q", event.Key, event.Code, event.Modifiers, event.Text))
		}
		if got := strings.Join(downs, ", "); err != nil || got != want {
			t.Errorf("%s gives %s, %v", chord, got, err)
		}
	}
	for _, chord := range []string{"", "Entre", "a+b", "Control+"} {
		if _, err := ParseChord(chord, 0); err == nil {
			t.Errorf("%q was accepted", chord)
		}
	}
}
