package verify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/qa/suite"
)

// choice holds why each recorded case is called for.
type choice struct {
	change  *Change
	record  *Record
	reasons map[*CaseRecord]string
}

// Choose gives the reason for each case that the change calls for, by the record in a report's folder. In any doubt it
// says instead why all must run.
func (c *Change) Choose(
	ctx context.Context, folder string, cases []*suite.Case,
) (chosen map[*suite.Case]string, all string, err error) {
	record, err := readRecord(folder)
	if err != nil {
		return nil, fault.From(err).Message, nil
	} else if record == nil {
		return nil, "there is no record in " + display.Address(folder) + "; a run with --coverage makes one", nil
	}
	hasOld, all, err := c.dateOf(ctx, record)
	if all != "" || err != nil {
		return nil, all, err
	}
	weighed := &choice{change: c, record: record, reasons: map[*CaseRecord]string{}}
	code := sync.OnceValue(func() graph {
		return c.scan(func(file string) bool { _, has := record.Files[file]; return has })
	})
	for _, file := range c.Files {
		_, wasLoaded := record.Files[file.Path]
		switch {
		case file.IsDeleted || file.OldPath != "" && file.OldPath != file.Path:
			all = c.named(file.OldPath) + " is gone"
		case !wasLoaded || !isCode(file.Path) || isMarkup(file.Path):
			all = c.named(file.Path) + " has changed, and is no script or style sheet that a case is known to load"
		case code().usedElsewhere(file.Path) != "":
			all = c.named(file.Path) + " has changed, and is also used outside the browser"
		default:
			all = weighed.weigh(file, hasOld(file.Path))
		}
		if all != "" {
			return nil, all, nil
		}
	}
	chosen, all = weighed.among(cases)
	return chosen, all, nil
}

// dateOf requires that the record is of the base's or the working tree's version of every file, and tells which.
func (c *Change) dateOf(ctx context.Context, record *Record) (hasOld func(file string) bool, outdated string, _ error) {
	if len(record.Stale) > 0 {
		return nil, "the record was made with a stale " + display.Address(record.Stale[0]), nil
	}
	recorded, err := c.contents(ctx, record.Tree)
	if err != nil {
		return nil, "the record is of a commit that this checkout does not have", nil
	}
	base, baseErr := c.contents(ctx, Tree{Commit: c.commit})
	tree, treeErr := c.workingTree(ctx)
	now, err := c.contents(ctx, tree)
	if err := cmp.Or(baseErr, treeErr, err); err != nil {
		return nil, "", err
	}
	for _, file := range slices.Concat(slices.Sorted(maps.Keys(recorded)), slices.Sorted(maps.Keys(base))) {
		if recorded[file] != base[file] && recorded[file] != now[file] {
			return nil, "the record is outdated, since it was made with another " + c.named(file), nil
		}
	}
	return func(file string) bool { return recorded[file] == base[file] }, "", nil
}

func (c *choice) among(cases []*suite.Case) (chosen map[*suite.Case]string, all string) {
	chosen, loaders := map[*suite.Case]string{}, map[*File][]*suite.Case{}
	for _, each := range cases {
		path := c.change.fromRoot(each.Suite.Path)
		own, setup := c.record.find(path, each.Name), cmp.Or(c.record.find(path, ""), &CaseRecord{})
		switch {
		case !slices.Contains(c.change.byName[filepath.Base(path)], path):
			return nil, "git does not follow " + c.change.named(path) + ", so it may have changed"
		case own == nil:
			return nil, "the record does not have the case " + display.QuoteBriefly(each.Name)
		case c.reasons[own] != "":
			chosen[each] = c.reasons[own]
		case c.reasons[setup] != "":
			chosen[each] = "has a setup or teardown that " + c.reasons[setup]
		case own.Failed || setup.Failed:
			chosen[each] = "failed when it was recorded"
		}
		for _, file := range c.change.Files {
			_, loads := own.Ran[file.Path]
			if _, setupLoads := setup.Ran[file.Path]; loads || setupLoads {
				loaders[file] = append(loaders[file], each)
			}
		}
	}
	// An edit that no case runs may still keep its file from compiling.
	for _, file := range c.change.Files {
		if len(loaders[file]) == 0 {
			return nil, c.change.named(file.Path) + " has changed, and none of these cases is known to load it"
		} else if !slices.ContainsFunc(loaders[file], func(each *suite.Case) bool { return chosen[each] != "" }) {
			chosen[loaders[file][0]] = "loaded " + c.change.named(file.Path) + ", whose changed lines no case ran"
		}
	}
	return chosen, ""
}

func (p *Project) named(file string) string { return display.Address(p.shown(file)) }

// weigh chooses the cases that ran a file's changed lines, as the record's version of it has them. It returns a reason
// if all must run.
func (c *choice) weigh(file *File, recordHasOld bool) (all string) {
	counted, name := c.record.Files[file.Path].numbers(), c.change.named(file.Path)
	isCounted := func(line int) bool { _, has := slices.BinarySearch(counted, line); return has }
	recorded, other := file.old, file.now
	if !recordHasOld {
		recorded, other = other, recorded
	}
	var lines []int
	isWhole := false
	for _, each := range file.hunks {
		own, others, after := each.old, each.now, each.oldAfter
		if !recordHasOld {
			own, others, after = each.now, each.old, each.nowAfter
		}
		depth := wholeLine
		for _, line := range own {
			text := recorded.lines[line-1]
			switch {
			// A bundler may have copied its value into files that others load.
			case !isCounted(line) && strings.HasPrefix(text, "export "):
				return fmt.Sprintf("%s:%d has changed, and the record cannot tell who uses it", name, line)
			case !isCounted(line) && !recorded.isFiller(line):
				isWhole = true
			case len(own) != len(others) || !isCounted(line) || declaring().MatchString(text):
				depth = min(depth, recorded.indent(line))
			}
			lines = append(lines, line)
		}
		for _, line := range others {
			if len(own) != len(others) || declaring().MatchString(other.lines[line-1]) {
				depth = min(depth, other.indent(line))
			}
		}
		if depth != wholeLine {
			around := slices.DeleteFunc(recorded.block(after, depth), func(line int) bool { return !isCounted(line) })
			isWhole, lines = isWhole || len(around) == 0, append(lines, around...)
		}
	}
	for _, each := range c.record.Cases {
		ran, wasLoaded := each.Ran[file.Path]
		reached := append(ran.numbers(), each.Touched[file.Path].numbers()...)
		at := slices.IndexFunc(lines, func(line int) bool { return slices.Contains(reached, line) })
		switch {
		case c.reasons[each] != "" || !wasLoaded:
		case at >= 0:
			c.reasons[each] = fmt.Sprintf("ran %s:%d", name, lines[at])
		case isWhole || isSheet(file.Path):
			c.reasons[each] = "loaded " + name
		}
	}
	return ""
}

var (
	// declaring is a line that gives a name to the whole block around it.
	declaring = pattern(`^\s*(export\s+(default\s+)?)?(async\s+)?(function|class|const|let|var)\b`)
	// opensBody is a line whose block begins with a statement, and so shows by itself whether it was entered.
	opensBody = pattern(`(=>|\))\s*\{\s*$`)
)

// block lists lines of which one has run whenever the place after a line, at some indent, is reached. There are none
// for the top level, which runs with the file.
func (v version) block(after, depth int) (lines []int) {
	isInside := func(line int) bool { return v.isBlank(line) || v.indent(line) >= depth }
	head := after
	for head > 0 && isInside(head) {
		head--
	}
	if head == 0 {
		return nil
	}
	for line := head + 1; line <= len(v.lines) && isInside(line); line++ {
		lines = append(lines, line)
	}
	if !opensBody().MatchString(v.lines[head-1]) {
		// A class, an object or markup is made by the block around it.
		outer := v.block(head-1, v.indent(head))
		if len(outer) == 0 {
			return nil
		}
		lines = append(lines, outer...)
	}
	return lines
}
