package coverage

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/reins/reins/internal/artifact/sourcemap"
)

// Rule is a block of a style sheet that has declarations of its own, in CSS or in a language that nests like it.
type Rule struct {
	// Selector begins with those of the rules around it, and Within lists the at-rules around it.
	Selector string
	Within   []string
	// Own has where its head and each of its declarations begin, the head first.
	Own          []Point
	Declarations []string

	// start and end are in UTF-16 units.
	start, end int
}

// Digest is the same for rules that set the same under the same conditions, however they are spaced and ordered.
func (r Rule) Digest() string {
	parts := slices.DeleteFunc(slices.Concat(r.Within, r.Declarations), func(part string) bool {
		return strings.HasPrefix(part, "@layer")
	})
	for i, part := range parts {
		parts[i] = Compact(part)
	}
	slices.Sort(parts)
	return digest([]byte(strings.Join(parts, ";")))
}

// Compact leaves out of a selector or a declaration what a minifier may.
func Compact(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '"' || r == '\'' {
			return -1
		}
		return r
	}, strings.NewReplacer(" 0.", ".", ":0.", ":.", ",0.", ",.", "(0.", "(.").Replace(text))
}

// Rules lists a sheet's rules, each before those inside it. Those that no element can match, such as the steps of an
// animation, are left out.
func Rules(text string) (rules []Rule) {
	const deepest = 64
	text = sourcemap.WithoutComments(text)
	var open []int
	var piece sourcemap.Mapping
	skipTo, brackets := 0, 0
	for token := range sourcemap.Tokens(text) {
		if token.Index < skipTo {
			continue
		} else if piece.Line == 0 {
			piece = token
		}
		mark := text[token.Index]
		switch {
		case mark == '\\':
			skipTo = token.Index + 2
		case mark == '"' || mark == '\'':
			skipTo = token.Index + len(sourcemap.LiteralAt(text, token.Index))
		case mark == '(' || mark == '{' && (len(open) >= deepest || strings.HasSuffix(text[:token.Index], "#")):
			brackets++
		case brackets > 0 && (mark == ')' || mark == '}'):
			brackets--
		case brackets > 0 || mark != '{' && mark != '}' && mark != ';':
		case mark == '{':
			rules = append(rules, inner(rules, open, strings.Join(strings.Fields(text[piece.Index:token.Index]), " "), piece))
			open, piece.Line = append(open, len(rules)-1), 0
		case len(open) == 0:
			piece.Line = 0
		default:
			rule := &rules[open[len(open)-1]]
			if written := strings.Join(strings.Fields(text[piece.Index:token.Index]), " "); written != "" {
				rule.Declarations = append(rule.Declarations, written)
				rule.Own = append(rule.Own, Point{Line: piece.Line, Column: piece.Column})
			}
			if piece.Line = 0; mark == '}' {
				rule.end, open = token.Offset+1, open[:len(open)-1]
			}
		}
	}
	return slices.DeleteFunc(rules, func(rule Rule) bool {
		isSteps := func(head string) bool { return strings.Contains(head, "keyframes") }
		return len(rule.Declarations) == 0 || rule.Selector == "" || slices.ContainsFunc(rule.Within, isSteps)
	})
}

func inner(rules []Rule, open []int, head string, at sourcemap.Mapping) Rule {
	rule := Rule{Own: []Point{{Line: at.Line, Column: at.Column}}, start: at.Offset}
	if len(open) > 0 {
		outer := rules[open[len(open)-1]]
		rule.Selector, rule.Within = outer.Selector, slices.Clip(outer.Within)
	}
	if strings.HasPrefix(head, "@") {
		rule.Within = append(rule.Within, head)
	} else {
		rule.Selector = strings.TrimSpace(rule.Selector + " " + head)
	}
	return rule
}

// Width is the length of a text in UTF-16 units, which columns count.
func Width(text string) int { return len(utf16.Encode([]rune(text))) }
