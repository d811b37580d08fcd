// Package script holds the JavaScript that runs in pages.
//
// The files are ES modules, so that the type checker and the linter see their imports.
// There is no build step: they are joined into one scope here, which needs each import on
// one line and each top-level name to be unique.
package script

import (
	"embed"
	"path"
	"strings"
	"sync"
)

//go:embed *.js
var sources embed.FS

// Hook is the script for the page's own world.
var Hook = sync.OnceValue(func() string {
	var out strings.Builder
	include(&out, "hook.js", map[string]bool{})
	return out.String()
})

// Main is the script for the isolated world.
var Main = sync.OnceValue(func() string {
	var out strings.Builder
	out.WriteString("(() => {'use strict';\n")
	// These two are used while the others are being defined.
	seen := map[string]bool{}
	for _, name := range []string{"memo.js", "words.js", "main.js"} {
		include(&out, name, seen)
	}
	out.WriteString("})();")
	return out.String()
})

// include writes a module after those that it imports, without comments and indentation,
// since every frame of every page has to parse the result.
func include(out *strings.Builder, name string, seen map[string]bool) {
	if seen[name] {
		return
	}
	seen[name] = true
	source, err := sources.ReadFile(name)
	if err != nil {
		panic(err) // The files are embedded, so this is a wrong import, which every test shows.
	}
	inComment := false
	for line := range strings.Lines(string(source)) {
		line = strings.TrimSpace(line)
		switch {
		case inComment || strings.HasPrefix(line, "/**") && (strings.HasSuffix(line, "*/") || !strings.Contains(line, "*/")):
			inComment = !strings.HasSuffix(line, "*/")
		case line == "" || strings.HasPrefix(line, "//"):
		case strings.HasPrefix(line, "import "):
			_, quoted, _ := strings.Cut(line, " from '")
			include(out, path.Base(strings.TrimSuffix(quoted, "';")), seen)
		default:
			out.WriteString(strings.TrimPrefix(line, "export "))
			out.WriteByte('\n')
		}
	}
}
