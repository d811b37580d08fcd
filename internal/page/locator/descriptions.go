package locator

import (
	"slices"
	"strings"
	"unicode"

	"github.com/reins/reins/internal/base/fault"
)

// The words by which a description is told from a name or a value. They only ever refuse a step.
const (
	determiners = "a|an|the|any|no|some|all|my|our|your|their|his|her|its|this|that|another|each|every"
	// thingWords end a description of something that a page shows.
	thingWords = "message|messages|text|page|banner|spinner|loader|indicator|toast|notification|notifications|" +
		"alert|alerts|overlay|tooltip|badge|snackbar|bar|errors|warnings"
	// valueWords stand for a value that the writer has in mind.
	valueWords = "random|unique|valid|invalid|wrong|incorrect|correct|existing|anything|something|nothing|whatever|" +
		"today|today's|tomorrow|tomorrow's|yesterday|yesterday's|empty|blank|characters|digits|spaces"
)

// HasQuotes reports whether any of the words is a quotation.
func HasQuotes(words Phrase) bool {
	return slices.ContainsFunc(words, func(each Token) bool { return each.Quoted })
}

func isLowerWord(each Token) bool {
	return !strings.ContainsFunc(strings.TrimRight(each.Text, ".,"), func(r rune) bool {
		return !unicode.IsLower(r) && r != '-' && r != '\''
	})
}

// IsVague tells a description, such as "any error message", from the words on a page.
func IsVague(words Phrase) bool {
	return !HasQuotes(words) && (words[0].Is("a|an|any|no|some|all|my|their|his|her|its|that|anything|nothing") ||
		len(words) > 1 && words[len(words)-1].Is("message|text|page"))
}

// RefuseDescribedValue keeps "a random name" from being typed as it stands.
func RefuseDescribedValue(words Phrase) error {
	describes := func(each Token) bool { return isLowerWord(each) && each.Is(valueWords) }
	if HasQuotes(words) ||
		!slices.ContainsFunc(words, describes) && (len(words) == 1 || !isLowerWord(words[0]) || !words[0].Is(determiners)) {
		return nil
	}
	text, _ := words.Value()
	return fault.New(fault.Invalid, "%.100q describes a value, and would be typed as it stands", text).
		WithHint(`give the value in quotes; "Ada ${unique}" is another on each run`)
}

// RefuseDescribedElement is for a check that something is not there, which on a description holds on any page.
func RefuseDescribedElement(words Phrase) error {
	if HasQuotes(words) || written(words) != "" {
		return nil
	}
	name, definite := words.Without("the")
	rest, kind := cutNoun(name, definite)
	switch {
	case len(rest) == 0 && kind == "dialog":
		// Whoever runs it knows whether there ever was one.
		return nil
	case len(rest) > 0 && slices.Contains([]string{"button", "link", "field", "checkbox", "tab"}, kind) &&
		!rest[0].Is(determiners):
		// A control goes by its caption.
		return nil
	case len(rest) == 0, name[0].Is(determiners), words[len(words)-1].Is(thingWords), definite && kind == "",
		!slices.ContainsFunc(rest, func(each Token) bool { return !isLowerWord(each) }):
		text, _ := words.Value()
		return fault.New(fault.Invalid, "%.100q describes an element, so this would hold on any page", text).
			WithHint(`give the page's own words in quotes, or a target such as text=Declined or css=[role=alert]`)
	}
	return nil
}

// Absent is OrName for a check that the element is not there.
func Absent(text string) (Target, error) {
	target := OrName(text)
	if words, err := Tokenize(text); err == nil && len(words) > 0 && target != Target(text) {
		return target, RefuseDescribedElement(words)
	}
	return target, nil
}
