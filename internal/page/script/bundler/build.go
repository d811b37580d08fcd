package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// partEntries are the modules that a document gets only when one of their methods is first called.
// All that an entry exports is a method. A module that two parts import, and the core does not,
// runs once for each, so it cannot keep state for both.
var partEntries = strings.Fields(`audit/audit.js audit/axe.js audit/layout.js audit/metrics.js input/choose.js
	audit/source.js input/drag.js input/login.js input/options.js input/press.js input/ranges.js input/scroll.js
	input/selection.js input/stored.js input/touch.js
	reading/article.js reading/extract.js screenshot/elementmap.js
	screenshot/freeze.js screenshot/highlight.js screenshot/under.js
	screenshot/copy.js targets/fallbacks.js targets/fingerprint.js targets/listen.js targets/narrow.js
	tree/facts.js tree/find.js tree/read.js`)

// aliased are the DOM members that the bundle reaches under an alias, for the reason given in aliases.js.
// Every property of such a name is renamed, so none may be a field that goes to or comes from Go.
var aliased = strings.Fields(`addEventListener animate ariaBusy ariaExpanded ariaHidden ariaInvalid ariaPressed
	ariaValueNow assignedSlot blur checkVisibility childElementCount childNodes classList className clientHeight
	clientWidth cloneNode closest compareDocumentPosition computedStyleMap contains dispatchEvent editContext
	firstChild firstElementChild focus getAnimations getAttribute getAttributeNames getBoundingClientRect
	getClientRects getElementsByTagName getRootNode hasAttribute innerHTML innerText isConnected isContentEditable
	lastChild lastElementChild localName matches nextElementSibling nextSibling nodeType offsetHeight offsetParent
	outerHTML parentElement parentNode previousElementSibling previousSibling querySelector querySelectorAll
	removeAttribute scrollBy scrollHeight scrollIntoView scrollLeft scrollTo scrollTop scrollWidth setAttribute
	shadowRoot tabIndex textContent`)

// build returns the files of the bundle, by their paths within it.
func build(folder string) (map[string]string, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	b := &bundler{folder: folder}
	hook, _ := b.bundle("import './hook/main.js';", api.BuildOptions{})
	_, core := b.bundle("import './main.js';", withAliases())
	var imports, shared []string
	for _, module := range core {
		names := b.exportsOf(module)
		imports, shared = append(imports, importOf(names, module)), append(shared, names...)
	}
	entry := fmt.Sprintf("import './main.js';%s reins.shared = () => ({%s});", strings.Join(imports, ""), list(shared))
	main, _ := b.bundle(entry, withAliases())

	bundle := map[string]string{"hook.js": hook, "main.js": main}
	for _, module := range partEntries {
		methods, options := b.exportsOf(module), withAliases()
		options.Plugins = []api.Plugin{b.fromCore(core)}
		part, _ := b.bundle(importOf(methods, module)+"Object.assign(reins.methods, {"+list(methods)+"});", options)
		// Two calls may both find a method missing, and the second load must not reset the part's state.
		bundle["parts/"+path.Base(module)] = "if (!reins.methods." + methods[0] + ") " + part
		for _, method := range methods {
			bundle["parts.txt"] += method + " " + path.Base(module) + "\n"
		}
	}
	return bundle, b.err
}

func list(names []string) string { return strings.Join(names, ", ") }

func importOf(names []string, module string) string {
	return fmt.Sprintf("import {%s} from './%s';", list(names), module)
}

func withAliases() api.BuildOptions {
	aliases := map[string]any{}
	for _, name := range aliased {
		aliases[name] = "$$" + name
	}
	encoded, _ := json.Marshal(aliases) // It holds only strings.
	return api.BuildOptions{
		MangleProps: "^(" + strings.Join(aliased, "|") + ")$",
		MangleCache: aliases,
		Define:      map[string]string{"DOM_ALIASES": string(encoded)},
	}
}

// bundler gathers its errors, so that one run reports them all.
type bundler struct {
	folder string
	err    error
}

// bundle returns one script for an entry's source, and the modules that went into it.
func (b *bundler) bundle(entry string, options api.BuildOptions) (text string, modules []string) {
	options.Stdin, options.AbsWorkingDir = &api.StdinOptions{Contents: entry, ResolveDir: b.folder}, b.folder
	options.Bundle, options.Metafile, options.Format = true, true, api.FormatESModule
	options.MinifyWhitespace, options.MinifyIdentifiers, options.MinifySyntax = true, true, true
	result := api.Build(options)
	if problems := slices.Concat(result.Errors, result.Warnings); len(problems) > 0 {
		b.err = errors.Join(b.err, errors.New(strings.Join(api.FormatMessages(problems, api.FormatMessagesOptions{}), "")))
		return "", nil
	}
	var meta struct{ Inputs map[string]any }
	b.err = errors.Join(b.err, json.Unmarshal([]byte(result.Metafile), &meta))
	modules = slices.DeleteFunc(slices.Sorted(maps.Keys(meta.Inputs)), func(input string) bool { return input[0] == '<' })
	return "(() => {'use strict';" + strings.TrimSpace(string(result.OutputFiles[0].Contents)) + "})();\n", modules
}

var exported = regexp.MustCompile(`(?m)^export (?:async )?(function|const|class|let) (\w+)`)

func (b *bundler) exportsOf(module string) (names []string) {
	source, err := os.ReadFile(filepath.Join(b.folder, module))
	b.err = errors.Join(b.err, err)
	for _, match := range exported.FindAllStringSubmatch(string(source), -1) {
		if names = append(names, match[2]); match[1] == "let" {
			b.err = errors.Join(b.err, fmt.Errorf("%s exports the variable %s, which a part would copy", module, match[2]))
		}
	}
	return names
}

// fromCore has a part take the core's modules from the running core, whose state it must share.
func (b *bundler) fromCore(core []string) api.Plugin {
	stubs := map[string]*string{}
	for _, module := range core {
		stubs[filepath.Join(b.folder, module)] = new("export const {" + list(b.exportsOf(module)) + "} = reins.shared();")
	}
	return api.Plugin{Name: "core", Setup: func(build api.PluginBuild) {
		build.OnLoad(
			api.OnLoadOptions{Filter: `\.js$`, Namespace: "file"},
			func(args api.OnLoadArgs) (api.OnLoadResult, error) {
				return api.OnLoadResult{Contents: stubs[args.Path]}, nil
			},
		)
	}}
}
