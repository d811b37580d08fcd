package suite

import (
	"crypto/rand"
	"strings"

	"github.com/reins/reins/internal/command"
)

// UniqueName is the variable that has a new value in each attempt.
const UniqueName = "unique"

// TodayName is the variable that has the date, as 2030-01-31, unless the environment has one of that name.
const TodayName = "today"

// NewUnique is letters and digits that suit a user name, a host or an address.
func NewUnique() string { return "u" + strings.ToLower(rand.Text()[:9]) }

// IsVariableName refuses a dash, so ${a-b} in a script is not taken for a variable of the environment.
func IsVariableName(name string) bool { return !strings.Contains(name, "-") }

// VariablesIn lists the names that a text uses as ${NAME}.
func VariablesIn(text string) (names []string) {
	command.Expand(text, func(name string) (string, bool) {
		if IsVariableName(name) {
			names = append(names, name)
		}
		return "", false
	})
	return names
}
