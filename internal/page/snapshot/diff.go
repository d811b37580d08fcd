package snapshot

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/reins/reins/internal/base/display"
)

// mostRemoved is how many removed lines a reply lists.
const mostRemoved = 8

// Changes is how one capture differs from another.
type Changes struct {
	removed []Node
	// lines are the added and changed nodes, each with its mark in marks.
	lines []Node
	marks []string
	// Share is the part of both captures' lines that differs, from 0 to 1.
	Share float64
	// Ticking are the elements in which only numbers changed, if those were to be folded.
	Ticking []Key
}

// Empty is true if nothing changed.
func (c *Changes) Empty() bool { return len(c.removed) == 0 && len(c.lines) == 0 }

// DiffOptions says what the caller knows already.
type DiffOptions struct {
	// Target got the focus because the caller acted on it, which is no news.
	Target Key
	// Announced maps elements to lines that the reply has printed already.
	Announced map[Key]string
	// Revealed asks for what scrolled into view, too.
	Revealed bool
	// Seen, if set, has lines added that have come into view and that the caller has never been shown.
	Seen *Seen
	// TouchedOnly is for two partial captures of different ranges: only what was seen to change counts.
	TouchedOnly bool
	// Ticks tells the elements whose numbers change by themselves. Such changes are folded to one line.
	Ticks func(Key) bool
}

type matching struct {
	before, after []Node
	// origin holds, for each node after, its index before or -1.
	origin []int
	taken  []bool
	// certain marks the matches whose order can be trusted.
	certain []bool
	changed []bool
}

// Diff compares the captures from before and after an action.
func Diff(before, after *Capture, options DiffOptions) *Changes {
	m := match(before.Nodes, after.Nodes)
	moved := m.reordered()
	changes := &Changes{}
	partial := before.Above || before.Below
	marks := make([]string, len(after.Nodes))
	differing := 0
	for i := range after.Nodes {
		node, origin := &after.Nodes[i], m.origin[i]
		if origin < 0 || m.changed[i] {
			differing++
		}
		switch {
		case node.Touch == "" && (options.TouchedOnly || origin < 0 && partial && node.Y != 0):
			// It was merely out of range before.
		case origin < 0, node.Y == 0 && before.Nodes[origin].Y != 0 && (options.Revealed || options.Seen.lacks(node)):
			marks[i] = "+"
		case m.changed[i] && options.Ticks != nil && options.Ticks(node.Key()) && onlyTicked(&before.Nodes[origin], node):
			if changes.Ticking = append(changes.Ticking, node.Key()); len(changes.Ticking) == 1 {
				marks[i] = "~"
			}
		case m.changed[i] && options.Announced[node.Key()] != node.Text(), moved[i]:
			marks[i] = "~"
		case node.Focused && !before.Nodes[origin].Focused && node.Key() != options.Target &&
			options.Announced[node.Key()] == "":
			marks[i] = "~"
		}
	}
	// What a new modal hides is not gone.
	if !after.Modal || before.Modal {
		kept := after.Kept
		if options.TouchedOnly {
			kept = keysOf(after.Nodes)
			maps.Copy(kept, after.Kept)
		}
		differing += changes.collectRemoved(m, kept)
		changes.markSurvivors(m, marks)
	}
	changes.collect(after.Nodes, marks)
	for _, node := range after.Elsewhere {
		changes.lines = append(changes.lines, node)
		mark := "~"
		if node.Touch == "added" {
			mark = "+"
		}
		changes.marks = append(changes.marks, mark)
	}
	changes.Share = float64(differing) / float64(max(len(before.Nodes)+len(after.Nodes), 1))
	return changes
}

// onlyTicked tells a line in which nothing but numbers has changed.
func onlyTicked(was, is *Node) bool {
	words := func(node *Node) string {
		return strings.Join(strings.FieldsFunc(node.Text(), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
	}
	return was.Record == is.Record && was.Value == is.Value && words(was) == words(is)
}

// Mentions reports whether an element has a line among the changes.
func (c *Changes) Mentions(key Key) bool {
	return slices.ContainsFunc(c.lines, func(node Node) bool { return node.Key() == key })
}

// collect keeps the marked nodes, and above a changed line its row, without which it says little.
func (c *Changes) collect(nodes []Node, marks []string) {
	parent := parents(nodes)
	keep := make([]bool, len(nodes))
	for i, mark := range marks {
		keep[i] = mark != ""
		if row := parent[i]; keep[i] && row >= 0 && marks[row] == "" && isNamedRow(&nodes[row]) {
			keep[row], marks[row] = true, "~"
		}
	}
	c.lines = Filter(nodes, keep)
	c.marks = slices.DeleteFunc(marks, func(mark string) bool { return mark == "" })
}

func isNamedRow(node *Node) bool {
	return (node.Role == "row" || node.Role == "listitem" || node.Role == "article") &&
		(node.Name != "" || len(node.Cells) > 0)
}

// collectRemoved keeps the top line of each removed part, and counts all removed lines.
func (c *Changes) collectRemoved(m *matching, kept map[Key]bool) (count int) {
	parent := parents(m.before)
	gone := make([]bool, len(m.before))
	for i := range m.before {
		gone[i] = !m.taken[i] && !kept[m.before[i].Key()]
	}
	for i, node := range m.before {
		if !gone[i] {
			continue
		}
		count++
		// A pane that no longer scrolls has lost its line, but not what is in it.
		gone[i] = !slices.Contains(m.taken[i+1:subtreeEnd(m.before, i)], true) || node.Role != "group" || node.Name != ""
		if !gone[i] || parent[i] >= 0 && gone[parent[i]] {
			continue
		}
		if node.Name == "" && len(node.Cells) == 0 && (!node.Operable || node.Role == "row") {
			node.Row = firstText(m.before[i+1 : subtreeEnd(m.before, i)])
		}
		c.removed = append(c.removed, node)
	}
	return count
}

// markSurvivors shows the few lines that a filter has left, where more were removed around them than are listed.
func (c *Changes) markSurvivors(m *matching, marks []string) {
	const mostSurvivors = 20
	if len(c.removed) <= mostRemoved {
		return
	}
	place := func(node Node) int {
		return slices.IndexFunc(m.before, func(each Node) bool { return each.Key() == node.Key() })
	}
	first, last := place(c.removed[0]), place(c.removed[len(c.removed)-1])
	var survivors []int
	for i, origin := range m.origin {
		if origin > first && origin < last && marks[i] == "" {
			survivors = append(survivors, i)
		}
	}
	for _, i := range survivors {
		if len(survivors) <= min(mostSurvivors, len(c.removed)/2) {
			marks[i] = "~"
		}
	}
}

func firstText(nodes []Node) string {
	for _, node := range nodes {
		if text := node.Name + strings.Join(node.Cells, " "); text != "" {
			return text
		}
	}
	return ""
}

func match(before, after []Node) *matching {
	m := &matching{
		before: before, after: after, origin: slices.Repeat([]int{-1}, len(after)),
		taken: make([]bool, len(before)), certain: make([]bool, len(after)), changed: make([]bool, len(after)),
	}
	type signature struct {
		key  Key
		text string
	}
	// A new record means a new ref, which the caller must be told even if the line reads the same.
	named := func(node *Node) string {
		if node.Operable {
			return fmt.Sprint(node.Record, " ", node.Text())
		}
		return node.Text()
	}
	inBefore, inAfter := keysOf(before), keysOf(after)
	pair(m, false, func(node *Node) (signature, bool) { return signature{node.Key(), named(node)}, true })
	// Elements that were drawn anew with the same words.
	pair(m, false, func(node *Node) (signature, bool) {
		return signature{Key{Document: node.Document}, named(node)}, inBefore[node.Key()] != inAfter[node.Key()]
	})
	pair(m, true, func(node *Node) (signature, bool) { return signature{node.Key(), node.Role}, true })
	return m
}

func keysOf(nodes []Node) map[Key]bool {
	keys := make(map[Key]bool, len(nodes))
	for i := range nodes {
		keys[nodes[i].Key()] = true
	}
	return keys
}

// pair matches, in order, the unmatched nodes that have equal signatures.
func pair[S comparable](m *matching, changed bool, sign func(*Node) (S, bool)) {
	candidates, counts := map[S][]int{}, map[S]int{}
	for i := range m.before {
		if m.taken[i] {
			continue
		}
		if signature, ok := sign(&m.before[i]); ok {
			candidates[signature] = append(candidates[signature], i)
			counts[signature]++
		}
	}
	for i := range m.after {
		if m.origin[i] >= 0 {
			continue
		}
		if signature, ok := sign(&m.after[i]); ok && len(candidates[signature]) > 0 {
			origin := candidates[signature][0]
			candidates[signature] = candidates[signature][1:]
			m.origin[i], m.taken[origin], m.changed[i], m.certain[i] = origin, true, changed, !changed && counts[signature] == 1
		}
	}
}

// reordered marks the stretch of nodes whose order changed, as after a sort.
func (m *matching) reordered() []bool {
	var places, origins []int
	for i, certain := range m.certain {
		if certain {
			places, origins = append(places, i), append(origins, m.origin[i])
		}
	}
	sorted := slices.Sorted(slices.Values(origins))
	first, last := 0, len(origins)-1
	for first <= last && origins[first] == sorted[first] {
		first++
	}
	for first <= last && origins[last] == sorted[last] {
		last--
	}
	moved := make([]bool, len(m.after))
	if first <= last {
		for i := places[first]; i < subtreeEnd(m.after, places[last]); i++ {
			moved[i] = true
		}
	}
	return moved
}

// Lines prints the changes in at most budget bytes, or without limit for 0, and adds them to seen.
func (c *Changes) Lines(refs Refs, budget int, seen *Seen) []string {
	const (
		longestRemoved = 80
		noteRoom       = 80
	)
	var lines []string
	used := 0
	for i, node := range c.removed {
		if budget > 0 && (i == mostRemoved || used > budget/4) {
			lines = append(lines, fmt.Sprintf("- and %d more", len(c.removed)-i))
			used += len(lines[i]) + 1
			break
		}
		node = shortened(node, min(longestRemoved, max(budget/8, 20)))
		brief := Node{Role: node.Role, Name: node.Name, Near: node.Near, Icon: node.Icon, Cells: node.Cells}
		if node.Row != "" {
			brief.Remark = "with " + display.Quote(display.Shorten(node.Row, longestRemoved/2))
		}
		lines = append(lines, "- "+brief.Line(0))
		used += len(lines[i]) + 1
	}
	for i := range c.lines {
		if len(c.Ticking) > 1 && c.lines[i].Key() == c.Ticking[0] {
			c.lines[i].Remark = "(and the numbers in " + display.Count(len(c.Ticking)-1, "more line") + ")"
		}
	}
	fit := newFitter(c.lines, refs, budget-used-noteRoom, len("+ "))
	if budget > 0 {
		fit.fill(true)
	}
	left := 0
	for i := range fit.nodes {
		if node := &fit.nodes[i]; budget == 0 || fit.chosen[i] {
			lines = append(lines, c.marks[i]+" "+indent(node.Depth)+node.Show(refs))
			seen.Add(c.lines[i])
		} else {
			left++
		}
	}
	if left > 0 {
		lines = append(lines, fmt.Sprintf("(not shown: %d more changed lines; use snapshot or find TEXT)", left))
	}
	return lines
}
