// Package glob is the one dialect of wildcards: * is anything, and every other character stands for itself.
// In an address, * stops at a slash and ** does not.
package glob

import (
	"regexp"
	"strings"
)

// Expression returns a glob as a regular expression, without anchors.
func Expression(pattern string) string {
	return strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
}

// AddressExpression is Expression for an address.
func AddressExpression(pattern string) string {
	return strings.NewReplacer(`\*\*`, ".*", `\*`, "[^/]*").Replace(regexp.QuoteMeta(pattern))
}

// Matches reports whether a whole text matches, in any letter case.
func Matches(pattern, text string) bool {
	matches, _ := regexp.MatchString("(?is)^"+Expression(pattern)+"$", text) // Only a pattern that is not UTF-8 fails.
	return matches
}
