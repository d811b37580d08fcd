package config

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/fault"
)

// absolutePaths resolves a Path or Paths against a folder, or the current one if that is empty.
func (s Setting) absolutePaths(text, folder string) (string, error) {
	var paths []string
	for line := range strings.Lines(text) {
		parts := []string{strings.TrimSpace(line)}
		// A comma may be part of a name.
		if _, err := os.Stat(absolute(parts[0], folder)); err != nil && s.Kind == Paths {
			parts = strings.Split(line, ",")
		}
		for _, part := range parts {
			if part = strings.TrimSpace(part); part != "" {
				paths = append(paths, absolute(part, folder))
			}
		}
	}
	if s.Kind == Path && len(paths) > 1 {
		return "", fault.New(fault.Usage, "a path cannot have a line end").WithHint("name one %s", s.Value)
	}
	return strings.Join(paths, "\n"), nil
}

func absolute(path, folder string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[2:])
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	if resolved, err := filepath.Abs(path); err == nil {
		return resolved
	}
	return path
}

// Paths returns a setting of that kind.
func (v Values) Paths(name string) []string {
	return strings.FieldsFunc(v.Text(name), func(r rune) bool { return r == '\n' })
}
