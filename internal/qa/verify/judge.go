package verify

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/reins/reins/internal/artifact/coverage"
	"github.com/reins/reins/internal/artifact/sourcemap"
)

// Judge holds the change against the evidence.
func (c *Change) Judge(evidence *coverage.Evidence) *Verdict {
	v := &Verdict{Base: c.Base, Findings: []Finding{}, Files: []FileLines{}, Unmapped: evidence.Unmapped}
	had := c.resolve(evidence)
	for _, file := range slices.Sorted(maps.Keys(had)) {
		if v.Loaded++; had[file].stale {
			v.add(Finding{Kind: Stale, File: c.shown(file)})
		}
	}
	for _, address := range evidence.Outdated {
		v.add(Finding{Kind: Stale, File: "/" + address, Detail: "the server has another version than the browser ran"})
	}
	v.Overflowed = evidence.Overflowed
	code := sync.OnceValue(func() graph { return c.scan(func(file string) bool { return had[file] != nil }) })
	for _, file := range c.Files {
		has, before := had[file.Path], v.counted()
		if has == nil {
			has = &loaded{}
		}
		if file.IsDeleted || isCode(file.Path) && file.now.text != "" && len(file.hunks) == 0 {
			continue
		}
		switch isMeant := func() bool { return had[file.Path] != nil || isMarkup(file.Path) || code().inBrowser[file.Path] }; {
		case file.now.text == "", isSheet(file.Path):
		case has.current != nil && !has.stale:
			v.judgeLines(c.shown(file.Path), file, has.current)
		case isMeant():
			v.countUnloaded(c.shown(file.Path), file, has.stale, had[file.Path] != nil)
		}
		v.judgeRules(c.shown(file.Path), file, has, evidence.Rules)
		if v.counted() > before || has.stale {
			continue
		} else if had[file.Path] != nil || isAsset(file.Path) || isSheet(file.Path) {
			v.add(Finding{Kind: Unmeasured, File: c.shown(file.Path)})
		} else {
			v.add(Finding{Kind: Unseen, File: c.shown(file.Path)})
		}
	}
	slices.SortStableFunc(v.Findings, func(a, b Finding) int {
		return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind)
	})
	return v
}

// outcome is what became of a line.
type outcome int

const (
	uncounted outcome = iota
	leftOut
	notRun
	partlyRun
	run
)

// outcomeOf judges a line by its points. One that holds a function which was never called has not run, since that
// function may be the very change. So has one whose changed columns, from and to, all lie in a branch not taken.
func outcomeOf(points []coverage.Point, from, to int) outcome {
	ran, changed, changedRan := 0, 0, 0
	for i, point := range points {
		if point.State == coverage.Uncalled {
			return notRun
		}
		isChanged := point.Column < to && (i+1 == len(points) || points[i+1].Column > from)
		if isChanged {
			changed++
		}
		if point.State == coverage.Ran {
			if ran++; isChanged {
				changedRan++
			}
		}
	}
	switch {
	case ran == 0 || changed > 0 && changedRan == 0:
		return notRun
	case changedRan < changed:
		return partlyRun
	}
	return run
}

const wholeLine = 1 << 30

// pointsOn leaves out those on brackets, such as the end of a function that closes at the start of the line.
func (v version) pointsOn(source *coverage.Source, line int) []coverage.Point {
	text := []rune(v.lines[line-1])
	return slices.DeleteFunc(slices.Clone(source.On(line)), func(point coverage.Point) bool {
		return point.Column <= len(text) && strings.ContainsRune("{})];,", text[point.Column-1])
	})
}

// outcomeOf also judges a line that the compiled code has no trace of.
func (f *File) outcomeOf(source *coverage.Source, line, from, to int, isScript bool) outcome {
	now, text := f.now, f.now.lines[line-1]
	if now.isFiller(line) {
		return uncounted
	} else if points := now.pointsOn(source, line); len(points) > 0 {
		return outcomeOf(points, from, to)
	} else if !isScript || importLine().MatchString(text) {
		return uncounted
	}
	// It may open something whose first line has one.
	for next := line + 1; next <= len(now.lines) && (now.isBlank(next) || now.indent(next) > now.indent(line)); next++ {
		if points := now.pointsOn(source, next); len(points) > 0 {
			return outcomeOf(points[:1], 0, wholeLine)
		}
	}
	if doing().MatchString(text) && (hasExtension(f.Path, ".js .jsx .mjs") || !signature().MatchString(text)) {
		return leftOut
	}
	return uncounted
}

// changedColumns finds what differs in a line that has taken the place of another.
func changedColumns(old, now string) (from, to int) {
	indent := len(now) - len(strings.TrimLeft(now, " \t"))
	a, b := []rune(strings.TrimSpace(old)), []rune(strings.TrimSpace(now))
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	from = indent + coverage.Width(string(b[:start])) + 1
	return from, max(indent+coverage.Width(string(b[:len(b)-end]))+1, from+1)
}

func (v *Verdict) judgeLines(name string, file *File, source *coverage.Source) {
	lines, isScript, isStyle := FileLines{File: name}, scriptLines(file.Path, file.now.text), holds(styles(file.Path, file.now.text))
	for _, each := range file.hunks {
		open := -1
		for i, line := range each.now {
			from, to := 0, wholeLine
			if len(each.old) == len(each.now) {
				from, to = changedColumns(file.old.lines[each.old[i]-1], file.now.lines[line-1])
			}
			if text := source.Errors[line]; text != "" {
				v.add(Finding{Kind: Uncaught, File: name, Line: line, Detail: text})
			}
			found := Finding{Kind: NeverRan, File: name, Line: line}
			switch result := file.outcomeOf(source, line, from, to, isScript(line)); {
			case result == uncounted || isStyle(line):
				continue
			case result >= partlyRun:
				if lines.Ran, open = append(lines.Ran, line), -1; result == partlyRun {
					v.add(Finding{Kind: PartlyRan, File: name, Line: line})
				}
				continue
			case result == leftOut && isMarkup(file.Path):
				found.Detail = "its script was not loaded as it is written"
			case result == leftOut:
				found.Detail = "left out of the build"
			default:
				if function := sourcemap.FunctionAt(file.now.text, line, wholeLine); function != "" {
					found.Detail = "in " + function
				}
			}
			if lines.NotRun = append(lines.NotRun, line); open >= 0 && (v.Findings[open].Detail == found.Detail ||
				file.now.indent(line) > file.now.indent(v.Findings[open].Line)) {
				v.Findings[open].LastLine = line
			} else {
				open = len(v.Findings)
				v.add(found)
			}
		}
	}
	v.count(lines)
}

// countUnloaded counts the lines of a file that is meant for a browser, which has not had it as it is.
func (v *Verdict) countUnloaded(name string, file *File, isStale, wasNamed bool) {
	lines, isScript, isStyle := FileLines{File: name}, scriptLines(file.Path, file.now.text), holds(styles(file.Path, file.now.text))
	for _, each := range file.hunks {
		for _, line := range each.now {
			if !file.now.isFiller(line) && (isScript(line) || isComponent(file.Path) && !isStyle(line)) {
				lines.NotRun = append(lines.NotRun, line)
			}
		}
	}
	switch v.count(lines); {
	case isStale || len(lines.NotRun) == 0:
	case wasNamed && !isMarkup(file.Path):
		v.add(Finding{Kind: Untraced, File: name, Detail: "the browser had other code under this name, with no map to it"})
	default:
		v.add(Finding{Kind: NeverLoaded, File: name})
	}
}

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
		if each.Digest != digest {
			continue
		} else if coverage.Compact(each.Selector) == coverage.Compact(rule.Selector) {
			return each.Applied, true
		} else if !slices.ContainsFunc(words, func(word string) bool { return !isScoped(word, each.Selector) }) {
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
