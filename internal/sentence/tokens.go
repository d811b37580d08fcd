package sentence

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reins/reins/internal/fault"
)

const (
	longestSentence = 64 << 10
	// mostWords keeps the search for a reading short. Quoted text counts as one.
	mostWords = 60
)

// token is a word, or what stood between quotes.
type token struct {
	text   string
	quoted bool
	// gap is the space before it, which a value without quotes keeps.
	gap string
}

type phrase []token

// closers lists what may end a quotation. Editors curl one quote of a pair and not the other.
func closers(opener rune) string {
	switch opener {
	case '"', '“', '”', '„':
		return `"”“`
	case '\'', '‘', '’':
		return `'’‘`
	case '«':
		return "»"
	case '`':
		return "`"
	}
	return ""
}

func tokenize(text string) (phrase, error) {
	if len(text) > longestSentence {
		return nil, fault.New(fault.TooLarge, "a step may have at most %d bytes, and this has %d", longestSentence, len(text)).WithHint("shorten it")
	}
	var tokens phrase
	for {
		rest := strings.TrimLeftFunc(text, unicode.IsSpace)
		if rest == "" {
			return tokens, nil
		}
		if len(tokens) == mostWords {
			return nil, fault.New(fault.TooLarge, "a step may have at most %d words outside quotes", mostWords).WithHint("put the long text in quotes")
		}
		next := token{gap: text[:len(text)-len(rest)]}
		opener, size := utf8.DecodeRuneInString(rest)
		if next.quoted = closers(opener) != ""; next.quoted {
			var closed bool
			if next.text, text, closed = quotation(rest[size:], closers(opener)); !closed {
				return nil, fault.New(fault.Invalid, "the quote %c is never closed", opener).
					WithHint("close it; if the text has a # or a colon, put the whole step in quotes too, or YAML cuts it there")
			}
		} else {
			end := strings.IndexFunc(rest+" ", unicode.IsSpace)
			next.text, text = rest[:end], rest[end:]
		}
		tokens = append(tokens, next)
	}
}

// quotation ends at a quote that ends a word, so the apostrophe of 'O'Brien' is text. There are no escapes.
func quotation(text, closing string) (inner, rest string, closed bool) {
	for at, r := range text {
		if !strings.ContainsRune(closing, r) {
			continue
		}
		rest = text[at+utf8.RuneLen(r):]
		if rest != "" && strings.IndexByte(".,:;!", rest[0]) >= 0 {
			rest = rest[1:]
		}
		if after, _ := utf8.DecodeRuneInString(rest); rest == "" || unicode.IsSpace(after) {
			return text[:at], rest, true
		}
	}
	return "", "", false
}

// word is the token as the grammar compares it. Quoted text is never a word of the grammar.
func (t token) word() string {
	if t.quoted {
		return ""
	}
	return strings.ToLower(strings.ReplaceAll(strings.TrimRight(t.text, ".,:"), "’", "'"))
}

// is tells whether the token is one of some words, which are joined by |.
func (t token) is(choices string) bool {
	word := t.word()
	for choice := range strings.SplitSeq(choices, "|") {
		if word == choice {
			return word != ""
		}
	}
	return false
}

// without drops the first token if it is one of some words and more follows.
func (p phrase) without(choices string) (phrase, bool) {
	if len(p) > 1 && p[0].is(choices) {
		return p[1:], true
	}
	return p, false
}

func (p phrase) isQuoted() bool { return len(p) == 1 && p[0].quoted }

// value is one quotation, or words without any.
func (p phrase) value() (string, bool) {
	if len(p) == 0 || len(p) > 1 && slices.ContainsFunc(p, func(each token) bool { return each.quoted }) {
		return "", false
	}
	var text strings.Builder
	text.WriteString(p[0].text)
	for _, each := range p[1:] {
		text.WriteString(each.gap + each.text)
	}
	return text.String(), true
}

// name is a value that is not blank, without the full stop of its sentence.
func (p phrase) name() (string, bool) {
	text, ok := p.value()
	if !p.isQuoted() {
		text = strings.TrimSuffix(text, ".")
	}
	return text, ok && strings.TrimSpace(strings.ReplaceAll(text, "\u200b", "")) != ""
}
