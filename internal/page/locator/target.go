// Package locator is the one grammar of targets, for command lines, checks and sentences. It needs no browser.
package locator

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
)

// Target names an element: a ref, a CSS selector, KIND=TEXT, a role and a quoted name, or a phrase such as
// `the "Save" button`.
type Target string

const longestTarget = 4096

// Submit is the button that sends the form being filled in, whatever it is called.
const Submit Target = "submit"

// AnyDialog is whichever dialog is open.
const AnyDialog Target = "dialog=*"

// namedKinds are the kinds that match by whatever a person would call an element of that sort.
// targets/named.js says what belongs to each.
var namedKinds = []string{
	"named", "control", "button", "link", "tab", "option", "heading", "image", "field", "list", "checkbox", "file", "row",
	"dialog", "section", "item", "cell", "column",
}

func isKind(word string) bool {
	return slices.Contains([]string{"css", "xpath", "text", "label", "placeholder", "testid", "any", "beside"}, word) ||
		IsNamedKind(word)
}

// IsNamedKind reports whether NamedTarget takes a word as a sort.
func IsNamedKind(word string) bool { return slices.Contains(namedKinds, word) }

// NamedTarget matches the elements of a sort, such as field or row, that go by a name. Quotes around it are part of the
// name.
func NamedTarget(kind, name string) Target {
	return Target(kind + strings.TrimPrefix(string(TextTarget(name)), "text"))
}

// TextTarget matches the elements that hold a text. Quotes around it are part of the text.
func TextTarget(text string) Target {
	if _, quoted := unquote(strings.TrimSpace(text)); quoted {
		text = "\u200b" + text // The page script drops this space, which keeps the parser from unquoting.
	}
	return Target("text=" + text)
}

// IsRef reports whether the target is a ref, such as @e3.
func (t Target) IsRef() bool {
	parsed, err := t.Parse()
	return err == nil && parsed.Kind == "ref"
}

// IsExplicit reports whether the target says what kind it is. Any other is taken for a CSS selector.
func (t Target) IsExplicit() bool {
	parsed, err := t.Parse()
	return err == nil && (parsed.Kind != "css" || parsed.Text != strings.TrimSpace(string(t)))
}

// MissingHint is the next move when nothing matches. Words with a capital are seldom meant as tags:
// they are a name, or a role and a name whose quotes the shell took.
func (t Target) MissingHint() (string, fault.Advice) {
	text := string(t)
	isWords := !strings.ContainsFunc(text,
		func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != ' ' })
	if isWords && text != strings.ToLower(text) && text != strings.ToUpper(text) && !t.IsExplicit() {
		return `it was read as a CSS selector; to match by text write text=Save, or by role and name 'button "Save"', with both kinds of quotes`, 0
	}
	return "see what is there with `snapshot` or `find TEXT`", fault.LookAtPage
}

// Query is a parsed target. All but Ref is understood by the page script.
type Query struct {
	Ref   int    `json:"-"`
	Kind  string `json:"kind"`
	Text  string `json:"text"`
	Role  string `json:"role,omitempty"`
	Exact bool   `json:"exact,omitempty"`
	// Position counts the matches from 1, and Outer is what they lie in or beside.
	Position int    `json:"position,omitempty"`
	Outer    *Query `json:"outer,omitempty"`
}

// Compiled on first use, because every command pays for every package's start-up.
var (
	refPattern = sync.OnceValue(func() *regexp.Regexp {
		// A whole line of a snapshot is accepted too.
		return regexp.MustCompile(`^(?:@?[eE]|ref=e)(\d+)$|^@e(\d+) [a-z]+(?: .*)?$`)
	})
	rolePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^([A-Za-z]+)\s+(?:near=)?(["'“‘].*)$`)
	})
)

const targetForms = `a target is @e3, a CSS selector, text=…, label=…, placeholder=…, testid=…, xpath=… or 'button "Save"'`

func (t Target) String() string { return display.Quote(display.Shorten(string(t), 200)) }

// Validate refuses a target that no page could match.
func (t Target) Validate() error {
	_, err := t.Parse()
	return err
}

// Parse reads the target.
func (t Target) Parse() (Query, error) {
	text := strings.TrimSpace(string(t))
	invalid := func(why string) (Query, error) {
		return Query{}, fault.New(fault.Usage, "the target %s %s", t, why).WithHint(targetForms)
	}
	switch {
	case len(text) > longestTarget:
		return Query{}, fault.New(fault.TooLarge, "a target may have at most %d bytes, and this has %d", longestTarget,
			len(text)).
			WithHint("use a ref, or a part of the text")
	case text == "":
		return Query{}, fault.New(fault.Usage, "the target is empty").
			WithHint("in PowerShell write e3 for @e3; " + targetForms)
	case !utf8.ValidString(text):
		return invalid("is not UTF-8")
	}
	if match := refPattern().FindStringSubmatch(text); match != nil {
		number, err := strconv.Atoi(match[1] + match[2])
		if err != nil || number == 0 {
			return invalid("is not a ref that reins gives")
		}
		return Query{Kind: "ref", Ref: number}, nil
	}
	if strings.HasPrefix(text, "@") {
		return invalid("is not a ref")
	}
	if narrowed, is, err := parseNarrowed(text); is {
		return narrowed, err
	}
	if kind, value, found := strings.Cut(text, "="); found {
		if kind = strings.ToLower(kind); isKind(kind) {
			parsed := Query{Kind: kind, Text: strings.TrimSpace(value)}
			if IsNamedKind(kind) {
				parsed.Kind, parsed.Role = "named", kind
			}
			if unquoted, ok := unquote(parsed.Text); ok && kind != "css" && kind != "xpath" {
				parsed.Text, parsed.Exact = unquoted, true
			}
			if strings.TrimSpace(parsed.Text) == "" {
				return invalid("has nothing after the =")
			}
			if kind == "any" && !slices.Contains(anyKinds, parsed.Text) {
				return invalid("is none of any=" + strings.Join(anyKinds, ", "))
			}
			return parsed, nil
		}
	}
	if strings.EqualFold(text, string(Submit)) {
		return Query{Kind: "submit", Text: text}, nil
	}
	if match := rolePattern().FindStringSubmatch(text); match != nil && !strings.EqualFold(match[1], "the") {
		name, ok := unquote(match[2])
		if !ok {
			return invalid("must end with the quote that closes the name")
		}
		return Query{Kind: "role", Role: strings.ToLower(match[1]), Text: name}, nil
	}
	if name, ok := unquote(text); ok && strings.TrimSpace(name) != "" {
		return Query{Kind: "text", Text: name, Exact: true}, nil
	}
	// No selector has a quotation outside its brackets.
	if words, _ := Tokenize(text); HasQuotes(words) && !strings.ContainsAny(text, "[(") {
		if found, ok := readPhrase(text); ok && !found.Plain {
			return found.Target.Parse()
		}
	}
	if strings.HasPrefix(text, "//") || strings.HasPrefix(text, "(//") {
		return Query{Kind: "xpath", Text: text}, nil
	}
	return Query{Kind: "css", Text: text}, nil
}

// unquote reads a JSON string, as snapshots print them, or text in the quotes that people type.
func unquote(text string) (string, bool) {
	var decoded string
	if strings.HasPrefix(text, `"`) && json.Unmarshal([]byte(text), &decoded) == nil {
		return decoded, true
	}
	for _, quotes := range [][2]string{{`"`, `"`}, {`'`, `'`}, {"“", "”"}, {"‘", "’"}} {
		if inner, ok := strings.CutPrefix(text, quotes[0]); ok {
			if inner, ok = strings.CutSuffix(inner, quotes[1]); ok {
				return inner, true
			}
		}
	}
	return "", false
}
