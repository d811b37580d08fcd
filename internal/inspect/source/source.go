// Package source leads from the page to the project's files: what rendered an element, which rule styles it,
// what an action ran, and whether the page runs what is on disk.
package source

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/artifact/sourcemap"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
)

// finder serves one command.
type finder struct {
	page    *page.Page
	sources *page.Sources
	view    logs.View
	project *project
	sheets  map[*engine.Sheet]*sourcemap.File
}

func newFinder(p *page.Page) *finder {
	return &finder{page: p, sources: p.Sources(), view: p.View(), project: &project{page: p}}
}

// Place is a line of a file, as a reply shows it.
type Place struct {
	// File is a path in the project or, where no source map leads there, an address as the browser has it.
	File string `json:"file"`
	// Line is 0 if it is not known. Only compiled code has a Column.
	Line     int  `json:"line,omitempty"`
	Column   int  `json:"column,omitempty"`
	Compiled bool `json:"compiled,omitempty"`
	// Probable is true if the line is only the best match for the markup or the declaration.
	Probable bool `json:"probable,omitempty"`
}

func (p Place) String() string {
	text := logs.View{}.Place(engine.CallSite{
		Original: engine.Place{File: p.File, Line: p.Line, Column: p.Column}, Compiled: p.Compiled,
	})
	if p.Probable {
		text += " (probably)"
	}
	return text
}

func (f *finder) placeOf(site engine.CallSite) *Place {
	if site.Original.File != "" {
		return f.inProject(site.Original.File, site.Original.Line)
	}
	place := &Place{File: f.view.Address(logs.MaskURL(f.page.Credentials().Hide(site.URL))), Line: site.Line}
	if place.Compiled = site.Compiled; site.Compiled {
		place.Column = site.Column
	}
	return place
}

func (f *finder) inProject(file string, line int) *Place {
	const longest = 300
	return &Place{File: display.Shorten(sourcemap.Display(file, f.view.Folder), longest), Line: line}
}

// ownCall places the app's own innermost call, and gives nil if the stack has none.
func (f *finder) ownCall(ctx context.Context, stack []engine.CallSite, when time.Time) *Place {
	for _, site := range stack {
		if site, _ = f.sources.Origin(ctx, site, when); !site.Library {
			return f.placeOf(site)
		}
	}
	return nil
}

// word prints a name from the page bare if it is an identifier, and quoted otherwise.
func word(name string) string {
	name = display.Shorten(name, 80)
	isOdd := func(r rune) bool { return !display.IsAlphanumeric(r) && !strings.ContainsRune("_$-.:", r) }
	if strings.ContainsFunc(name, isOdd) {
		return display.Quote(name)
	}
	return name
}

// words joins those that are not empty.
func words(list ...string) string {
	return strings.Join(slices.DeleteFunc(list, func(each string) bool { return each == "" }), " ")
}

// fitting counts how many of some entries fit a budget, as JSON too. 0 is no limit.
func fitting[E fmt.Stringer](entries []E, budget int) int {
	const asJSON = 90
	for i, each := range entries {
		if budget == 0 {
			break
		} else if budget -= len(each.String()) + asJSON; budget <= 0 {
			return max(i, 1)
		}
	}
	return len(entries)
}
