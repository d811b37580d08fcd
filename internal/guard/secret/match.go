package secret

import (
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

func startsEscape(b byte) bool { return b == '%' || b == '\\' || b == '&' || b == '+' }

// match returns the length of the spelling of value that text starts with, or 0.
func match(text, value string, anyCase bool) int {
	// Fewer letters before an ellipsis would be found in ordinary text.
	const shortestStart = 4
	// An escape can be read in several ways, so all ends are followed at once.
	var buffers [2][8]int
	ends := append(buffers[0][:0], 0)
	matched, cutShort := 0, 0
	for _, wanted := range value {
		next := buffers[(matched+1)%2][:0]
		for _, end := range ends {
			if matched >= shortestStart && strings.HasPrefix(text[end:], "…") {
				cutShort = end
			}
			for _, length := range spellings(text[end:], wanted, anyCase) {
				if length > 0 && !slices.Contains(next, end+length) {
					next = append(next, end+length)
				}
			}
		}
		if ends, matched = next, matched+1; len(ends) == 0 {
			return cutShort
		}
	}
	return slices.Max(ends)
}

// spellings returns the lengths of the ways in which text starts with a character. 0 is none.
func spellings(text string, wanted rune, anyCase bool) (lengths [3]int) {
	if text == "" {
		return lengths
	}
	first, size := utf8.DecodeRuneInString(text)
	if first == wanted || first == '+' && wanted == ' ' || anyCase && unicode.ToLower(first) == unicode.ToLower(wanted) {
		lengths[0] = size
	}
	switch text[0] {
	case '%':
		lengths[1], lengths[2] = percentEncoded(text, wanted, "%"), percentEncoded(text, wanted, "%25")
	case '\\':
		lengths[1] = backslashed(text, wanted)
		if wanted == '\\' && strings.HasPrefix(text, `\\`) {
			lengths[2] = 2
		}
	case '&':
		if end := strings.IndexByte(text[:min(len(text), 12)], ';'); end > 0 &&
			html.UnescapeString(text[:end+1]) == string(wanted) {
			lengths[1] = end + 1
		}
	}
	return lengths
}

func percentEncoded(text string, wanted rune, sign string) int {
	if wanted == ' ' && len(text) >= 3 && strings.EqualFold(text[:3], "%2b") {
		return 3
	}
	// JSON inside a URL has the backslash encoded too.
	length := 0
	if escape := sign + "5c"; (wanted == '"' || wanted == '\\' && sign == "%") &&
		hasPrefixFold(text, escape+sign+strconv.FormatInt(int64(wanted), 16)) {
		length = len(escape)
	}
	for _, each := range []byte(string(wanted)) {
		const digits = "0123456789abcdef"
		escape := sign + string([]byte{digits[each>>4], digits[each&15]})
		if !hasPrefixFold(text[length:], escape) {
			return 0
		}
		length += len(escape)
	}
	return length
}

// backslashed allows for JSON that was quoted again, which doubles its backslashes.
func backslashed(text string, wanted rune) int {
	const deepest = 8
	length := 0
	for _, unit := range utf16.AppendRune(nil, wanted) {
		window := text[length:min(len(text), length+deepest)]
		slashes := len(window) - len(strings.TrimLeft(window, `\`))
		length += slashes
		rest, hex := text[length:], strconv.FormatInt(0x10000+int64(unit), 16)[1:]
		letter, hasLetter := map[rune]string{'"': `"`, '\'': "'", '/': "/", '\n': "n", '\t': "t", '\r': "r"}[wanted]
		switch {
		case slashes > 0 && hasPrefixFold(rest, "u"+hex):
			length += 5
		case slashes > 0 && hasLetter && strings.HasPrefix(rest, letter):
			length++
		case wanted != '\\':
			return 0
		}
	}
	return length
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
