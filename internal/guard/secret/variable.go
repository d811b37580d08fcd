package secret

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/display"
)

// KeepVariable adds the value of a variable, which Hide replaces with ${NAME}. A test types such a value into fields,
// so it is also found in any letter case and with other punctuation, as a mask for card numbers gives it.
func (s *Set) KeepVariable(name, value string) {
	// A value as short as "1" would be found in every number.
	const shortest = 4
	added := entry{value: value, spelling: value, name: name, keepers: 1}
	if len(value) < shortest {
		added.place = alone
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if value == "" || slices.Contains(s.entries, added) {
		return
	}
	// A name may be spelled like its value, as PASSWORD may be.
	s.entries, s.spared = append(s.entries, added), append(s.spared, added.mark())
	if added.spelling = strings.Join(strings.Fields(value), " "); added.spelling != value && added.spelling != "" {
		s.entries = append(s.entries, added)
	}
	for _, spelling := range inBase64(value) {
		s.entries = append(s.entries, entry{value: value, spelling: spelling, keepers: 1})
	}
}

// HasVariable reports whether a variable's value is kept.
func (s *Set) HasVariable(name string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.ContainsFunc(s.entries, func(each entry) bool { return each.name == name })
}

// VariablesIn lists the values of the variables that a text shows.
func (s *Set) VariablesIn(text string) (values []string) {
	hidden := s.Hide(text)
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, each := range s.entries {
		if each.name != "" && strings.Count(hidden, each.mark()) > strings.Count(text, each.mark()) &&
			!slices.Contains(values, each.value) {
			values = append(values, each.value)
		}
	}
	return values
}

// matchRegrouped returns the length of a start of text that has the letters and digits of value, with at most
// two other characters between any of them. It is 0 if there is none.
func matchRegrouped(text, value string) int {
	const fewestLetters, longest, widestGap = 6, 256, 2
	at, letters := 0, 0
	for _, wanted := range value {
		if !display.IsAlphanumeric(wanted) {
			continue
		}
		next, size := utf8.DecodeRuneInString(text[at:])
		for gap := 0; letters > 0 && gap < widestGap && !display.IsAlphanumeric(next) && next != '\n' && next != '"'; gap++ {
			at += size
			next, size = utf8.DecodeRuneInString(text[at:])
		}
		if at, letters = at+size, letters+1; unicode.ToLower(next) != unicode.ToLower(wanted) || letters > longest {
			return 0
		}
	}
	if letters < fewestLetters {
		return 0
	}
	return at
}
