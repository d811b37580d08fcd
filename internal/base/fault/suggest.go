package fault

import (
	"strings"

	"github.com/agext/levenshtein"
)

// Nearest returns the choice that word is most likely a typo of, or "".
func Nearest(word string, choices []string) string {
	const longestWord = 100
	if len(word) > longestWord {
		return ""
	}
	best, limit := "", max(2, len(word)/3)+1
	for _, choice := range choices {
		if distance := levenshtein.Distance(strings.ToLower(word), strings.ToLower(choice), nil); distance < limit {
			best, limit = choice, distance
		}
	}
	return best
}

// Suggesting returns a copy whose hint names the nearest choice, or else all of them.
func (e *Error) Suggesting(word string, choices []string) *Error {
	if nearest := Nearest(word, choices); nearest != "" {
		return e.WithHint("did you mean %q?", nearest)
	}
	return e.WithHint("choose from: %s", strings.Join(choices, ", "))
}
