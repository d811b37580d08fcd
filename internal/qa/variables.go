package qa

import (
	"crypto/rand"
	"strings"
	"unicode"

	"github.com/reins/reins/internal/command"
)

const uniqueName = "unique"

// newUnique is letters and digits that suit a user name, a host or an address.
func newUnique() string { return "u" + strings.ToLower(rand.Text()[:9]) }

// isVariableName refuses a dash, so ${a-b} in a script is not taken for a variable of the environment.
func isVariableName(name string) bool { return !strings.Contains(name, "-") }

func isWordly(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func variablesIn(text string) (names []string) {
	command.Expand(text, func(name string) (string, bool) {
		if isVariableName(name) {
			names = append(names, name)
		}
		return "", false
	})
	return names
}
