package baseline

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// The axes, which are also the first two places of a Box.
const (
	across = iota
	down
)

// Rounding moves an edge by less than this.
const jitter = 0.75

func near(a, b float64) bool { return math.Abs(a-b) < jitter }

func (n *node) isPlaced() bool { return n.twin != nil && !n.Box.isEmpty() && !n.twin.Box.isEmpty() }

// shift and growth are of an element of the later screenshot.
func (n *node) shift(axis int) float64 {
	for ; n != nil; n = n.parent {
		if n.isPlaced() {
			return n.Box[axis] - n.twin.Box[axis]
		}
	}
	return 0
}

func (n *node) growth(axis int) float64 {
	if !n.isPlaced() {
		return 0
	}
	return n.Box[axis+2] - n.twin.Box[axis+2]
}

// layout tells a cause from its consequences: a taller header moves all below it, and that is one change.
type layout struct {
	// disturbed marks the elements that hold something added or removed, or something with changed text, style or size.
	disturbed map[*node]bool
	// previous is the sibling before each.
	previous map[*node]*node
}

func layoutOf(before, after tree) layout {
	l := layout{map[*node]bool{}, map[*node]*node{}}
	for _, gone := range before[1:] {
		if gone.twin == nil && gone.parent.twin != nil {
			l.disturbed[gone.parent.twin] = true
		}
	}
	for _, each := range slices.Backward(after) {
		for i, child := range each.children {
			if i > 0 {
				l.previous[child] = each.children[i-1]
			}
			l.disturbed[each] = l.disturbed[each] || child.twin == nil || l.disturbed[child] || child.isRedrawn() ||
				!near(child.growth(across), 0) ||
				!near(child.growth(down), 0)
		}
	}
	return l
}

// isRedrawn reports whether its text, or a style that affects its size, has changed.
func (n *node) isRedrawn() bool {
	takesNoRoom := func(name, _ string) bool {
		return !strings.HasSuffix(name, "border") &&
			!slices.Contains([]string{"font", "padding", "case", "file", "alignment"}, name)
	}
	if n.twin == nil {
		return false
	}
	was, is := maps.Clone(n.twin.Looks), maps.Clone(n.Looks)
	maps.DeleteFunc(was, takesNoRoom)
	maps.DeleteFunc(is, takesNoRoom)
	return n.Text != n.twin.Text || !maps.Equal(was, is)
}

func (l layout) movedByItself(n *node, axis int) bool {
	parent, shift := n.parent, n.shift(axis)
	if near(shift, 0) || near(shift, parent.shift(axis)) || parent.isRedrawn() {
		return false
	}
	// What wraps or is centred moves in ways that cannot be worked out from boxes.
	if (axis == across || n.Inline) && (l.disturbed[parent] || !near(parent.growth(across), 0)) {
		return false
	}
	if before := l.previous[n]; before != nil {
		if !before.isPlaced() || near(shift, before.shift(axis)) || near(shift, before.shift(axis)+before.growth(axis)) {
			return false
		}
	}
	if parent.twin == nil || n.twin.parent != parent.twin {
		return false
	}
	if at := slices.Index(parent.twin.children, n.twin); at > 0 && parent.twin.children[at-1].twin == nil {
		return false
	}
	// A row takes the height of its tallest member, and a margin passes from a child to its parent.
	relative := shift - parent.shift(axis)
	isCentred := near(relative, parent.growth(axis)/2) || near(relative, (parent.growth(axis)-n.growth(axis))/2)
	return !isCentred &&
		(!l.disturbed[parent] || !near(relative, parent.growth(axis)) && !l.disturbed[n] && !n.isRedrawn())
}

func (l layout) grewByItself(n *node, axis int) bool {
	growth := n.growth(axis)
	switch {
	case near(growth, 0), n.isRedrawn(), n.Inline && n.Text != "", n.Tag == "html", n.Tag == "body":
		return false
	// It fills what the others leave.
	case near(growth, -n.shift(axis)), n.parent.isRedrawn():
		return false
	case axis == down && !near(n.growth(across), 0) && n.content != "":
		return false
	}
	// Of boxes that grew together, the innermost is named.
	if slices.ContainsFunc(
		n.children, func(child *node) bool { return !near(child.growth(axis), 0) || l.movedByItself(child, axis) },
	) {
		return false
	}
	for outer := n; outer.parent != nil; outer = outer.parent {
		if slices.ContainsFunc(outer.parent.children, func(other *node) bool {
			return other.twin == nil || other.isRedrawn() || other != outer && l.isReworded(other)
		}) && outer.isInRow() {
			return false
		}
		if !near(outer.parent.growth(axis), growth) {
			break
		}
	}
	return !l.isReworded(n)
}

// isReworded is true if more than sizes changed inside it.
func (l layout) isReworded(n *node) bool {
	return l.disturbed[n] && n.twin != nil && (len(n.children) != len(n.twin.children) ||
		slices.ContainsFunc(n.children, func(child *node) bool {
			return child.twin == nil || child.isRedrawn() ||
				l.isReworded(child)
		}))
}

func (n *node) isInRow() bool {
	return slices.ContainsFunc(n.parent.children, func(other *node) bool {
		return other != n && other.area.Min.Y < n.area.Max.Y-1 && n.area.Min.Y < other.area.Max.Y-1
	})
}

// spell describes a move along both axes, as in "8px down and 2px left".
func spell(amount func(axis int) float64, words [2][2]string) string {
	var parts []string
	for _, axis := range []int{down, across} {
		if by := amount(axis); by >= jitter {
			parts = append(parts, fmt.Sprintf("%.0fpx %s", by, words[axis][1]))
		} else if by <= -jitter {
			parts = append(parts, fmt.Sprintf("%.0fpx %s", -by, words[axis][0]))
		}
	}
	return strings.Join(parts, " and ")
}
