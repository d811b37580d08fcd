package signin

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
)

// No message in this file quotes its input, any part of which may be a secret.

const (
	mostHeaders     = 100
	mostHeaderBytes = 64 << 10
	mostCookies     = 150
	// longestCookie is Chrome's limit on a name and its value.
	longestCookie = 4096
)

// Headers are extra request headers.
type Headers map[string]string

func isControl(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }

func isToken(name string) bool {
	return name != "" &&
		!strings.ContainsFunc(name,
			func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) })
}

// Validate refuses what could not be sent, or would become more than one header.
func (h Headers) Validate() error {
	// The network stack writes these itself, and fails a request that brings its own.
	reserved := []string{
		"host", "connection", "content-length", "transfer-encoding", "keep-alive", "te", "trailer", "upgrade", "cookie2",
		"set-cookie",
	}
	size := 0
	for name, value := range h {
		size += len(name) + len(value)
		switch lower := strings.ToLower(name); {
		case !isToken(name):
			return fault.New(fault.Usage, "a header's name is empty, or has a space or a sign that HTTP forbids")
		case lower == "cookie":
			return fault.New(fault.Usage, "the browser writes the Cookie header itself").
				WithHint("use `cookies set`, or REINS_COOKIE")
		case slices.Contains(reserved, lower) || strings.HasPrefix(lower, "proxy-"):
			return fault.New(fault.Usage, "the browser does not let %.40s be set", name).WithHint("leave that header out")
		case strings.ContainsFunc(value, isControl):
			return fault.New(fault.Usage, "a header's value has a line end or another control character")
		}
	}
	if len(h) > mostHeaders || size > mostHeaderBytes {
		return fault.New(fault.TooLarge, "there may be at most %d headers, of %d bytes together", mostHeaders,
			mostHeaderBytes).
			WithHint("leave out those that the site does not need")
	}
	return nil
}

// For is the change that makes these the headers of an origin. Its cookies stay.
func (h Headers) For(origin string) page.Change {
	return func(e *engine.Emulation) {
		headers := Headers{}
		maps.Copy(headers, h)
		if cookies := e.Headers[origin][engine.CookieHeader]; cookies != "" {
			headers[engine.CookieHeader] = cookies
		}
		headers.replace(e, origin)
	}
}

func (h Headers) replace(e *engine.Emulation, origin string) {
	if e.Headers == nil {
		e.Headers = map[string]map[string]string{}
	}
	if e.Headers[origin] = h; len(h) == 0 {
		delete(e.Headers, origin)
	}
}

// HeaderLines is REINS_HEADER: a name, a colon and a value on each line.
type HeaderLines string

// Validate names the line that is wrong.
func (l HeaderLines) Validate() error {
	_, err := l.parse()
	return err
}

func (l HeaderLines) parse() (Headers, error) {
	headers, number := Headers{}, 0
	for line := range strings.Lines(string(l)) {
		if number++; strings.TrimSpace(line) == "" {
			continue
		}
		name, value, found := strings.Cut(line, ":")
		name, value = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value)
		if earlier, repeated := headers[name]; repeated {
			value = earlier + ", " + value
		}
		headers[name] = value
		err := headers.Validate()
		if !found {
			err = fault.New(fault.Usage, "it has no colon")
		}
		if err != nil {
			failure := fault.From(err).Prefixed(fmt.Sprintf("REINS_HEADER, line %d: ", number))
			if failure.Hint == "" {
				failure.Hint = "write one header on each line, as in Authorization: Bearer TOKEN"
			}
			return nil, failure
		}
	}
	return headers, nil
}

// CookieLine is REINS_COOKIE: the value of a Cookie header.
type CookieLine string

// Validate names the pair that is wrong.
func (l CookieLine) Validate() error {
	_, err := l.parse()
	return err
}

func (l CookieLine) parse() (cookies []engine.Cookie, err error) {
	text := strings.TrimSpace(string(l))
	// DevTools copies the header with its name.
	if name, rest, _ := strings.Cut(text, ":"); strings.EqualFold(name, "cookie") {
		text = rest
	}
	for pair := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' || r == '\n' }) {
		name, value, found := strings.Cut(pair, "=")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		failure := fault.New(fault.Usage, "it is not name=value")
		switch {
		case name == "" && !found:
			continue
		case len(name)+len(value) > longestCookie || len(cookies) == mostCookies:
			failure = fault.New(fault.TooLarge, "there may be at most %d cookies, of %d bytes each", mostCookies, longestCookie).
				WithHint("keep only the cookies of the sign-in")
		case found && name != "" && !strings.ContainsFunc(name+value, isControl):
			cookies = append(cookies, engine.Cookie{Name: name, Value: value, Path: "/", Expires: -1})
			continue
		}
		return nil, failure.Prefixed(fmt.Sprintf("REINS_COOKIE, cookie %d: ", len(cookies)+1)).
			WithHint("write it as a=1; b=2, without attributes such as HttpOnly")
	}
	return cookies, nil
}

// RefusedCookies is the failure for cookies that the browser did not take, or nil if there are none.
func RefusedCookies(refused []engine.Cookie) error {
	const mostNamed = 5
	if len(refused) == 0 {
		return nil
	}
	var names []string
	for _, cookie := range refused[:min(len(refused), mostNamed)] {
		names = append(names, display.QuoteBriefly(cookie.Name)+" for "+display.QuoteBriefly(cookie.Domain))
	}
	if len(refused) > mostNamed {
		names = append(names, fmt.Sprint("and ", len(refused)-mostNamed, " more"))
	}
	return fault.New(fault.Rejected, "the browser did not take the cookie %s", strings.Join(names, ", ")).
		WithHint(
			"SameSite=None needs secure; __Host- needs the path / and no dot before the domain; a cookie has at most %d "+
				"bytes and no semicolon",
			longestCookie,
		)
}
