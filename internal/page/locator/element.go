package locator

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Element is a phrase such as `the 2nd "Delete" button`.
type Element struct {
	Target Target
	Nth    int
	// Plain is true when the phrase was only a name, with no word on what sort of thing it is.
	Plain bool
}

// nouns are the words that say what sort of element is meant. A common one is also a common end of
// a name, as in "New tab", so it is a noun only after a quotation or with "the".
var nouns = []struct {
	words, kind string
	common      bool
}{
	{"button", "button", false},
	{"link", "link", false},
	{"checkbox|radio button", "checkbox", false},
	{
		"field|input|textbox|textarea|text field|text box|input field", "field", false,
	},
	{"dropdown|drop-down|combobox", "list", false},
	{
		"radio|switch|toggle", "checkbox", true,
	},
	{"box|slider", "field", true},
	{"list|select", "list", true},
	{"tab", "tab", true},
	{
		"menu item|option", "option", true,
	},
	{"heading|title", "heading", true},
	{"image|picture", "image", true},
	{"icon|menu", "control", true},
	{"row|card|item", "row", true},
	{"dialog|modal|popup", "dialog", true},
	{"section|form|panel|table|region|group|navigation", "section", true},
	{"text|message", "text", true},
}

// cutNoun takes the longest noun off the end of a phrase.
func cutNoun(words Phrase, withCommon bool) (rest Phrase, kind string) {
	rest = words
	for _, noun := range nouns {
		for spelling := range strings.SplitSeq(noun.words, "|") {
			parts := strings.Fields(spelling)
			at := len(words) - len(parts)
			if at >= 0 && at < len(rest) && (withCommon || !noun.common) && slices.EqualFunc(words[at:], parts, Token.Is) {
				rest, kind = words[:at], noun.kind
			}
		}
	}
	return rest, kind
}

// Ordinal reads "second" or "2nd" as 2, and any other word as 0.
func Ordinal(t Token) int {
	word := t.Word()
	if at := slices.Index([]string{"first", "second", "third", "fourth", "fifth"}, word); at >= 0 {
		return at + 1
	}
	if len(word) > 2 && slices.Contains([]string{"st", "nd", "rd", "th"}, word[len(word)-2:]) {
		number, _ := strconv.Atoi(word[:len(word)-2])
		return max(number, 0)
	}
	return 0
}

// ReadElement reads a phrase for a verb that acts on elements of the given sort.
func ReadElement(words Phrase, kind string) (Element, bool) {
	var found Element
	words, definite := words.Without("the")
	// "First name" is a name, so an ordinal needs quotes after it.
	if len(words) > 1 && words[1].Quoted && Ordinal(words[0]) > 0 {
		found.Nth, words = Ordinal(words[0]), words[1:]
	}
	if found.Target = written(words); found.Target != "" {
		return found, true
	}
	rest, said := cutNoun(words, definite || words[0].Quoted)
	if len(words) == 2 && words[1].Quoted {
		if before, first := cutNoun(words[:1], true); len(before) == 0 {
			rest, said = words[1:], first
		}
	}
	if len(rest) == 0 && said == "dialog" {
		return Element{Target: AnyDialog}, true
	} else if len(rest) == 0 {
		rest, said = words, ""
	}
	name, ok := rest.Name()
	// The verb knows better than the noun what can be filled, ticked or given a file.
	if found.Plain = said == ""; said != "" && (kind == "control" || kind == "named") {
		kind = said
	}
	if found.Target = NamedTarget(kind, name); len(rest) == 1 && rest[0].Is("submit") &&
		(kind == "control" || kind == "button") {
		found.Target = Submit
	}
	return found, ok
}

// written accepts a target of the command line, such as css=.cart or #total, in the place of a name.
func written(words Phrase) Target {
	text, ok := words.Value()
	if !ok || words.IsQuoted() {
		return ""
	}
	target := Target(text)
	if strings.Contains(words[0].Text, "=") && target.IsExplicit() ||
		strings.IndexAny(text, "#.[") == 0 && isSelector(text) {
		return target
	}
	return ""
}

// CutScope takes `in the "Invoice 101" row` off the end of a sentence.
func CutScope(words Phrase) (Phrase, Target) {
	// "in the" is tried first, because a name may have an "in" of its own.
	for _, needsArticle := range []bool{true, false} {
		for at := len(words) - 2; at > 0; at-- {
			if !words[at].Is("in|within|inside|on") || needsArticle != words[at+1].Is("the") {
				continue
			}
			rest := words[at+1:]
			if !needsArticle && !slices.ContainsFunc(rest, func(each Token) bool { return each.Quoted }) {
				continue
			}
			found, ok := ReadElement(rest, "named")
			if kind, _, _ := strings.Cut(string(found.Target), "="); ok && found.Nth == 0 &&
				slices.Contains([]string{"row", "dialog", "section"}, kind) {
				return words[:at], found.Target
			}
		}
	}
	for at := len(words) - 2; at > 0; at-- {
		if target := written(words[at+1:]); words[at].Is("within|inside") && target != "" {
			return words[:at], target
		}
	}
	return words, ""
}

// readPhrase reads a whole text as one element, which it may not count among several.
func readPhrase(text string) (Element, bool) {
	words, err := Tokenize(text)
	if err != nil || len(words) == 0 {
		return Element{}, false
	}
	found, ok := ReadElement(words, "named")
	return found, ok && found.Nth == 0
}

// OrName reads what a check names. It takes plain words for a name: "Error message" is a valid selector too, but one
// that nothing could ever match.
func OrName(text string) Target {
	if found, ok := readPhrase(text); ok && !found.Plain && strings.HasPrefix(text, "the ") {
		return found.Target
	} else if target := Target(text); target.IsExplicit() || isSelector(text) || strings.HasPrefix(text, "@") {
		return target
	}
	if found, ok := readPhrase(text); ok {
		return found.Target
	}
	return NamedTarget("named", text)
}

const tagsAndRoles = "a abbr address article aside audio b blockquote body button canvas caption code dd details " +
	"dialog div dl dt em " +
	"fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html i iframe img input label legend li main " +
	"mark menu meter nav ol " +
	"option output p path picture pre progress search section select small span strong summary svg table tbody td " +
	"textarea tfoot th thead " +
	"time tr ul video alert alertdialog banner cell checkbox combobox contentinfo grid heading link list listbox " +
	"listitem menuitem " +
	"navigation progressbar radio region row searchbox status switch tab tabpanel textbox toolbar tooltip tree"

var selectorPatterns = sync.OnceValues(func() (brackets, compound *regexp.Regexp) {
	return regexp.MustCompile(`\[[^\]]*\]|\(.*\)|\\.`),
		regexp.MustCompile(`^(\*|[a-z][a-z0-9-]*)?(?:(?:[#.]|::?)[\pL_-][\pL\d_-]*)*$`)
})

func isSelector(text string) bool {
	brackets, compound := selectorPatterns()
	bare := brackets.ReplaceAllStringFunc(text,
		func(part string) string { return map[byte]string{'[': ".a", '\\': "a"}[part[0]] })
	parts := strings.FieldsFunc(bare, func(r rune) bool { return strings.ContainsRune(" >+~,", r) })
	for _, part := range parts {
		match := compound.FindStringSubmatch(part)
		if match == nil {
			return false
		}
		if tag := match[1]; tag != "" && !strings.ContainsAny(tag, "*-") &&
			!slices.Contains(strings.Fields(tagsAndRoles), tag) {
			return false
		}
	}
	return len(parts) > 0
}
