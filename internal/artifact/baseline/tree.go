package baseline

import (
	"cmp"
	"image"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reins/reins/internal/base/display"
)

// node is an element in its place.
type node struct {
	*Element
	parent   *node
	children []*node
	// area is its box in the screenshot's pixels.
	area image.Rectangle
	// content is the first words in it.
	content string
	masked  bool
	// twin is the same element in the other screenshot.
	twin *node
}

// tree lists nodes in document order, after a root that stands for the screenshot.
type tree []*node

func treeOf(record ElementMap) tree {
	const longestContent = 120
	nodes := tree{{Element: &Element{Depth: -1}}}
	for i := range record.Elements {
		next := &node{
			Element: &record.Elements[i], parent: nodes[len(nodes)-1], area: record.Elements[i].Box.pixels(record.Scale),
		}
		for next.parent.parent != nil && next.parent.Depth >= next.Depth {
			next.parent = next.parent.parent
		}
		next.parent.children, nodes = append(next.parent.children, next), append(nodes, next)
		for outer := next; outer != nil && next.Text != "" && len(outer.content) < longestContent; outer = outer.parent {
			outer.content = strings.TrimSpace(outer.content + " " + next.Text)
		}
	}
	return nodes
}

func (n *node) closest(test func(*node) bool) *node {
	for ; n != nil; n = n.parent {
		if test(n) {
			return n
		}
	}
	return nil
}

// plainWord is an id or a class that a person wrote, and that needs no escape.
var plainWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z][A-Za-z_-]{0,40}\d?$`) })

// kind returns a selector for this element and others like it.
func (n *node) kind() string {
	if plainWord().MatchString(n.Attrs["id"]) {
		return "#" + n.Attrs["id"]
	}
	kind := n.Tag
	if !plainWord().MatchString(kind) {
		kind = "*"
	}
	for class := range strings.FieldsSeq(n.Attrs["class"]) {
		if plainWord().MatchString(class) && strings.Count(kind, ".") < 2 {
			kind += "." + class
		}
	}
	return kind
}

// subject is the element that a person would name: the button, and not the span inside it.
func (n *node) subject() *node {
	holder := n.closest(func(outer *node) bool { return outer.Name != "" })
	if holder != nil && !slices.Contains([]string{"navigation", "region", "form", "dialog", "iframe"}, holder.Role) {
		return holder
	}
	return n
}

func (n *node) label() string {
	switch words := cmp.Or(n.Name, n.Text); {
	case n.Tag == "html" || n.Tag == "body" || n.parent == nil:
		return "the page"
	case words != "":
		return cmp.Or(display.Printable(n.Role), "text") + " " + quote(words)
	case n.Role != "" && n.kind() == n.Tag:
		return display.Printable(n.Role)
	}
	return n.kind()
}

func quote(text string) string { return display.Quote(display.Shorten(text, 60)) }

// smallestAround finds the element that holds an area most closely.
func (t tree) smallestAround(area image.Rectangle) *node {
	size := func(n *node) int { return n.area.Dx() * n.area.Dy() }
	best := t[0]
	for _, each := range t[1:] {
		if area.In(each.area.Inset(-2)) && (best == t[0] || size(each) <= size(best)) {
			best = each
		}
	}
	return best
}
