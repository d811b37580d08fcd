package catalog

import (
	"fmt"
	"strings"

	"github.com/reins/reins/internal/base/display"
)

// fitting returns the first items whose lines fit a budget, with room for a note on the rest. 0 is no limit.
func fitting[T any](items []T, budget int, line func(T) string) []T {
	const noteBytes = 100
	used := noteBytes
	for i, item := range items {
		if used += len(line(item)) + 1; budget > 0 && used > budget {
			return items[:i:i]
		}
	}
	return items
}

// longestListed is how much of a name or a value a list shows.
const longestListed = 120

func pair(name, value string, whole bool) string {
	if !whole {
		name, value = display.Shorten(name, longestListed), display.Shorten(value, longestListed)
	}
	return display.Quote(name) + "=" + display.Quote(value)
}

func listing[T any](items []T, line func(T) string, omitted int, none, rest string) string {
	var lines []string
	for _, item := range items {
		lines = append(lines, line(item))
	}
	if omitted > 0 {
		lines = append(lines, fmt.Sprintf("… %d more; %s", omitted, rest))
	}
	if len(lines) == 0 {
		return none
	}
	return strings.Join(lines, "\n")
}
