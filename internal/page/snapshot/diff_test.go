package snapshot

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

func textAt(id int, name string, y int) Node { return Node{ID: id, Role: "text", Name: name, Y: y} }

func changedLines(before, after []Node, options DiffOptions, seen *Seen) string {
	return strings.Join(Diff(&Capture{Nodes: before}, &Capture{Nodes: after}, options).Lines(numbers{}, 0, seen), "\n")
}

func TestALineThatComesIntoViewIsToldOnce(t *testing.T) {
	below := []Node{textAt(1, "old", 50), textAt(2, "folded", 60), textAt(3, "new", 70)}
	inView := []Node{textAt(1, "old", 0), textAt(2, "folded", 0), textAt(3, "new", 0)}
	seen := &Seen{}
	seen.Add(textAt(9, "old", 0), Node{Role: "navigation", Folded: below[1:2]})
	for _, each := range []struct {
		name    string
		options DiffOptions
		want    string
	}{
		{"not asked for", DiffOptions{}, ""},
		{"the first time", DiffOptions{Seen: seen}, `+ "new"`},
		{"the second time", DiffOptions{Seen: seen}, ""},
		{"after a scroll", DiffOptions{Seen: seen, Revealed: true}, "+ \"old\"\n+ \"folded\"\n+ \"new\""},
	} {
		if got := changedLines(below, inView, each.options, seen); got != each.want {
			t.Errorf("%s: %q", each.name, got)
		}
	}
}

func TestSeenIsBounded(t *testing.T) {
	var seen Seen
	var last Node
	for i := range mostSeen + 1 {
		last = textAt(i, strconv.Itoa(i), 0)
		seen.Add(last)
	}
	if len(seen.lines) > mostSeen || seen.lacks(&last) {
		t.Errorf("it holds %d lines, and lacks the last: %t", len(seen.lines), seen.lacks(&last))
	}
}

func TestTickingNumbersFoldToOneLine(t *testing.T) {
	nodes := func(a, b, c, total, value string) []Node {
		return []Node{textAt(1, a, 0), textAt(2, b, 0), textAt(3, c, 0), textAt(4, total, 0), {ID: 5, Role: "meter", Value: value}}
	}
	before, after := nodes("Gold 1.5", "Oil 70", "Tin 3 up", "Total 1", "1"), nodes("Gold 1.6", "Oil 71", "Tin 2 down", "Total 2", "2")
	const want = `~ "Gold 1.6" (and the numbers in 1 more line)
~ "Tin 2 down"
~ "Total 2"
~ meter value="2"`
	if got := changedLines(before, after, DiffOptions{Ticks: func(key Key) bool { return key.ID != 4 }}, &Seen{}); got != want {
		t.Error(got)
	}
}

func TestTouchedOnlyIgnoresWhatMerelyCameIntoRange(t *testing.T) {
	added, changed := textAt(4, "added", 0), textAt(2, "edited", 0)
	added.Touch, changed.Touch = "added", "changed"
	before := &Capture{Nodes: []Node{textAt(1, "out of range", 0), textAt(2, "draft", 0), textAt(5, "deleted", 0)}}
	after := &Capture{Nodes: []Node{changed, textAt(3, "in range", 0), added}, Kept: map[Key]bool{{ID: 1}: true}}
	got := Diff(before, after, DiffOptions{TouchedOnly: true}).Lines(numbers{}, 0, &Seen{})
	if !slices.Equal(got, []string{`- "deleted"`, `~ "edited"`, `+ "added"`}) {
		t.Errorf("%q", got)
	}
}
