package config

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/base/fault"
)

// absolutePaths resolves a Path or Paths against a folder, or the current one if that is empty.
func (s Setting) absolutePaths(text, folder string) (string, error) {
	var paths []string
	folder, _ = filepath.Abs(folder) // Without a current folder no command starts.
	for line := range strings.Lines(text) {
		parts := []string{strings.TrimSpace(line)}
		// A comma may be part of a name.
		if _, err := os.Stat(ResolvePath(parts[0], folder)); err != nil && s.Kind == Paths {
			parts = strings.Split(line, ",")
		}
		for _, part := range parts {
			if part = strings.TrimSpace(part); part != "" {
				paths = append(paths, filepath.Clean(ResolvePath(part, folder)))
			}
		}
	}
	if s.Kind == Path && len(paths) > 1 {
		return "", fault.New(fault.Usage, "a path cannot have a line end").WithHint("name one %s", s.Value)
	}
	return strings.Join(paths, "\n"), nil
}

// ResolvePath makes a path absolute. A separator at its end, which asks for a folder, is kept.
func ResolvePath(path, folder string) string {
	resolved := filepath.Clean(path)
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		resolved = filepath.Join(home, path[2:])
	} else if !filepath.IsAbs(path) {
		resolved = filepath.Join(folder, path)
	}
	if path != "" && os.IsPathSeparator(path[len(path)-1]) && len(resolved) > 1 {
		resolved += string(filepath.Separator)
	}
	return resolved
}

// Paths returns a setting of that kind.
func (v Values) Paths(name string) []string {
	return strings.FieldsFunc(v.Text(name), func(r rune) bool { return r == '\n' })
}
