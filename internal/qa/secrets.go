package qa

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/display"
	credential "github.com/reins/reins/internal/guard/secret"
)

// secret is one spelling of a value from the environment.
type secret struct{ name, spelling, value string }

// secrets keeps such values out of reports. The longest come first, since one may hold another.
type secrets []secret

func (s secrets) with(name, value string) secrets {
	quoted := display.Quote(value)
	for _, spelling := range []string{
		value, strings.Join(strings.Fields(value), " "), quoted[1 : len(quoted)-1], strings.ToLower(value),
		strings.ToUpper(value),
		url.QueryEscape(value), url.PathEscape(value), strings.ReplaceAll(url.QueryEscape(value), "+", "%20"),
		display.Address(value),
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
		if whole := same == len(each.spelling); same >= shortest && (whole || after == '…') ||
			whole && !isWordly(before) && !isWordly(after) {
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
		if mark := "${" + each.name + "}"; strings.Count(hidden, mark) > strings.Count(text, mark) &&
			!slices.Contains(values, each.value) {
			values = append(values, each.value)
		}
	}
	return values
}

func (s secrets) has(name string) bool {
	return slices.ContainsFunc(s, func(each secret) bool { return each.name == name })
}

// redact is hide for a finished report, and for what a model is shown. It also finds a longer value in Base64 or
// HTML, in any letter case, and with other punctuation, as a mask for card numbers gives it.
func (s secrets) redact() func(text string) string {
	const shortest, longest = 6, 256
	var encodings credential.Set
	patterns := map[string]*regexp.Regexp{}
	for _, each := range s {
		if len(each.value) < shortest || each.spelling != each.value {
			continue
		}
		encodings.Keep(each.value)
		if letters := strings.Split(
			strings.Join(strings.FieldsFunc(each.value, func(r rune) bool { return !isWordly(r) }), ""),
			""); len(letters) >= shortest &&
			len(letters) <= longest {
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
