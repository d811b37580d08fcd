package engine

import (
	"strconv"
	"strings"
)

// ParseStack reads an Error's stack, whose lines are "at NAME (URL:LINE:COLUMN)" or "at URL:LINE:COLUMN".
// It leaves out code that has no URL, which hides the hook's wrappers.
func ParseStack(stack string) (sites []CallSite) {
	for _, line := range strings.Split(stack, "\n    at ")[1:] {
		var site CallSite
		place := strings.TrimPrefix(line, "async ")
		if name, rest, named := strings.Cut(place, " ("); named {
			site.Function, place = name, strings.TrimSuffix(rest, ")")
		}
		place, site.Column = cutNumber(place)
		site.URL, site.Line = cutNumber(place)
		if site.Line > 0 && !strings.Contains(site.URL, "<anonymous>") {
			sites = append(sites, site)
		}
	}
	return sites
}

func cutNumber(text string) (before string, number int) {
	colon := strings.LastIndexByte(text, ':')
	number, _ = strconv.Atoi(text[colon+1:])
	return text[:max(colon, 0)], number
}
