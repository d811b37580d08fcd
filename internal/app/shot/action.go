package shot

import (
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/steps"
)

var verbs = []string{"click", "hover", "type", "wait", "sleep", "press"}

// isAction reports whether a word is an action, even a misspelt one. In an address, the first = comes after a dot, a
// slash or the like.
func isAction(word string) bool {
	verb, _, found := strings.Cut(word, "=")
	return found && !strings.ContainsAny(verb, `./\:?#`)
}

// parseAction labels the step without its typed text, which may be a password.
func parseAction(word string) (steps.Step, error) {
	verb, value, _ := strings.Cut(word, "=")
	action := steps.Step{Invocation: command.Invoke(verb, "target", value)}
	var err error
	switch verb {
	case "click", "hover":
	case "wait":
		if value != "" && value[0] >= '0' && value[0] <= '9' {
			err = fault.New(fault.Usage, "wait takes a selector").WithHint("for a time write sleep=500ms")
		}
	case "sleep":
		// The wait command knows a time by its first digit.
		action.Invocation = command.Invoke("wait", "target", "0"+strings.TrimLeft(value, "+ "))
		err = command.Duration(value).Validate()
	case "press":
		action.Invocation = command.Invoke(verb, "key", value)
	case "type":
		selector, text, found := splitTyped(value)
		if value, action.Invocation = selector, command.Invoke(verb, "target", selector, "text", text); !found {
			err = fault.New(fault.Usage, "there is no text to type").WithHint("write type=SELECTOR:TEXT")
		}
	default:
		return action, fault.New(fault.Usage, "there is no action %.40q", verb).Suggesting(verb, verbs)
	}
	action.Label = verb + "=" + strings.ReplaceAll(display.Shorten(value, 200), "\n", " ")
	if err != nil {
		return action, action.Blame(err)
	}
	return action, nil
}

// splitTyped ends the selector at the first colon that cannot be part of it.
func splitTyped(value string) (selector, text string, found bool) {
	var colons []int
	var quote byte
	depth := 0
	for i := 0; i < len(value); i++ {
		switch c := value[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		// Outside brackets a single quote is an apostrophe, as in label=Owner's name.
		case c == '"' || c == '\'' && depth > 0:
			quote = c
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth = max(depth-1, 0)
		case c != ':' || depth > 0:
		case startsWithPseudoClass(value[i+1:]):
			colons = append(colons, i)
		case strings.HasPrefix(value[i:], "::") && startsWithPseudoClass(value[i+2:]):
			return value[:i], value[i+2:], true
		default:
			return value[:i], value[i+1:], true
		}
	}
	if len(colons) == 0 {
		return value, "", false
	}
	// The action needs a text, so the last colon was the separator and not a pseudo-class.
	last := colons[len(colons)-1]
	return value[:last], value[last+1:], true
}

var (
	pseudoClasses = []string{
		"active", "autofill", "checked", "default", "defined", "disabled", "empty", "enabled", "first-child", "first-of-type",
		"focus", "focus-visible", "focus-within", "hover", "in-range", "indeterminate", "invalid", "last-child",
		"last-of-type", "modal", "only-child", "only-of-type", "open", "optional", "out-of-range", "placeholder-shown",
		"popover-open", "read-only", "read-write", "required", "root", "scope", "target", "user-invalid", "user-valid",
		"valid",
	}
	pseudoFunctions = []string{
		"dir", "has", "is", "lang", "not", "nth-child", "nth-last-child", "nth-last-of-type", "nth-of-type", "state", "where",
	}
)

func startsWithPseudoClass(text string) bool {
	rest := strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz-")
	name := text[:len(text)-len(rest)]
	if strings.HasPrefix(rest, "(") {
		return slices.Contains(pseudoFunctions, name)
	}
	return slices.Contains(pseudoClasses, name) && (rest == "" || strings.ContainsRune(":.#[ >+~,", rune(rest[0])))
}
