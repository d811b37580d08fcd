package snapshot

import (
	"cmp"
	"slices"

	"github.com/reins/reins/internal/base/display"
)

// A text is first given this much, so that one long text cannot push the controls after it out.
const firstShare = 400

// fitter chooses the lines that fit a number of bytes.
type fitter struct {
	nodes  []Node
	parent []int
	chosen []bool
	// overhead is what a line costs beyond its own text and indent.
	overhead int
	// widestRef is assumed for nodes without a number, which get one only when printed.
	widestRef int
	refs      Refs
	room      int
}

func newFitter(nodes []Node, refs Refs, room, overhead int) *fitter {
	return &fitter{
		nodes: slices.Clone(nodes), parent: parents(nodes), chosen: make([]bool, len(nodes)),
		overhead: overhead + 1, widestRef: refs.Next() + min(len(nodes), room/10), refs: refs, room: room,
	}
}

func (f *fitter) cost(node *Node) int {
	ref := 0
	if node.Operable {
		ref = cmp.Or(f.refs.Known(node), f.widestRef)
	}
	return f.overhead + len(indent(node.Depth)) + len(node.Line(ref))
}

// take chooses a line and the lines around it that give its place.
func (f *fitter) take(at int) bool {
	total := 0
	for i := at; i >= 0 && !f.chosen[i]; i = f.parent[i] {
		total += f.cost(&f.nodes[i])
	}
	if total > f.room {
		return false
	}
	f.room -= total
	for i := at; i >= 0 && !f.chosen[i]; i = f.parent[i] {
		f.chosen[i] = true
	}
	return true
}

// fill takes what is in view, and then what is nearest below. It tells whether a text was cut.
func (f *fitter) fill(withAbove bool) (cut bool) {
	var inView, outside []int
	for i := range f.nodes {
		if y := f.nodes[i].Y; y == 0 {
			inView = append(inView, i)
		} else if y > 0 || withAbove {
			outside = append(outside, i)
		}
	}
	slices.SortStableFunc(outside, func(a, b int) int { return cmp.Compare(f.nodes[a].Y, f.nodes[b].Y) })
	// A banner comes last in the document, and must not be what a crowded viewport leaves out.
	for reserve, i := f.room*2/3, len(inView)-1; i >= 0 && f.room > reserve; i-- {
		if node := &f.nodes[inView[i]]; node.Fixed && node.Operable && f.cost(node) < firstShare {
			f.take(inView[i])
		}
	}
	for _, group := range [][]int{inView, outside} {
		complete, cutHere := f.fillFrom(group)
		if cut = cut || cutHere; !complete || cut {
			break
		}
	}
	return cut
}

func (f *fitter) fillFrom(group []int) (complete, cut bool) {
	whole := map[int]Node{}
	complete = true
	for _, i := range group {
		if !f.chosen[i] && len(f.nodes[i].Text()) > firstShare {
			whole[i] = f.nodes[i]
			f.nodes[i] = shortened(f.nodes[i], min(firstShare, f.room/2))
		}
		if complete = f.take(i); !complete {
			break
		}
	}
	for _, i := range group {
		if original, ok := whole[i]; ok && f.chosen[i] {
			cut = !f.restore(i, original) || cut
		}
	}
	return complete, cut
}

// restore gives a shortened line as much of its text back as there is room for.
func (f *fitter) restore(at int, original Node) bool {
	available := f.room + f.cost(&f.nodes[at])
	candidate := original
	for limit := available; f.cost(&candidate) > available; limit = limit * 9 / 10 {
		if limit <= firstShare {
			return false
		}
		candidate = shortened(original, limit)
	}
	f.nodes[at], f.room = candidate, available-f.cost(&candidate)
	return candidate.Text() == original.Text()
}

func shortened(node Node, limit int) Node {
	node.Name, node.Value = display.Shorten(node.Name, limit), display.Shorten(node.Value, limit)
	const narrowestCell = 12
	share := max(limit/max(len(node.Cells), 1), narrowestCell)
	if kept := max(limit/share, 1); len(node.Cells) > kept {
		node.Cells = append(slices.Clone(node.Cells[:kept]), "…")
	}
	node.Cells = slices.Clone(node.Cells)
	for i, cell := range node.Cells {
		node.Cells[i] = display.Shorten(cell, share)
	}
	for len(node.Options) > 1 && len(display.QuoteAll(node.Options, ",")) > limit {
		half := len(node.Options) / 2
		node.Options, node.MoreOptions = node.Options[:half], node.MoreOptions+len(node.Options)-half
	}
	return node
}
