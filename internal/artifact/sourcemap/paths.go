package sourcemap

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	// Besides installed packages, these are the names that bundlers give to code of their own.
	libraryPath = pattern(`node_modules|/vendor/|/\.\w+/deps/|/bower_components/|` +
		`^[a-z]+://[^/]*/+(@[^f]|\[[^p]|webpack/|%5B[^p])|^/@[^f]|\x00`)
	// A bundler's address has a scheme and a project's name in front of the path, and perhaps a layer in brackets.
	bundlerPrefix = pattern(`^[a-z-]+://[^/]*/+(\[project\]/|\([a-z-]+\)/)?`)
)

// IsLibrary reports whether an address or a path is that of other people's code.
func IsLibrary(address string) bool { return libraryPath().MatchString(address) }

// IsReplayed reports whether a script only stands in for a server's function, so that the server's stack can be shown
// in the browser. Its map leads to code that never ran there.
func IsReplayed(address string) bool {
	return strings.HasPrefix(address, "about://") || strings.HasPrefix(address, "rsc://")
}

// projectPath takes the root of the site for that of the project.
func projectPath(base, root, name string) string {
	if root != "" && !strings.Contains(name, "://") && !path.IsAbs(name) {
		name = strings.TrimSuffix(root, "/") + "/" + name
	}
	name, _, _ = strings.Cut(name, "?")
	switch scheme, _, hasScheme := strings.Cut(name, "://"); {
	case hasScheme && (scheme == "file" || scheme == "http" || scheme == "https"):
		return PathOf(name)
	case hasScheme:
		return path.Clean(bundlerPrefix().ReplaceAllString(name, ""))
	case path.IsAbs(name) || filepath.IsAbs(name):
		return name
	default:
		return path.Join(path.Dir(PathOf(base)), name)
	}
}

// PathOf is the file that an address stands for: absolute if it names one on a disk, or else from the site's root.
func PathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	} else if onDisk, outside := strings.CutPrefix(parsed.Path, "/@fs"); outside || parsed.Scheme == "file" {
		return onDisk
	}
	return strings.TrimPrefix(parsed.Path, "/")
}

// Display spells a path from the caller's folder if it lies there, and else from the project's root.
func Display(file, folder string) string {
	if inner, err := filepath.Rel(folder, file); err == nil && filepath.IsAbs(file) && filepath.IsLocal(inner) {
		return filepath.ToSlash(inner)
	}
	for file = path.Clean(file); strings.HasPrefix(file, "../"); {
		file = file[len("../"):]
	}
	return file
}
