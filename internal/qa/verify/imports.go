package verify

import (
	"path"
	"slices"
	"strings"

	"github.com/reins/reins/internal/artifact/sourcemap"
)

// This file tells a file that is meant for a browser, and that none has loaded, from one that is not meant for any.

const mostScanned = 50_000

var (
	importSpecifier = pattern(`(?:\b(import|export)\s+type\b[^'"]*|\bfrom|\bimport|\brequire|\bnew URL|Worker|\.glob)` +
		"\\s*\\(?\\s*['\"`]([^'\"`\\n]+)")
	scriptAddress = pattern(`(?i)<script\b[^>]*?([\w./@~-]+\.[cm]?[jt]sx?)\b`)
	onServer      = pattern(`^\s*['"]use server['"]`)
	onClient      = pattern(`^\s*['"]use client['"]`)
	// interactive is markup with a handler, or a component with state.
	interactive = pattern(`\son[A-Z]\w+=\{|\buse(State|Effect)\b`)
	// usesPage is code that needs a page, and usesNode code that cannot run in one.
	usesPage    = pattern(`(^|[^.\w'"/-])(document|window)\.\w`)
	usesNode    = pattern(`\A#!|['"](node:\w|(fs|path|os|child_process)['"])`)
	placeholder = pattern(`\$\{[^}]*\}`)
)

// graph has, for each file of code that is no test, the files that it imports.
type graph struct {
	imports map[string][]string
	// inBrowser has the files that are meant for a browser, and clientOnly those that a server runs only to prerender.
	inBrowser, clientOnly map[string]bool
}

func (c *Change) scan(wasLoaded func(file string) bool) graph {
	g := graph{map[string][]string{}, map[string]bool{}, map[string]bool{}}
	byStem, stays := map[string][]string{}, map[string]bool{}
	var code, reached []string
	for name, paths := range c.byName {
		if isCode(name) {
			code, byStem[stem(name)] = append(code, paths...), append(byStem[stem(name)], paths...)
		}
	}
	slices.Sort(code)
	for _, file := range code[:min(len(code), mostScanned)] {
		if testPath().MatchString(file) {
			continue
		}
		text := sourcemap.WithoutComments(c.read(file))
		for _, found := range importSpecifier().FindAllStringSubmatch(text, -1) {
			if found[1] == "" && !isMarkup(file) {
				g.imports[file] = append(g.imports[file], targets(file, found[2], byStem, code)...)
			}
		}
		for _, found := range scriptAddress().FindAllStringSubmatch(text, -1) {
			if isMarkup(file) {
				reached = append(reached, targets(file, "/"+strings.TrimLeft(found[1], "./"), byStem, code)...)
			}
		}
		stays[file], g.clientOnly[file] = onServer().MatchString(text), onClient().MatchString(text)
		if wasLoaded(file) || g.clientOnly[file] || isComponent(file) ||
			hasExtension(file, ".jsx .tsx") && interactive().MatchString(text) ||
			isScript(file) && usesPage().MatchString(text) && !usesNode().MatchString(text) {
			reached = append(reached, file)
		}
	}
	for ; len(reached) > 0; reached = reached[1:] {
		if file := reached[0]; !g.inBrowser[file] && !stays[file] {
			g.inBrowser[file], reached = true, append(reached, g.imports[file]...)
		}
	}
	return g
}

func stem(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// targets resolves what a file imports. An alias or an address may stand for any folder, and a bare name is a package.
func targets(from, specifier string, byStem map[string][]string, all []string) (found []string) {
	specifier, _, _ = strings.Cut(placeholder().ReplaceAllString(specifier, "*"), "?")
	isRelative := strings.HasPrefix(specifier, ".")
	_, wanted, hasFolder := strings.Cut(specifier, "/")
	if isRelative {
		wanted = path.Join(path.Dir(from), specifier)
	} else if !hasFolder || !strings.ContainsAny(specifier[:1], "/~#$") && !strings.HasPrefix(specifier, "@/") &&
		!strings.HasPrefix(specifier, "src/") {
		return nil
	}
	if strings.Contains(wanted, "*") {
		return slices.DeleteFunc(slices.Clone(all), func(file string) bool {
			matches, _ := path.Match(wanted, file)
			return !matches
		})
	}
	if isCode(wanted) {
		wanted = stem(wanted)
	}
	for _, name := range []string{wanted, wanted + "/index"} {
		for _, file := range byStem[path.Base(name)] {
			if own := stem(file); (isScript(file) || isComponent(file)) && (own == name ||
				!isRelative && (strings.HasSuffix(own, "/"+name) || strings.HasSuffix(name, "/"+own))) {
				found = append(found, file)
			}
		}
	}
	return found
}

// usedElsewhere returns a file that no browser loads and that imports this one, directly or not.
func (g graph) usedElsewhere(file string) string {
	seen := map[string]bool{file: true}
	for next := []string{file}; len(next) > 0; next = next[1:] {
		for importer, imports := range g.imports {
			if seen[importer] || g.clientOnly[next[0]] || !slices.Contains(imports, next[0]) {
				continue
			} else if !g.inBrowser[importer] {
				return importer
			}
			seen[importer], next = true, append(next, importer)
		}
	}
	return ""
}
