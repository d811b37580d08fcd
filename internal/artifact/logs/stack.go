package logs

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/artifact/sourcemap"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/engine"
)

// Locator finds the origins of the calls of a stack that was taken at some time.
type Locator func(stack []engine.CallSite, when time.Time) []engine.CallSite

// HashOf tells stacks apart.
func HashOf(stack []engine.CallSite) uint64 {
	hash := fnv.New64a()
	for _, call := range stack {
		_, _ = fmt.Fprintln(hash, call.URL, call.Line, call.Column, call.Original) // A hash takes anything.
	}
	return hash.Sum64()
}

// Placed returns a stack as it may be shown, with its origins.
func (v View) Placed(stack []engine.CallSite, when time.Time) []engine.CallSite {
	const longestName = 80
	if stack = slices.Clone(stack); v.Locate != nil && len(stack) > 0 {
		stack = v.Locate(stack, when)
	}
	for i := range stack {
		call := &stack[i]
		call.URL, call.Function = MaskURL(call.URL), display.Shorten(call.Function, longestName)
		if call.Original.File != "" {
			call.Original.File = display.Shorten(sourcemap.Display(call.Original.File, v.Folder), longestPlace)
		}
	}
	return stack
}

func isOwn(call engine.CallSite) bool { return !call.Library }

// Blame picks the app's own innermost call, or else the innermost one. The stack must not be empty.
func Blame(stack []engine.CallSite) engine.CallSite {
	return stack[max(slices.IndexFunc(stack, isOwn), 0)]
}

// trim shortens a stack, at the cost of the libraries' calls first.
func trim(stack []engine.CallSite, most int) []engine.CallSite {
	for at := len(stack) - 1; at >= 0 && len(stack) > most; at-- {
		if stack[at].Library {
			stack = slices.Delete(stack, at, at+1)
		}
	}
	return stack[:min(len(stack), most)]
}

// stackLines folds each run of libraries' calls to one line, unless the app has no call of its own to show.
func (v View) stackLines(stack []engine.CallSite) (lines []string) {
	for i, call := range stack {
		if !call.Library || i == 0 && !slices.ContainsFunc(stack, isOwn) {
			lines = append(lines, "at "+v.Call(call))
		} else if folded := "… in libraries"; len(lines) == 0 || lines[len(lines)-1] != folded {
			lines = append(lines, folded)
		}
	}
	return lines
}

// Call formats a function and its source location.
func (v View) Call(call engine.CallSite) string {
	name := ""
	if call.Function != "" {
		name = display.Quote(display.Shorten(call.Function, 80))
	}
	return strings.TrimSpace(name + " " + v.Place(call))
}

// Place formats a call's file, line and column.
func (v View) Place(call engine.CallSite) string {
	file, line, column := display.Address(call.Original.File), call.Original.Line, call.Original.Column
	if file == "" {
		file, line, column = v.Address(call.URL), call.Line, call.Column
	}
	if line > 0 {
		file += fmt.Sprint(":", line)
	}
	if line > 0 && column > 0 {
		file += fmt.Sprint(":", column)
	}
	if call.Compiled {
		file += " (compiled code)"
	}
	return file
}

// Line is Place without the column, which only compiled code needs.
func (v View) Line(call engine.CallSite) string {
	if call.Original.Column = 0; !call.Compiled {
		call.Column = 0
	}
	return v.Place(call)
}
