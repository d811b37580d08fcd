package suite

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/command"
)

// ResolveURL completes and checks an address. A file's path starts from the folder.
func ResolveURL(typed, folder string) (string, error) {
	address, err := command.ResolveURL(typed, folder)
	if err == nil {
		err = address.Validate()
	}
	return string(address), err
}

// OriginOf returns the scheme and the host, or "" for an address without a host.
func OriginOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		return parsed.Scheme + "://" + parsed.Host
	}
	return ""
}

// Localize makes addresses start from the base, and paths from the suite's folder.
func Localize(step command.Invocation, base, folder string) command.Invocation {
	base = strings.TrimSuffix(base, "/")
	return step.Map(func(name, word string) string {
		switch param := step.Declared().Param(name); {
		case param == nil:
		case param.IsURL() && param.Positional && base != "":
			if rest, ok := strings.CutPrefix(word, base); ok && (rest == "" || rest[0] == '/') {
				return cmp.Or(rest, "/")
			}
		case param.IsPath():
			if relative, err := filepath.Rel(folder, word); err == nil {
				return filepath.ToSlash(relative)
			}
		}
		return word
	})
}
