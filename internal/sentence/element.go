package sentence

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/reins/reins/internal/page"
)

// element is a phrase such as `the 2nd "Delete" button`.
type element struct {
	target page.Target
	nth    int
	// plain tells that the phrase was only a name, with no word on what sort of thing it is.
	plain bool
}

// nouns are the words that say what sort of element is meant. A common one is also a common end of
// a name, as in "New tab", so it is a noun only after a quotation or with "the".
var nouns = []struct {
	words, sort string
	common      bool
}{
	{"button", "button", false}, {"link", "link", false}, {"checkbox|radio button", "checkbox", false},
	{"field|input|textbox|textarea|text field|text box|input field", "field", false}, {"dropdown|drop-down|combobox", "list", false},
	{"radio|switch|toggle", "checkbox", true}, {"box|slider", "field", true}, {"list|select", "list", true}, {"tab", "tab", true},
	{"menu item|option", "option", true}, {"heading|title", "heading", true}, {"image|picture", "image", true}, {"icon|menu", "control", true},
	{"row|card|item", "row", true}, {"dialog|modal|popup", "dialog", true},
	{"section|form|panel|table|region|group|navigation", "section", true}, {"text|message", "text", true},
}

// cutNoun takes the longest noun off the end of a phrase.
func cutNoun(words phrase, withCommon bool) (rest phrase, sort string) {
	rest = words
	for _, noun := range nouns {
		for spelling := range strings.SplitSeq(noun.words, "|") {
			parts := strings.Fields(spelling)
			at := len(words) - len(parts)
			if at >= 0 && at < len(rest) && (withCommon || !noun.common) && slices.EqualFunc(words[at:], parts, token.is) {
				rest, sort = words[:at], noun.sort
			}
		}
	}
	return rest, sort
}

func ordinal(t token) int {
	word := t.word()
	if at := slices.Index([]string{"first", "second", "third", "fourth", "fifth"}, word); at >= 0 {
		return at + 1
	}
	if len(word) > 2 && slices.Contains([]string{"st", "nd", "rd", "th"}, word[len(word)-2:]) {
		number, _ := strconv.Atoi(word[:len(word)-2])
		return max(number, 0)
	}
	return 0
}

// readElement reads a phrase for a verb that acts on elements of the given sort.
func readElement(words phrase, sort string) (element, bool) {
	var found element
	words, definite := words.without("the")
	// "First name" is a name, so an ordinal needs quotes after it.
	if len(words) > 1 && words[1].quoted && ordinal(words[0]) > 0 {
		found.nth, words = ordinal(words[0]), words[1:]
	}
	if found.target = written(words); found.target != "" {
		return found, true
	}
	rest, said := cutNoun(words, definite || words[0].quoted)
	if len(words) == 2 && words[1].quoted {
		if before, first := cutNoun(words[:1], true); len(before) == 0 {
			rest, said = words[1:], first
		}
	}
	if len(rest) == 0 && said == "dialog" {
		return element{target: page.AnyDialog}, true
	} else if len(rest) == 0 {
		rest, said = words, ""
	}
	name, ok := rest.name()
	// The verb knows better than the noun what can be filled, ticked or given a file.
	if found.plain = said == ""; said != "" && (sort == "control" || sort == "named") {
		sort = said
	}
	if found.target = page.NamedTarget(sort, name); len(rest) == 1 && rest[0].is("submit") && (sort == "control" || sort == "button") {
		found.target = page.Submit
	}
	return found, ok
}

// written accepts a target of the command line, such as css=.cart or #total, in the place of a name.
func written(words phrase) page.Target {
	text, ok := words.value()
	if !ok || words.isQuoted() {
		return ""
	}
	target := page.Target(text)
	if strings.Contains(words[0].text, "=") && target.IsExplicit() || strings.IndexAny(text, "#.[") == 0 && isSelector(text) {
		return target
	}
	return ""
}

// cutScope takes `in the "Invoice 101" row` off the end of a sentence.
func cutScope(words phrase) (phrase, page.Target) {
	// "in the" is tried first, because a name may have an "in" of its own.
	for _, needsArticle := range []bool{true, false} {
		for at := len(words) - 2; at > 0; at-- {
			if !words[at].is("in|within|inside|on") || needsArticle != words[at+1].is("the") {
				continue
			}
			rest := words[at+1:]
			if !needsArticle && !slices.ContainsFunc(rest, func(each token) bool { return each.quoted }) {
				continue
			}
			found, ok := readElement(rest, "named")
			if sort, _, _ := strings.Cut(string(found.target), "="); ok && found.nth == 0 && slices.Contains([]string{"row", "dialog", "section"}, sort) {
				return words[:at], found.target
			}
		}
	}
	for at := len(words) - 2; at > 0; at-- {
		if target := written(words[at+1:]); words[at].is("within|inside") && target != "" {
			return words[:at], target
		}
	}
	return words, ""
}

// Target reads what an assertion names: any target of the command line, or a phrase such as
// `the "Save" button`. "Error message" is a valid selector too, but one that nothing could ever match.
func Target(text string) page.Target {
	if target := page.Target(text); target.IsExplicit() || isSelector(text) || strings.HasPrefix(text, "@") {
		return target
	}
	if words, err := tokenize(text); err == nil && len(words) > 0 {
		if found, ok := readElement(words, "named"); ok && found.nth == 0 {
			return found.target
		}
	}
	return page.NamedTarget("named", text)
}

const tagsAndRoles = "a abbr address article aside audio b blockquote body button canvas caption code dd details dialog div dl dt em " +
	"fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html i iframe img input label legend li main mark menu meter nav ol " +
	"option output p path picture pre progress search section select small span strong summary svg table tbody td textarea tfoot th thead " +
	"time tr ul video alert alertdialog banner cell checkbox combobox contentinfo grid heading link list listbox listitem menuitem " +
	"navigation progressbar radio region row searchbox status switch tab tabpanel textbox toolbar tooltip tree"

var selectorPatterns = sync.OnceValues(func() (brackets, compound *regexp.Regexp) {
	return regexp.MustCompile(`\[[^\]]*\]|\(.*\)|\\.`), regexp.MustCompile(`^(\*|[a-z][a-z0-9-]*)?(?:(?:[#.]|::?)[\pL_-][\pL\d_-]*)*$`)
})

func isSelector(text string) bool {
	brackets, compound := selectorPatterns()
	bare := brackets.ReplaceAllStringFunc(text, func(part string) string { return map[byte]string{'[': ".a", '\\': "a"}[part[0]] })
	parts := strings.FieldsFunc(bare, func(r rune) bool { return strings.ContainsRune(" >+~,", r) })
	for _, part := range parts {
		match := compound.FindStringSubmatch(part)
		if match == nil {
			return false
		}
		if tag := match[1]; tag != "" && !strings.ContainsAny(tag, "*-") && !slices.Contains(strings.Fields(tagsAndRoles), tag) {
			return false
		}
	}
	return len(parts) > 0
}
