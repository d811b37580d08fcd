package policy

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Folders is where commands may read and write. What may be written may be read.
type Folders struct {
	// Source names the list in a refusal.
	Source string   `json:"source"`
	Read   []string `json:"read"`
	Write  []string `json:"write"`
}

// Refuse says why a path must not be used, or nothing.
func (f Folders) Refuse(path string, write bool) string {
	allowed, verb := slices.Concat(f.Read, f.Write), "read"
	if write {
		allowed, verb = f.Write, "write"
	}
	actual := Resolve(path)
	switch {
	case slices.ContainsFunc(allowed, func(folder string) bool { return Holds(Resolve(folder), actual) }):
		return ""
	case len(allowed) == 0:
		return fmt.Sprintf("%s lets commands %s no files", f.Source, verb)
	default:
		return fmt.Sprintf("%s lets commands %s only in %s", f.Source, verb, strings.Join(allowed, ", "))
	}
}

// RefusePath says why a command must not read or write a path, or nothing.
func (g *Guards) RefusePath(path string, write bool) string {
	if write && slices.ContainsFunc(g.Protected, func(own string) bool { return Resolve(own) == Resolve(path) }) {
		return "no command may replace the session's policy or audit log"
	}
	if g.Vault != "" && Holds(Resolve(g.Vault), Resolve(path)) {
		return "no command may touch the vault's files"
	}
	for _, folders := range g.Folders {
		if reason := folders.Refuse(path, write); reason != "" {
			return reason
		}
	}
	return ""
}

// Holds reports whether a path is a folder or lies inside it.
func Holds(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// Resolve follows the links in a path that need not exist, so that none leads out of a folder.
// What cannot be followed becomes "", which lies in no folder.
func Resolve(path string) string {
	if !filepath.IsAbs(path) {
		return ""
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent, name := filepath.Split(strings.TrimRight(path, `/\`))
	if _, err := os.Lstat(path); err == nil || name == ".." || parent == "" {
		return ""
	}
	if parent = Resolve(parent); parent == "" {
		return ""
	}
	return filepath.Join(parent, name)
}

// FileOf gives the path of a file: address. One that cannot be read has the path "".
func FileOf(address string) (path string, isFile bool) {
	// A browser drops these wherever they stand.
	address = strings.NewReplacer("\t", "", "\n", "", "\r", "", `\`, "/").Replace(address)
	for strings.HasPrefix(strings.ToLower(address), "view-source:") {
		address = strings.TrimLeftFunc(address[len("view-source:"):], func(r rune) bool { return r <= ' ' })
	}
	if !strings.HasPrefix(strings.ToLower(address), "file:") {
		return "", false
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host != "" && parsed.Host != "localhost" {
		return "", true
	}
	if len(parsed.Path) > 2 && filepath.VolumeName(parsed.Path[1:]) != "" {
		return filepath.Clean(parsed.Path[1:]), true
	}
	return filepath.Clean(parsed.Path), true
}
