package display

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestQuotedTextIsJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, decoded := rapid.String().Draw(t, "text"), ""
		if err := json.Unmarshal([]byte(Quote(text)), &decoded); err != nil || decoded != text {
			t.Fatalf("%s gives %q, %v", Quote(text), decoded, err)
		}
	})
}

func TestShortenCutsBetweenCharacters(t *testing.T) {
	for limit := range 8 {
		if got := Shorten("aé日本語", limit); !utf8.ValidString(got) || len(strings.TrimSuffix(got, "…")) > limit {
			t.Errorf("%d bytes give %q", limit, got)
		}
	}
}

func TestNothingCommandsATerminal(t *testing.T) {
	const text = "a \x1b[2J\u202e\n"
	if got := Printable(text); got != `a \u001b[2J\u202e`+"\n" {
		t.Errorf("Printable gives %q", got)
	}
	if got := Address(text); got != "a%20%1B[2J%E2%80%AE%0A" {
		t.Errorf("Address gives %q", got)
	}
}
