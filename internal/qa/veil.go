package qa

import (
	"regexp"
	"slices"
	"strings"

	credential "github.com/reins/reins/internal/secret"
)

func (s secrets) has(name string) bool {
	return slices.ContainsFunc(s, func(each secret) bool { return each.name == name })
}

// veil is hide for text that leaves the machine. It also finds a longer value in Base64 or
// HTML, in any letter case, and with other punctuation, as a mask for card numbers gives it.
func (s secrets) veil() func(text string) string {
	const shortest, longest = 6, 256
	var encodings credential.Set
	patterns := map[string]*regexp.Regexp{}
	for _, each := range s {
		if len(each.value) < shortest || each.spelling != each.value {
			continue
		}
		encodings.Keep(each.value)
		if letters := strings.Split(strings.Join(strings.FieldsFunc(each.value, func(r rune) bool { return !isWordly(r) }), ""), ""); len(letters) >= shortest && len(letters) <= longest {
			patterns[each.name] = regexp.MustCompile(`(?i)\$\{\w+\}|` + strings.Join(letters, `[^\pL\pN\n"]{0,2}`))
		}
	}
	return func(text string) string {
		text = s.hide(text)
		for name, pattern := range patterns {
			text = pattern.ReplaceAllStringFunc(text, func(found string) string {
				if strings.HasPrefix(found, "${") {
					return found
				}
				return "${" + name + "}"
			})
		}
		return encodings.Hide(text)
	}
}
