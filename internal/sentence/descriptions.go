package sentence

import (
	"slices"
	"strings"
	"unicode"

	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/page"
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

func hasQuotes(words phrase) bool {
	return slices.ContainsFunc(words, func(each token) bool { return each.quoted })
}

func isLowerWord(each token) bool {
	return !strings.ContainsFunc(strings.TrimRight(each.text, ".,"), func(r rune) bool {
		return !unicode.IsLower(r) && r != '-' && r != '\''
	})
}

// isVague tells a description, such as "any error message", from the words on a page.
func isVague(words phrase) bool {
	return !hasQuotes(words) && (words[0].is("a|an|any|no|some|all|my|their|his|her|its|that|anything|nothing") ||
		len(words) > 1 && words[len(words)-1].is("message|text|page"))
}

// refuseDescribedValue keeps "a random name" from being typed as it stands.
func refuseDescribedValue(words phrase) error {
	describes := func(each token) bool { return isLowerWord(each) && each.is(valueWords) }
	if hasQuotes(words) || !slices.ContainsFunc(words, describes) && (len(words) == 1 || !isLowerWord(words[0]) || !words[0].is(determiners)) {
		return nil
	}
	text, _ := words.value()
	return fault.New(fault.Invalid, "%.100q describes a value, and would be typed as it stands", text).
		WithHint(`give the value in quotes; "Ada ${unique}" is another on each run`)
}

// refuseDescribedElement is for a check that something is not there, which on a description holds on any page.
func refuseDescribedElement(words phrase) error {
	if hasQuotes(words) || written(words) != "" {
		return nil
	}
	name, definite := words.without("the")
	rest, sort := cutNoun(name, definite)
	switch {
	case len(rest) == 0 && sort == "dialog":
		// Whoever runs it knows whether there ever was one.
		return nil
	case len(rest) > 0 && slices.Contains([]string{"button", "link", "field", "checkbox", "tab"}, sort) && !rest[0].is(determiners):
		// A control goes by its caption.
		return nil
	case len(rest) == 0, name[0].is(determiners), words[len(words)-1].is(thingWords), definite && sort == "",
		!slices.ContainsFunc(rest, func(each token) bool { return !isLowerWord(each) }):
		text, _ := words.value()
		return fault.New(fault.Invalid, "%.100q describes an element, so this would hold on any page", text).
			WithHint(`give the page's own words in quotes, or a target such as text=Declined or css=[role=alert]`)
	}
	return nil
}

// AbsentTarget is Target for a check that the element is not there.
func AbsentTarget(text string) (page.Target, error) {
	target := Target(text)
	if words, err := tokenize(text); err == nil && len(words) > 0 && target != page.Target(text) {
		return target, refuseDescribedElement(words)
	}
	return target, nil
}

// refuseDescriptions looks at the words of a step that has been read.
func refuseDescriptions(step Step, slots []slot) (err error) {
	isNegative := step.Command == "expect element_not_visible" || step.Args["gone"] == true
	for _, each := range slots {
		if argument, kind, _ := strings.Cut(each.name, ":"); kind == "value" && err == nil {
			err = refuseDescribedValue(each.words)
		} else if argument == "target" && isNegative && err == nil {
			err = refuseDescribedElement(each.words)
		}
	}
	return err
}
