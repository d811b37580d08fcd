package state

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

func isCurl(text string) bool {
	return regexp.MustCompile(`(?i)^(\$ )?curl(\.exe)?\s`).MatchString(text)
}

// fromCurl takes the cookies of one command, for the host that it asks.
func fromCurl(name, text string) (cookies []looseCookie, err error) {
	words, err := shellquote.Split(inPlainQuotes(text))
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s: the cURL command has an unclosed quote", name).
			WithHint("copy it again, whole")
	}
	var address string
	var headers []string
	for i := 1; i < len(words); i++ {
		flag, word := words[i-1], words[i]
		if before, after, found := strings.Cut(word, "="); found && strings.HasPrefix(word, "--") {
			flag, word = before, after
		}
		isValue := slices.Contains([]string{"-e", "--referer", "-x", "--proxy", "-d"}, flag) ||
			strings.HasPrefix(flag, "--data")
		switch {
		case word == "curl" && address != "":
			return nil, fault.New(fault.Invalid, "%s has more than one cURL command", name).WithHint("copy one request, not all")
		case flag == "-b", flag == "--cookie", (flag == "-H" || flag == "--header") &&
			strings.HasPrefix(strings.ToLower(word), "cookie:"):
			headers = append(headers, word)
		case address == "" && !isValue && engine.Origin(word) != "":
			address = word
		}
	}
	if address == "" {
		return nil, fault.New(fault.Invalid, "%s: the cURL command has no http or https address", name).
			WithHint("copy it again, whole")
	}
	for _, header := range headers {
		cookies = append(cookies, fromHeader(header, address)...)
	}
	return cookies, nil
}

// inPlainQuotes rewrites what browsers write beyond POSIX: the carets of cmd, and bash's $'…'.
func inPlainQuotes(text string) string {
	if strings.Contains(text, ` ^"`) || strings.Contains(text, " ^\n") {
		text = regexp.MustCompile(`(?s)\^(.)`).ReplaceAllString(text, "$1")
	}
	return regexp.MustCompile(
		`(?s)\$'(?:[^'\\]|\\.)*'|'[^']*'|"(?:[^"\\]|\\.)*"|\\.`,
	).ReplaceAllStringFunc(
		text,
		func(quoted string) string {
			if quoted[0] != '$' {
				return quoted
			}
			var plain strings.Builder
			for rest := quoted[2 : len(quoted)-1]; rest != ""; {
				letter, _, tail, err := strconv.UnquoteChar(rest, '\'')
				if err != nil {
					letter, tail = rune(rest[0]), rest[1:]
				}
				plain.WriteRune(letter)
				rest = tail
			}
			return shellquote.Join(plain.String())
		},
	)
}

// fromHeader reads a Cookie header, with or without its name.
func fromHeader(header, address string) (cookies []looseCookie) {
	if name, rest, _ := strings.Cut(header, ":"); strings.EqualFold(name, "cookie") {
		header = rest
	}
	for pair := range strings.SplitSeq(header, ";") {
		if name, value, found := strings.Cut(pair, "="); found {
			cookies = append(cookies,
				looseCookie{Name: new(strings.TrimSpace(name)), Value: strings.TrimSpace(value), URL: address})
		}
	}
	return cookies
}
