package qa

import (
	"crypto/rand"
	"strings"
	"unicode"
)

const uniqueName = "unique"

// newUnique is letters and digits that suit a user name, a host or an address.
func newUnique() string { return "u" + strings.ToLower(rand.Text()[:9]) }

// expand puts values in the place of ${NAME}. $${ stands for the two characters.
func expand(text string, value func(name string) string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "${")
		if out.WriteString(before); !found {
			return out.String()
		}
		name, after, closed := strings.Cut(rest, "}")
		switch {
		case strings.HasSuffix(before, "$"):
			out.WriteString("{")
			text = rest
		case closed && isVariableName(name):
			out.WriteString(value(name))
			text = after
		default:
			out.WriteString("${")
			text = rest
		}
	}
}

func isVariableName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !isWordly(r) || r > unicode.MaxASCII })
}

func isWordly(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func variablesIn(text string) (names []string) {
	expand(text, func(name string) string {
		names = append(names, name)
		return ""
	})
	return names
}
