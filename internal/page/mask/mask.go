// Package mask decides whether a field has kept what it was given, when an input mask has reformatted it.
package mask

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/display"
)

// Holds reports whether a field that was given wanted, and now reads got, has kept all of it.
// A mask may regroup, change case and add a currency sign, a country code or decimals. It may
// not drop or add anything that changes the meaning. Decimal is the mark of the page's language.
func Holds(wanted, got string, decimal byte) bool {
	wanted, got = strings.TrimSpace(wanted), strings.TrimSpace(got)
	if wanted == got {
		return true
	}
	if wanted == "" {
		// An emptied mask shows its pattern, as in (___) ___-____.
		return !strings.ContainsFunc(got, display.IsAlphanumeric) || strings.HasPrefix(got, "+") && len(lettersOf(got)) <= 3
	}
	if same, areAmounts := sameAmount(wanted, got, decimal); areAmounts {
		return same
	}
	want, have := lettersOf(wanted), lettersOf(got)
	if extra := len(have) - len(want); extra > 0 && extra <= 3 && strings.HasPrefix(got, "+") &&
		!strings.HasPrefix(wanted, "+") {
		have = have[extra:]
	}
	if !slices.Equal(want, have) {
		return false
	}
	return isSubsequence(signsOf(wanted), signsOf(got)) && !losesWordBreak(wanted, got)
}

func lettersOf(text string) []rune {
	return slices.DeleteFunc([]rune(strings.ToLower(text)), func(r rune) bool { return !display.IsAlphanumeric(r) })
}

// signsOf is the text without the marks that only group it. A leading minus is no such mark.
func signsOf(text string) []rune {
	var signs []rune
	for at, r := range strings.ToLower(text) {
		if groups := unicode.IsSpace(r) || strings.ContainsRune("()/", r) || r == '-' && at > 0; !groups {
			signs = append(signs, r)
		}
	}
	return signs
}

func isSubsequence(some, all []rune) bool {
	for _, r := range all {
		if len(some) > 0 && some[0] == r {
			some = some[1:]
		}
	}
	return len(some) == 0
}

// losesWordBreak is true if words were run together. Codes with digits may be regrouped freely.
func losesWordBreak(wanted, got string) bool {
	words := func(text string) int {
		return len(strings.FieldsFunc(text, func(r rune) bool { return !display.IsAlphanumeric(r) }))
	}
	lines := func(text string) int { return strings.Count(text, "\n") }
	return lines(got) < lines(wanted) || !strings.ContainsFunc(wanted, unicode.IsDigit) && words(got) < words(wanted)
}

// TookKeys reports whether a field that read before, and was typed into, has taken the text. Expected is what a
// plain field would hold.
func TookKeys(text, before, expected, got string, decimal byte) bool {
	if Holds(expected, got, decimal) || Holds(text, got, decimal) {
		return true
	}
	// A mask moves the group marks of an amount that grows.
	ungrouped := strings.Map(func(r rune) rune {
		if r == rune(otherMark(decimal)) {
			return -1
		}
		return r
	}, before)
	if _, areAmounts := sameAmount(text, got, decimal); areAmounts {
		return Holds(ungrouped+text, got, decimal)
	}
	// A mask may put the caret elsewhere, and a field may complete a word.
	if strings.Contains(string(lettersOf(got)), string(lettersOf(text))) && isSubsequence(signsOf(text), signsOf(got)) {
		return true
	}
	// A field for tags takes out what stands before a separator.
	at := strings.LastIndexAny(text, ", ;")
	return at >= 0 && strings.TrimSpace(got) == text[at+1:]
}

// SameProse compares the text of an editor, which has its own ideas of paragraphs and spaces.
func SameProse(wanted, got string) bool {
	lines := func(text string) []string {
		var kept []string
		for line := range strings.Lines(strings.NewReplacer("\u00a0", " ", "\u200b", "", "\ufeff", "").Replace(text)) {
			if line = strings.Join(strings.Fields(line), " "); line != "" {
				kept = append(kept, line)
			}
		}
		return kept
	}
	return slices.Equal(lines(wanted), lines(got))
}

// HasWords reports whether a text holds another without cutting a word or a number in two.
func HasWords(text, words string) bool {
	// Only the scripts up to Cyrillic are sure to put spaces between words.
	const lastSpaced = '\u052f'
	splits := func(at int) bool {
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at:])
		return display.IsAlphanumeric(before) && display.IsAlphanumeric(after) && max(before, after) <= lastSpaced
	}
	for at := range len(text) {
		if strings.HasPrefix(text[at:], words) && !splits(at) && !splits(at+len(words)) {
			return true
		}
	}
	return false
}
