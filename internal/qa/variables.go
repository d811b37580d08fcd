package qa

import (
	"crypto/rand"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reins/reins/internal/snapshot"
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

// secret is one spelling of a value from the environment.
type secret struct{ name, spelling, value string }

// secrets keeps such values out of reports. The longest come first, since one may hold another.
type secrets []secret

func (s secrets) with(name, value string) secrets {
	quoted := snapshot.Quote(value)
	for _, spelling := range []string{
		value, strings.Join(strings.Fields(value), " "), quoted[1 : len(quoted)-1], strings.ToLower(value), strings.ToUpper(value),
		url.QueryEscape(value), url.PathEscape(value), strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), snapshot.Address(value),
	} {
		if spelling != "" && !slices.ContainsFunc(s, func(known secret) bool { return known.spelling == spelling }) {
			s = append(s, secret{name, spelling, value})
		}
	}
	slices.SortStableFunc(s, func(a, b secret) int { return len(b.spelling) - len(a.spelling) })
	return s
}

// hide puts ${NAME} in the place of each value, and of one that was cut short with an ellipsis.
func (s secrets) hide(text string) string {
	if len(s) == 0 {
		return text
	}
	var out strings.Builder
	for at := 0; at < len(text); {
		// A name that is spelled like a value, as PASSWORD may be, stays.
		if end := strings.IndexByte(text[at:min(at+80, len(text))], '}'); strings.HasPrefix(text[at:], "${") && end > 0 &&
			slices.ContainsFunc(s, func(each secret) bool { return each.name == text[at+2:at+end] }) {
			out.WriteString(text[at : at+end+1])
			at += end + 1
		} else if name, length := s.at(text, at); length > 0 {
			out.WriteString("${" + name + "}")
			at += length
		} else {
			out.WriteByte(text[at])
			at++
		}
	}
	return out.String()
}

func (s secrets) at(text string, at int) (name string, length int) {
	// A value as short as "1" would be found in every number.
	const shortest = 4
	for _, each := range s {
		same := 0
		for same < len(each.spelling) && at+same < len(text) && text[at+same] == each.spelling[same] {
			same++
		}
		if same == 0 {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+same:])
		if whole := same == len(each.spelling); same >= shortest && (whole || after == '…') || whole && !isWordly(before) && !isWordly(after) {
			return each.name, same
		}
	}
	return "", 0
}

func (s secrets) hideAll(lines []string) []string {
	hidden := make([]string, len(lines))
	for i, line := range lines {
		hidden[i] = s.hide(line)
	}
	return hidden
}

// shownIn lists the values that a text holds.
func (s secrets) shownIn(text string) (values []string) {
	hidden := s.hide(text)
	for _, each := range s {
		if mark := "${" + each.name + "}"; strings.Count(hidden, mark) > strings.Count(text, mark) && !slices.Contains(values, each.value) {
			values = append(values, each.value)
		}
	}
	return values
}
