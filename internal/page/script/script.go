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
var Hook = sync.OnceValue(func() string { return join("hook.js").text.String() })

// core is what every frame of every page has to parse. The first two are used while the others are being defined.
var core = sync.OnceValue(func() *bundle { return join("memo.js", "words.js", "main.js") })

// Main is the script for the isolated world, without the parts.
var Main = sync.OnceValue(func() string {
	return "(() => {'use strict';\n" + core().text.String() + "reins.shared = () => ({" + core().allExports() + "});})();"
})

// bundle is modules in one scope.
type bundle struct {
	text strings.Builder
	// modules are those in the text.
	modules []string
	// exports has an entry for each module that is, or need not be, in the text.
	exports map[string][]string
}

func join(names ...string) *bundle {
	joined := &bundle{exports: map[string][]string{}}
	for _, name := range names {
		joined.include(name)
	}
	return joined
}

func (b *bundle) allExports() string {
	var names []string
	for _, module := range b.modules {
		names = append(names, b.exports[module]...)
	}
	return strings.Join(names, ",")
}

// include writes a module after those that it imports, without comments and indentation.
func (b *bundle) include(name string) {
	if _, seen := b.exports[name]; seen {
		return
	}
	b.exports[name], b.modules = nil, append(b.modules, name)
	inComment := false
	for line := range strings.Lines(sourceOf(name)) {
		line = strings.TrimSpace(line)
		switch {
		case inComment || strings.HasPrefix(line, "/**") && (strings.HasSuffix(line, "*/") || !strings.Contains(line, "*/")):
			inComment = !strings.HasSuffix(line, "*/")
		case line == "" || strings.HasPrefix(line, "//"):
		case strings.HasPrefix(line, "import "):
			_, quoted, _ := strings.Cut(line, " from '")
			b.include(path.Base(strings.TrimSuffix(quoted, "';")))
		default:
			declaration, exported := strings.CutPrefix(line, "export ")
			if exported {
				b.exports[name] = append(b.exports[name], declaredName(declaration))
			}
			b.text.WriteString(declaration)
			b.text.WriteByte('\n')
		}
	}
}

func sourceOf(name string) string {
	source, err := sources.ReadFile(name)
	if err != nil {
		panic(err) // The files are embedded, so this is a wrong import, which every test shows.
	}
	return string(source)
}

func declaredName(declaration string) string {
	_, rest, _ := strings.Cut(strings.TrimPrefix(declaration, "async "), " ")
	return rest[:strings.IndexAny(rest, " (")]
}
