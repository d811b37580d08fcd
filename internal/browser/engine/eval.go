package engine

import (
	"strings"
	"unicode"
)

// FunctionBodies lists the ways to have a function return the value of the source's last
// statement, the likeliest first.
func FunctionBodies(source string) []string {
	const mostTries = 40
	source = strings.TrimRightFunc(source, func(r rune) bool { return r == ';' || unicode.IsSpace(r) })
	bodies := []string{"return (" + source + "\n)"}
	for at := len(source) - 1; at > 0 && len(bodies) < mostTries; at-- {
		last := strings.TrimSpace(source[at+1:])
		// A line that begins with a bracket or an operator goes on with the one before.
		if source[at] == ';' || source[at] == '\n' && unicode.IsLetter(rune(last[0])) {
			bodies = append(bodies, source[:at+1]+"\nreturn ("+last+"\n)")
		}
	}
	return append(bodies, source)
}
