package locator

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
)

func TestTargetForms(t *testing.T) {
	for target, want := range map[Target]Query{
		`@e3`:                     {Kind: "ref", Ref: 3},
		` e12 `:                   {Kind: "ref", Ref: 12},
		`@e3 button "Save"`:       {Kind: "ref", Ref: 3},
		`em`:                      {Kind: "css", Text: "em"},
		`input[name="a b"]`:       {Kind: "css", Text: `input[name="a b"]`},
		`nav a`:                   {Kind: "css", Text: "nav a"},
		`button "Say \"hi\""`:     {Kind: "role", Role: "button", Text: `Say "hi"`},
		`Button “Save”`:           {Kind: "role", Role: "button", Text: "Save"},
		`button "a=b"`:            {Kind: "role", Role: "button", Text: "a=b"},
		`combobox near="License"`: {Kind: "role", Role: "combobox", Text: "License"},
		`Text=1 + 1 = 2`:          {Kind: "text", Text: "1 + 1 = 2"},
		`label="Name"`:            {Kind: "label", Text: "Name", Exact: true},
		`"New here?"`:             {Kind: "text", Text: "New here?", Exact: true},
		`//a[@id="x"]`:            {Kind: "xpath", Text: `//a[@id="x"]`},
	} {
		if got, err := target.Parse(); err != nil || got != want {
			t.Errorf("%s gives %+v, %v", target, got, err)
		}
	}
	for _, target := range []Target{"", "@", "@e0", "@x1", "e99999999999999999999", "text=", `button "Save`, Target(strings.Repeat("a", 5000))} {
		if err := target.Validate(); err == nil || fault.From(err).Code.Exit() != 2 {
			t.Errorf("%s gives %v", target, err)
		}
	}
}

// Any name that a snapshot prints can be used as a target, and no input upsets the parser.
func FuzzTarget(f *testing.F) {
	for _, seed := range []string{"@e1", `a"b\`, "text=x", "\n\x1b\u202e", "“", "e1 e2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if parsed, err := Target(text).Parse(); err == nil && parsed.Kind == "" ||
			err != nil && fault.From(err).Code.Exit() != 2 {
			t.Fatalf("got %+v, %v", parsed, err)
		}
		printed := Target("button " + display.Quote(text))
		if parsed, err := printed.Parse(); utf8.ValidString(text) && len(printed) <= longestTarget &&
			(err != nil || parsed.Kind != "role" || parsed.Text != text) {
			t.Fatalf("%s gives %+v, %v", printed, parsed, err)
		}
	})
}
