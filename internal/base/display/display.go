// Package display makes any text safe and short enough to print.
package display

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isUnsafe reports whether a character could break a line, command a terminal or reorder text.
func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || r > 0x600 && unicode.Is(unicode.Bidi_Control, r)
}

// Quote writes text as a JSON string that is safe on a terminal. All text from a page passes through it.
func Quote(text string) string {
	var out strings.Builder
	out.Grow(len(text) + 2)
	out.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteByte('\\')
			out.WriteRune(r)
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case isUnsafe(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return out.String()
}

// Printable escapes what would command a terminal, and keeps line ends and tabs. It is for bare values.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if isUnsafe(r) && r != '\n' && r != '\t' {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Address writes a URL as one word of bounded length.
func Address(url string) string {
	const limit = 400
	var out strings.Builder
	for _, r := range Shorten(url, limit) {
		if !isUnsafe(r) && !unicode.IsSpace(r) && r != '"' {
			out.WriteRune(r)
			continue
		}
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}

// Shorten cuts text to at most limit bytes and an ellipsis, between characters.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	limit = max(limit, 0)
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// QuoteAll quotes each text and joins them.
func QuoteAll(texts []string, separator string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Quote(text)
	}
	return strings.Join(quoted, separator)
}

// Count writes a number with its noun, as in "1 case" and "2 cases".
func Count(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return fmt.Sprint(number, " ", noun)
}

// QuoteBriefly quotes a text, cut to the length that suits a message.
func QuoteBriefly(text string) string { return Quote(Shorten(text, 300)) }

// IsAlphanumeric reports whether a character is a letter or a digit.
func IsAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Markdown keeps a text as it is, on one line, where Markdown is read.
func Markdown(text string) string {
	var out strings.Builder
	for _, r := range Printable(strings.ReplaceAll(text, "\n", " ")) {
		if strings.ContainsRune("\\`*_{}[]()<>#+!|~&$@:.", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
