package engine

import (
	"net/url"
	"strings"
)

// Origin gives the scheme, host and port of an HTTP address as a browser spells them, and "" for any other address.
func Origin(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	// Only the host is parsed: Go is stricter about paths than any browser.
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end]
	}
	parsed, err := url.Parse(scheme + "://" + rest)
	if err != nil || parsed.Hostname() == "" {
		return ""
	}
	usualPort, isHTTP := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	if !isHTTP {
		return ""
	}
	return parsed.Scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), usualPort)
}
