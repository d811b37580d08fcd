package command

import (
	"regexp"
	"strings"
	"sync"
)

var variablePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\$\{|\$\{[\w-]+\}`) })

// Lookup gives a variable's value. If it says that the word is no variable's name, ${word} stays as it is.
type Lookup func(name string) (value string, isVariable bool)

// Expand puts values in the place of ${NAME}. $${ stands for the two characters.
func Expand(text string, lookup Lookup) string {
	if !strings.Contains(text, "${") {
		return text
	}
	return variablePattern().ReplaceAllStringFunc(text, func(found string) string {
		if found == "$${" {
			return "${"
		} else if value, isVariable := lookup(found[2 : len(found)-1]); isVariable {
			return value
		}
		return found
	})
}

// Escape keeps a text from being read as a variable.
func Escape(text string) string { return strings.ReplaceAll(text, "${", "$${") }

// Expand puts the values in after parsing, so that none can become a flag or another argument.
func (i Invocation) Expand(lookup Lookup) Invocation {
	return i.Map(func(_, word string) string { return Expand(word, lookup) })
}
