package verify

import (
	"maps"
	"slices"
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
		name, wasNamed := c.shown(file.Path), had[file.Path] != nil
		switch {
		case file.now.text == "", isSheet(file.Path):
		case has.current != nil && !has.stale:
			v.judgeLines(name, file, has.current)
		case wasNamed || isMarkup(file.Path) || code().inBrowser[file.Path]:
			v.countUnloaded(name, file, has.stale, wasNamed)
		}
		switch v.judgeRules(name, file, has, evidence.Rules); {
		case v.counted() > before || has.stale:
		case wasNamed || isAsset(file.Path) || isSheet(file.Path):
			v.add(Finding{Kind: Unmeasured, File: name})
		default:
			v.add(Finding{Kind: Unseen, File: name})
		}
	}
	slices.SortStableFunc(v.Findings, func(a, b Finding) int {
		return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind)
	})
	return v
}

func (v *Verdict) judgeLines(name string, file *File, source *coverage.Source) {
	lines := FileLines{File: name}
	isScript, isStyle := scriptLines(file.Path, file.now.text), holds(styles(file.Path, file.now.text))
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
	lines := FileLines{File: name}
	isScript, isStyle := scriptLines(file.Path, file.now.text), holds(styles(file.Path, file.now.text))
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
