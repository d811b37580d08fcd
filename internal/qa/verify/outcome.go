package verify

import (
	"slices"
	"strings"

	"github.com/reins/reins/internal/artifact/coverage"
)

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
