package locator

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/fault"
)

const (
	longestSentence = 64 << 10
	// mostWords keeps the search for a reading short. Quoted text counts as one.
	mostWords = 60
)

// Token is a word, or what stood between quotes.
type Token struct {
	Text   string
	Quoted bool
	// gap is the space before it, which a value without quotes keeps.
	gap string
}

// Phrase is a sentence, or a part of one.
type Phrase []Token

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

// Tokenize splits a sentence into words and quotations.
func Tokenize(text string) (Phrase, error) {
	if len(text) > longestSentence {
		return nil, fault.New(fault.TooLarge, "a step may have at most %d bytes, and this has %d", longestSentence,
			len(text)).
			WithHint("shorten it")
	}
	var tokens Phrase
	for {
		rest := strings.TrimLeftFunc(text, unicode.IsSpace)
		if rest == "" {
			return tokens, nil
		}
		if len(tokens) == mostWords {
			return nil, fault.New(fault.TooLarge, "a step may have at most %d words outside quotes", mostWords).
				WithHint("put the long text in quotes")
		}
		next := Token{gap: text[:len(text)-len(rest)]}
		opener, size := utf8.DecodeRuneInString(rest)
		if next.Quoted = closers(opener) != ""; next.Quoted {
			var closed bool
			if next.Text, text, closed = quotation(rest[size:], closers(opener)); !closed {
				return nil, fault.New(fault.Invalid, "the quote %c is never closed", opener).
					WithHint("close it; if the text has a # or a colon, put the whole step in quotes too, or YAML cuts it there")
			}
		} else {
			end := strings.IndexFunc(rest+" ", unicode.IsSpace)
			next.Text, text = rest[:end], rest[end:]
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

// Word is the token as the grammar compares it. Quoted text is never a word of the grammar.
func (t Token) Word() string {
	if t.Quoted {
		return ""
	}
	return strings.ToLower(strings.ReplaceAll(strings.TrimRight(t.Text, ".,:"), "’", "'"))
}

// Is reports whether the token is one of some words, which are joined by |.
func (t Token) Is(choices string) bool {
	word := t.Word()
	for choice := range strings.SplitSeq(choices, "|") {
		if word == choice {
			return word != ""
		}
	}
	return false
}

// Without drops the first token if it is one of some words and more follows.
func (p Phrase) Without(choices string) (Phrase, bool) {
	if len(p) > 1 && p[0].Is(choices) {
		return p[1:], true
	}
	return p, false
}

// IsQuoted reports whether the phrase is a single quotation.
func (p Phrase) IsQuoted() bool { return len(p) == 1 && p[0].Quoted }

// Value is one quotation, or words without any.
func (p Phrase) Value() (string, bool) {
	if len(p) == 0 || len(p) > 1 && slices.ContainsFunc(p, func(each Token) bool { return each.Quoted }) {
		return "", false
	}
	var text strings.Builder
	text.WriteString(p[0].Text)
	for _, each := range p[1:] {
		text.WriteString(each.gap + each.Text)
	}
	return text.String(), true
}

// Name is a value that is not blank, without the full stop of its sentence.
func (p Phrase) Name() (string, bool) {
	text, ok := p.Value()
	if !p.IsQuoted() {
		text = strings.TrimSuffix(text, ".")
	}
	return text, ok && strings.TrimSpace(strings.ReplaceAll(text, "\u200b", "")) != ""
}
