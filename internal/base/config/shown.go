package config

import (
	"strings"
)

// ShownEndpoint is a browser's address without the user, path and query, any of which may be a token.
// So may the first label of a service's host.
func ShownEndpoint(address string) string {
	if _, rest, hasScheme := strings.Cut(address, "://"); hasScheme {
		address = rest
	}
	host := address[:strings.IndexAny(address+"/", "/?#")]
	host = host[strings.LastIndexByte(host, '@')+1:]
	const longestPlainLabel = 20
	if first := strings.IndexByte(host, '.'); first > longestPlainLabel {
		return "…" + host[first:]
	}
	return host
}

// shown leaves out a proxy's password and a browser's token.
func (s Setting) shown(value string) string {
	if s.Name == "cdp" || s.Name == "webdriver" {
		return ShownEndpoint(value)
	}
	if s.Name == "capabilities" && value != "" {
		return "{…}"
	}
	if at := strings.LastIndexByte(value, '@'); s.Name == "proxy" && at >= 0 {
		return "…" + value[at:]
	}
	return value
}
