package page

import (
	"fmt"
	"strings"
	"testing"
)

func TestAMaskMayReformatButNotLose(t *testing.T) {
	for _, pair := range [][2]string{
		{"4111111111111111", "4111 1111 1111 1111"}, {"555-123-4567", "(555) 123-4567"}, {"5551234567", "+1 (555) 123-4567"},
		{"ab12cd", "AB12 CD"}, {"1234.5", "$1,234.50"}, {"1000", "1,000.00"}, {"01022031", "01/02/2031"}, {" padded ", "padded"}, {"", "(___) ___"},
	} {
		if !holds(pair[0], pair[1]) {
			t.Errorf("%q as %q was refused", pair[0], pair[1])
		}
	}
	for _, pair := range [][2]string{
		{"AB12CD34", "AB12C"}, {"1.5", "15"}, {"-5", "5"}, {"1,5", "15"}, {"a@b.c", "abc"}, {"5", "50"}, {"vis", "visitor"}, {"two words", "twowords"},
		{"José", "Jos"}, {"a\nb", "a b"}, {"007", "7"}, {"", "old"}, {"hi 🙂", "hi"}, {"12", "21"},
	} {
		if holds(pair[0], pair[1]) {
			t.Errorf("%q as %q was accepted", pair[0], pair[1])
		}
	}
}

func TestChords(t *testing.T) {
	for chord, want := range map[string]string{
		"enter":        `Enter Enter 0 "\r"`,
		"Control+A":    `Control ControlLeft 2 "", a KeyA 2 ""`,
		"ctrl+shift+p": `Control ControlLeft 2 "", Shift ShiftLeft 10 "", P KeyP 10 ""`,
		"Shift+1":      `Shift ShiftLeft 8 "", ! Digit1 8 "!"`,
		"Control++":    `Control ControlLeft 2 "", + Equal 10 ""`,
		"é":            `é  0 "é"`,
	} {
		events, err := parseChord(chord, 0)
		var downs []string
		for _, event := range events[:len(events)/2] {
			downs = append(downs, fmt.Sprintf("%s %s %d %q", event.Key, event.Code, event.Modifiers, event.Text))
		}
		if got := strings.Join(downs, ", "); err != nil || got != want {
			t.Errorf("%s gives %s, %v", chord, got, err)
		}
	}
	for _, chord := range []string{"", "Entre", "a+b", "Control+"} {
		if _, err := parseChord(chord, 0); err == nil {
			t.Errorf("%q was accepted", chord)
		}
	}
}

func TestURLPatterns(t *testing.T) {
	const url = "http://shop.test/orders/12?tab=paid"
	for pattern, want := range map[string]bool{
		"/orders": true, "/cart": false, "**/orders/*": true, "/orders/*": true, "/*": false, "**/orders": false,
		"http://shop.test/**": true, "*paid": true, `re:/\d+\?`: true, "re:^/orders": false,
	} {
		if matches, err := URLMatcher(pattern); err != nil || matches(url) != want {
			t.Errorf("%s should give %t (%v)", pattern, want, err)
		}
	}
}

func TestADownloadsNameStaysInItsFolder(t *testing.T) {
	for suggested, want := range map[string]string{
		"report.csv": "report.csv", "../../etc/passwd": "_.._etc_passwd", "..": "download", "a\nb\x1b.txt": "a_b_.txt", "-rf": "rf", ".bashrc": "bashrc",
	} {
		if got := safeFileName(suggested); got != want {
			t.Errorf("%q became %q", suggested, got)
		}
	}
}
