package main

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

const (
	module = "github.com/reins/reins/"
	// orderPage is read from the current folder, so vet runs at the top of the repository.
	orderPage = "docs/architecture.md"
)

var importOrder = &analysis.Analyzer{
	Name: "importorder",
	Doc:  "check that imports point down the list of packages in " + orderPage,
	Run: func(pass *analysis.Pass) (any, error) {
		page, err := os.ReadFile(orderPage)
		if err == nil {
			readOrder(string(page)).check(pass)
		}
		return nil, err
	},
}

// order names packages from the top down. A package's subfolders share its place.
type order []string

// readOrder takes the names in the first column of the table of packages.
func readOrder(page string) (names order) {
	_, section, _ := strings.Cut(page, "\n## Packages\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for line := range strings.Lines(section) {
		if row, isRow := strings.CutPrefix(line, "| `"); isRow {
			cell, _, _ := strings.Cut(row, "` |")
			names = append(names, strings.Split(cell, "`, `")...)
		}
	}
	return names
}

// place is -1 for a package that is not listed.
func (o order) place(path string) int {
	path = strings.TrimPrefix(strings.TrimPrefix(path, module), "internal/")
	return slices.IndexFunc(o, func(name string) bool { return strings.HasPrefix(path+"/", name+"/") })
}

func (o order) check(pass *analysis.Pass) {
	own := o.place(pass.Pkg.Path())
	for _, file := range pass.Files {
		// A test may use any package.
		if strings.HasSuffix(pass.Fset.File(file.Pos()).Name(), "_test.go") || strings.HasSuffix(pass.Pkg.Path(), ".test") {
			continue
		}
		if own < 0 {
			pass.Reportf(file.Package, "this package has no place in the list of %s", orderPage)
			return
		}
		for _, spec := range file.Imports {
			path := strings.Trim(spec.Path.Value, `"`)
			if other := o.place(path); strings.HasPrefix(path, module) && other >= 0 && other < own {
				pass.Reportf(spec.Pos(), "%s comes before %s in %s, and imports point down that list", o[other], o[own], orderPage)
			}
		}
	}
}
