package shot

import (
	"fmt"
	"hash/fnv"
	"net/url"
	"path"
	"strings"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
)

// slug names a page's screenshot: localhost:3000/companies/12 is localhost-3000_companies_12.
// Where the name alone could stand for another address too, a hash of the address follows.
func slug(address command.URL) string {
	const longest = 100
	readable, identity := "page", string(address)
	if origin := engine.Origin(identity); origin != "" {
		_, host, _ := strings.Cut(origin, "://")
		identity = origin + pathAndQuery(identity)
		readable = strings.Replace(host, ":", "-", 1) + strings.ReplaceAll(pathAndQuery(identity), "/", "_")
	} else if parsed, err := url.Parse(identity); err == nil && parsed.Scheme == "file" {
		readable = strings.TrimSuffix(path.Base(parsed.Path), ".html")
	}
	words := strings.FieldsFunc(strings.ToLower(readable), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '_' && r != '.'
	})
	name := strings.Join(words, "-")
	name = strings.Trim(name[:min(len(name), longest)], "-_.")
	if addressOf(name) == identity && !strings.HasSuffix(name, "-phone") && !strings.HasSuffix(name, "-desktop") {
		return name
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(identity))
	return strings.TrimPrefix(fmt.Sprintf("%s-%08x", name, hash.Sum32()), "-")
}

// pathAndQuery is an HTTP address's path, query and fragment, and empty for the root.
func pathAndQuery(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	if at := strings.IndexAny(rest, "/?#"); at >= 0 && rest[at:] != "/" {
		return rest[at:]
	}
	return ""
}

// addressOf is the one address that a name without a hash stands for.
func addressOf(name string) string {
	host, route, hasRoute := strings.Cut(name, "_")
	if at := strings.LastIndexByte(host, '-'); at >= 0 && strings.Trim(host[at+1:], "0123456789") == "" {
		host = host[:at] + ":" + host[at+1:]
	}
	// The slash keeps it from being taken for a file.
	root, _ := command.ResolveURL(host+"/", "")
	if !hasRoute {
		return strings.TrimSuffix(string(root), "/")
	}
	return string(root) + strings.ReplaceAll(route, "_", "/")
}
