package verify

import (
	"slices"
	"strings"

	"github.com/reins/reins/internal/artifact/coverage"
)

// judgeRules looks for each rule that the base does not have.
func (v *Verdict) judgeRules(name string, file *File, has *loaded, seen []coverage.SeenRule) {
	identity := func(rule coverage.Rule) string {
		return coverage.Compact(strings.Join(slices.Concat(rule.Within, []string{rule.Selector}, rule.Declarations), ";"))
	}
	known := map[string]bool{}
	for _, rule := range coverage.Rules(styles(file.OldPath, file.old.text)) {
		known[identity(rule)] = true
	}
	for _, rule := range coverage.Rules(styles(file.Path, file.now.text)) {
		if known[identity(rule)] {
			continue
		}
		found := Finding{Kind: NeverApplied, File: name, Line: rule.Own[0].Line}
		applied, isThere := byPlace(rule, has.current)
		if !isThere {
			applied, isThere = byContent(rule, seen)
		}
		switch v.Rules.Changed++; {
		case has.stale:
			continue
		case applied:
			v.Rules.Applied++
			continue
		case !isThere:
			found.Detail = noSuchRule
		case len(rule.Within) > 0:
			found.Detail = "inside " + strings.Join(rule.Within, " ")
		}
		v.add(found)
	}
}

// byPlace finds a rule by the points on its head and its declarations.
func byPlace(rule coverage.Rule, source *coverage.Source) (applied, isThere bool) {
	if source == nil {
		return false, false
	}
	// Where a rule is nested, the head of the one around it is mapped to as well, so declarations count first.
	for _, places := range [][]coverage.Point{rule.Own[1:], rule.Own[:1]} {
		for _, place := range places {
			for _, point := range source.On(place.Line) {
				if point.Column == place.Column && point.State != coverage.Uncalled {
					applied, isThere = applied || point.State == coverage.Ran, true
				}
			}
		}
		if isThere {
			break
		}
	}
	return applied, isThere
}

var selectorWord = pattern(`[\w-]+`)

// byContent finds a rule that no map leads to. A build may add to the names in its selector to scope it, and all the
// rules that it may then be must have applied.
func byContent(rule coverage.Rule, seen []coverage.SeenRule) (applied, isThere bool) {
	digest, words := rule.Digest(), selectorWord().FindAllString(rule.Selector, -1)
	applied = true
	for _, each := range seen {
		switch {
		case each.Digest != digest:
		case coverage.Compact(each.Selector) == coverage.Compact(rule.Selector):
			return each.Applied, true
		case !slices.ContainsFunc(words, func(word string) bool { return !isScoped(word, each.Selector) }):
			applied, isThere = applied && each.Applied, true
		}
	}
	return applied && isThere, isThere
}

// isScoped reports whether a selector has a name, alone or between underscores.
func isScoped(name, selector string) bool {
	return slices.ContainsFunc(selectorWord().FindAllString(selector, -1), func(word string) bool {
		return strings.Contains("_"+word+"_", "_"+name+"_")
	})
}
