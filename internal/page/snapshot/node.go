// Package snapshot turns a captured page into text: within a budget, or as the difference
// from an earlier capture. It needs no browser.
package snapshot

import (
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/display"
)

// Node is one line of a page. Role and States are the page script's own words; every
// other string comes from the page.
type Node struct {
	// ID is the element's number in its document. A text has the number of its block.
	ID          int      `json:"id"`
	Role        string   `json:"role"`
	Name        string   `json:"name"`
	Cells       []string `json:"cells"`
	States      []string `json:"states"`
	Value       string   `json:"value"`
	Near        string   `json:"near"`
	Icon        string   `json:"icon"`
	URL         string   `json:"url"`
	Options     []string `json:"options"`
	MoreOptions int      `json:"moreOptions"`
	Focused     bool     `json:"focused"`
	// Notes are pairs of a word of the page script's and what the page gives for it, such as a placeholder.
	Notes [][2]string `json:"notes"`
	// Operable nodes are printed with a ref.
	Operable bool `json:"operable"`
	// Record is the page script's handle on what a ref to this node stands for.
	Record int `json:"record"`
	// Row is the text around the node, where that tells it from look-alikes.
	Row   string `json:"row"`
	Frame string `json:"frame"`
	// Sourced is true if the frame has an address to load.
	Sourced bool `json:"sourced"`
	Depth   int  `json:"depth"`
	// Y is 0 in view, negative above it, and otherwise the distance below the fold.
	Y int `json:"y"`
	// Fixed nodes lie over the page, wherever it is scrolled.
	Fixed bool `json:"fixed"`
	// Touch is "added" or "changed" if an action was seen to do that to the element.
	Touch string `json:"touch"`
	Box   *Box   `json:"box"`

	Document string `json:"-"`
	// Remark is said after the states.
	Remark string `json:"-"`
	// Folded holds the lines that this one stands for.
	Folded []Node `json:"-"`
}

// Box is where a node is drawn in its document's viewport.
type Box struct {
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Right  float64 `json:"right"`
	Bottom float64 `json:"bottom"`
}

// Key names an element across documents.
type Key struct {
	Document string
	ID       int
}

// Key returns the node's element.
func (n *Node) Key() Key { return Key{n.Document, n.ID} }

// Capture is a page, or the part of it near the viewport, in document order.
type Capture struct {
	Title string `json:"title"`
	URL   string `json:"url"`
	Nodes []Node `json:"nodes"`
	// Modal is true if the nodes are a modal's, and the page behind it is left out.
	Modal bool `json:"modal"`
	// Above and Below tell that content was left out there.
	Above        bool    `json:"above"`
	Below        bool    `json:"below"`
	ScreensAbove float64 `json:"screensAbove"`
	ScreensBelow float64 `json:"screensBelow"`
	// Changed is true if the document has changed since the capture before, and Messages is what its live regions said.
	Changed  bool     `json:"changed"`
	Messages []string `json:"messages"`
	// Elsewhere holds what an action changed outside the captured part.
	Elsewhere []Node `json:"elsewhere"`
	// Kept holds elements of the capture before that are out of range now but still on the page.
	Kept map[Key]bool `json:"-"`
}

// Heading is the line that names the page.
func (c *Capture) Heading() string {
	const longestTitle = 200
	return "page " + display.Quote(display.Shorten(c.Title, longestTitle)) + " " + display.Address(c.URL)
}

// Refs numbers the nodes that are shown to the caller.
type Refs interface {
	// Known returns the number that a node already has, or 0.
	Known(node *Node) int
	// Assign returns the node's number, giving it the next one if it has none.
	Assign(node *Node) int
	// Next is the number that the next new node will get.
	Next() int
}

// Ref spells a ref.
func Ref(number int) string { return "@e" + strconv.Itoa(number) }

// Label is the role and name alone.
func (n *Node) Label() string {
	switch {
	case n.Role == "text":
		return display.Quote(n.Name)
	case n.Name != "" && n.Near != "":
		return n.Role + " " + display.Quote(n.Name) + " near=" + display.Quote(n.Near)
	case n.Name != "":
		return n.Role + " " + display.Quote(n.Name)
	case n.Near != "":
		return n.Role + " near=" + display.Quote(n.Near)
	case n.Icon != "":
		return n.Role + " icon=" + display.Quote(n.Icon)
	default:
		return n.Role
	}
}

// Text is the node's line without indent, ref and focus.
func (n *Node) Text() string {
	if n.Role == "text" && len(n.Cells) > 0 {
		return display.QuoteAll(n.Cells, " | ")
	}
	var out strings.Builder
	out.WriteString(n.Label())
	add := func(when bool, prefix, text string) {
		if when {
			out.WriteString(prefix)
			out.WriteString(text)
		}
	}
	add(len(n.Cells) > 0, " ", display.QuoteAll(n.Cells, " | "))
	add(n.Value != "", " value=", display.Quote(n.Value))
	for _, note := range n.Notes {
		add(true, " "+note[0]+"=", display.Quote(note[1]))
	}
	add(len(n.States) > 0, " ", strings.Join(n.States, " "))
	add(len(n.Options) > 0, " options=", "["+display.QuoteAll(n.Options, ",")+"]")
	add(n.MoreOptions > 0, " and ", strconv.Itoa(n.MoreOptions)+" more options")
	add(n.URL != "", " url=", display.Quote(n.URL))
	add(n.Row != "", " in ", display.Quote(n.Row))
	add(n.Remark != "", " ", n.Remark)
	return out.String()
}

// Line is the node's line without indent. A ref of 0 is left out.
func (n *Node) Line(ref int) string {
	line := n.Text()
	if ref > 0 {
		line = Ref(ref) + " " + line
	}
	if n.Focused {
		line += " focused"
	}
	return line
}

// Show is Line with the ref that the caller may use from now on.
func (n *Node) Show(refs Refs) string {
	if !n.Operable {
		return n.Line(0)
	}
	return n.Line(refs.Assign(n))
}

// Deep pages would otherwise spend their budget on spaces.
const deepestIndent = 12

func indent(depth int) string { return strings.Repeat("  ", min(max(depth, 0), deepestIndent)) }

// subtreeEnd is the index after the last descendant of nodes[at].
func subtreeEnd(nodes []Node, at int) int {
	end := at + 1
	for end < len(nodes) && nodes[end].Depth > nodes[at].Depth {
		end++
	}
	return end
}

// parents gives each node's parent, or -1.
func parents(nodes []Node) []int {
	result := make([]int, len(nodes))
	for i := range nodes {
		parent := i - 1
		for parent >= 0 && nodes[parent].Depth >= nodes[i].Depth {
			parent = result[parent]
		}
		result[i] = parent
	}
	return result
}
