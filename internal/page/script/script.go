// Package script holds the JavaScript that runs in pages.
//
// The sources are the ES modules in the folders here. `go generate` bundles them into bundle/, which is
// committed so that `go build` needs no earlier step.
package script

import (
	"embed"
	"strings"
)

//go:generate go run ./bundler

var (
	// Hook is the script for the page's own world.
	//go:embed bundle/hook.js
	Hook string

	// Main is the script for the isolated world, which every frame parses. It lacks the parts.
	//go:embed bundle/main.js
	Main string

	//go:embed bundle/parts
	parts embed.FS

	// partIndex has a line for each method of a part: its name, a space and the part's file.
	//go:embed bundle/parts.txt
	partIndex string
)

// Part is the body of a function that adds a method to Main, along with the rest of its module.
// It is empty for a method that no part has.
func Part(method string) string {
	for line := range strings.Lines(partIndex) {
		if file, found := strings.CutPrefix(line, method+" "); found {
			source, _ := parts.ReadFile("bundle/parts/" + strings.TrimSpace(file)) // The index is made with the files.
			return string(source)
		}
	}
	return ""
}
