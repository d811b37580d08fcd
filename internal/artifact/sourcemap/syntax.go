package sourcemap

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/reins/reins/internal/browser/engine"
)

// This file reads as much of JavaScript as it takes to name a function and to find a catch clause.

var (
	functionHead = pattern(`function\s*\*?\s*([\w$]+)|` +
		`([\w$]+)\s*[:=]\s*\{?(?:[\w.]+\()?(?:async\s*)?(?:function\s*\(|\([^()]*\)(?::[^=]+)?\s*=>|[\w$]+\s*=>)|` +
		`^\s*(?:(?:async|static|get|set|public|private)\s+)*([\w$]+)\([^()]*\)(?::[^{]+)?\s*\{`)
	catchAfterBlock = pattern(`^\s*catch\b`)
	catchInChain    = pattern(`^\.\s*catch\s*\(`)
	chainGoesOn     = pattern(`^\s*\)\s*\.\s*(then|catch|finally)\b`)
	expressionEnd   = pattern(`^\s*[),;]`)
	token           = pattern("(?s)^(?://[^\n]*|/\\*.*?\\*/|\"(?:\\\\.|[^\"\\\\\n])*\"|'(?:\\\\.|[^'\\\\\n])*'|" +
		"`(?:\\\\.|[^`\\\\])*`)")
	regexpLiteral = pattern(`^/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n])+/`)
)

// FunctionAt names the function around a place of an original file, going by its indentation.
func FunctionAt(text string, line, column int) string {
	const longestLine = 1000
	lines := strings.SplitN(text, "\n", line+1)
	depth := longestLine
	for at := min(line, len(lines)) - 1; at >= 0 && depth > 0; at-- {
		code := lines[at][:min(len(lines[at]), longestLine)]
		indent := len(code) - len(strings.TrimLeft(code, " \t"))
		if indent >= depth || strings.TrimSpace(code) == "" {
			continue
		}
		depth = indent
		for _, head := range slices.Backward(functionHead().FindAllStringSubmatch(code, -1)) {
			name := cmp.Or(head[1:]...)
			if (at < line-1 || strings.Index(code, head[0]) < column+len("export default async ")) &&
				!slices.Contains([]string{"if", "for", "while", "switch", "catch"}, name) {
				return name
			}
		}
	}
	return ""
}

// WithoutComments puts spaces in the place of the comments of a script, a style sheet or markup, so that all else
// keeps its line and column.
func WithoutComments(text string) string {
	var plain strings.Builder
	for at, previous := 0, byte(';'); at < len(text); {
		part, isComment := text[at:at+1], false
		switch rest := text[at:]; {
		case strings.HasPrefix(rest, "<!--"):
			if end := strings.Index(rest, "-->"); end >= 0 {
				part, isComment = rest[:end+len("-->")], true
			}
		// An address in JSX or in url() is no comment.
		case strings.HasPrefix(rest, "//") && at > 0 && strings.IndexByte(":(", text[at-1]) >= 0:
			part = "//"
		case strings.IndexByte("\"'`/", rest[0]) >= 0:
			found := token().FindString(rest)
			if isComment = found != "" && rest[0] == '/'; found == "" && strings.IndexByte("(,=:[!&|?{;", previous) >= 0 {
				found = regexpLiteral().FindString(rest)
			}
			part = cmp.Or(found, part)
		}
		if at += len(part); isComment {
			for _, r := range part {
				if r == '\n' {
					plain.WriteByte('\n')
				} else {
					plain.WriteString("  "[:utf16.RuneLen(r)])
				}
			}
		} else if plain.WriteString(part); part[0] > ' ' {
			previous = part[len(part)-1]
		}
	}
	return plain.String()
}

// Positions turns offsets in UTF-16 units into lines and columns, in the order of the text.
func Positions(text string, offsets []int) (sites []engine.CallSite) {
	offsets = slices.Sorted(slices.Values(offsets))
	at, passed := engine.CallSite{Line: 1, Column: 1}, 0
	for _, r := range text {
		for len(sites) < len(offsets) && offsets[len(sites)] <= passed {
			sites = append(sites, at)
		}
		if passed, at.Column = passed+utf16.RuneLen(r), at.Column+utf16.RuneLen(r); r == '\n' {
			at.Line, at.Column = at.Line+1, 1
		}
	}
	return sites
}

// Offset is the index in bytes of a line and a column, which count from 1.
func Offset(text string, line, column int) int {
	for at, r := range text {
		switch {
		case line <= 1 && (column <= 1 || r == '\n'):
			return at
		case line <= 1:
			column -= utf16.RuneLen(r)
		case r == '\n':
			line--
		}
	}
	return len(text)
}

// CatchOf finds the catch clause, or the call of a promise's catch, that takes what is thrown at a place.
// It looks no further than the function's end, and gives line 0 if there is none.
func CatchOf(text string, line, column int) (catchLine, catchColumn int) {
	found := CatchAfter(text, Offset(text, line, column))
	if found < 0 {
		return 0, 0
	}
	last := text[strings.LastIndexByte(text[:found], '\n')+1 : found]
	return 1 + strings.Count(text[:found], "\n"), 1 + len(utf16.Encode([]rune(last)))
}

// LiteralAt returns the string or the template that begins at an index, if one does.
func LiteralAt(text string, index int) string {
	if strings.IndexByte("\"'`", text[index]) < 0 {
		return ""
	}
	return token().FindString(text[index:])
}

// CatchAfter is CatchOf in indexes of the text, with -1 for none.
func CatchAfter(text string, start int) int {
	const farthest = 1 << 16
	text = text[:min(len(text), start+farthest)]
	depth, inStatement, previous := 0, true, byte('a')
	for at := start; at < len(text); at++ {
		rest, found := text[at+1:], -1
		switch c := text[at]; {
		case strings.IndexByte("\"'`/", c) >= 0:
			skipped := token().FindString(text[at:])
			if skipped == "" && strings.IndexByte("(,=:[!&|?{;", previous) >= 0 {
				skipped = regexpLiteral().FindString(text[at:])
			}
			at += max(len(skipped)-1, 0)
		case c == '.' && depth == 0 && inStatement && catchInChain().MatchString(text[at:]):
			found = at + 1
		case c == '{' || c == '(' || c == '[':
			depth++
		case depth > 0 && (c == '}' || c == ')' || c == ']'):
			depth--
		case c == '}' && catchAfterBlock().MatchString(rest):
			found = at + 1 + strings.Index(rest, "catch")
		case c == '}' && chainGoesOn().MatchString(rest):
			inStatement = true
		case c == '}' && expressionEnd().MatchString(rest) && !inStatement:
			return -1
		case depth == 0 && (c == ';' || c == '}' || c == '\n' && !strings.HasPrefix(strings.TrimSpace(rest), ".")):
			inStatement = false
		}
		if found >= 0 {
			return found
		} else if text[at] > ' ' {
			previous = text[at]
		}
	}
	return -1
}
