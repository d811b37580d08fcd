package snapshot

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
)

// Rendered is text for the caller.
type Rendered struct {
	Text string
	// Shown holds the nodes that have a line in Text.
	Shown     []Node
	Truncated bool
}

// Render prints a capture under a heading, in at most budget bytes with the last line end.
// A budget of 0 is no limit.
func Render(capture *Capture, heading string, refs Refs, budget int) Rendered {
	if budget == 0 || !capture.Above && !capture.Below && fitsWhole(capture.Nodes, refs, budget-len(heading)-1) {
		return Rendered{Text: join(heading, capture.Nodes, refs, ""), Shown: capture.Nodes}
	}
	heading = display.Shorten(heading, budget/3)
	longestNote := omission(capture, true, true, true)
	fit := newFitter(capture.Nodes, refs, budget-len(heading)-len(longestNote)-2, 0)
	cut := fit.fill(false)
	above, below := capture.Above, capture.Below
	var shown []Node
	for i, node := range fit.nodes {
		if fit.chosen[i] {
			shown = append(shown, node)
		} else {
			above, below = above || node.Y < 0, below || node.Y >= 0
		}
	}
	return Rendered{Text: join(heading, shown, refs, omission(capture, above, below, cut)), Shown: shown, Truncated: true}
}

func fitsWhole(nodes []Node, refs Refs, room int) bool {
	next := refs.Next()
	for i := range nodes {
		ref := 0
		if nodes[i].Operable {
			if ref = refs.Known(&nodes[i]); ref == 0 {
				ref, next = next, next+1
			}
		}
		if room -= len(indent(nodes[i].Depth)) + len(nodes[i].Line(ref)) + 1; room < 0 {
			return false
		}
	}
	return room >= 0
}

func join(heading string, nodes []Node, refs Refs, note string) string {
	var out strings.Builder
	out.WriteString(heading)
	for i := range nodes {
		out.WriteByte('\n')
		out.WriteString(indent(nodes[i].Depth))
		out.WriteString(nodes[i].Show(refs))
	}
	if note != "" {
		out.WriteString("\n" + note)
	}
	return strings.TrimPrefix(out.String(), "\n")
}

func omission(capture *Capture, above, below, cut bool) string {
	amount := func(screens float64) string {
		if screens < 1.5 {
			return "some"
		}
		return fmt.Sprintf("up to %.0f screens", math.Round(screens))
	}
	var parts []string
	if above {
		parts = append(parts, amount(capture.ScreensAbove)+" above")
	}
	if below {
		parts = append(parts, amount(capture.ScreensBelow)+" below")
	}
	if cut || len(parts) == 0 {
		parts = append(parts, "part of a long text")
	}
	return "(not shown: " + strings.Join(parts, ", ") + "; use find TEXT, scroll, snapshot TARGET or --all)"
}

// RenderList prints lines in their order until the budget is spent, and ends with note if not all fit.
func RenderList(nodes []Node, refs Refs, budget int, note string, incomplete bool) Rendered {
	if budget == 0 || !incomplete && fitsWhole(nodes, refs, budget) {
		if !incomplete {
			note = ""
		}
		return Rendered{Text: join("", nodes, refs, note), Shown: nodes, Truncated: incomplete}
	}
	fit := newFitter(nodes, refs, budget-len(note)-1, 0)
	fit.fill(true)
	var shown []Node
	for i, node := range fit.nodes {
		if fit.chosen[i] {
			shown = append(shown, node)
		}
	}
	return Rendered{Text: join("", shown, refs, note), Shown: shown, Truncated: true}
}

// What is kept around controls, because it tells which of several look-alikes is which.
var placeRoles = []string{"dialog", "alertdialog", "iframe", "row", "listitem", "article", "group", "radiogroup"}

// ControlsOnly keeps the operable nodes, under the dialogs, frames and named rows that hold them.
func ControlsOnly(nodes []Node) []Node {
	parent := parents(nodes)
	keep := make([]bool, len(nodes))
	holdsControl := make([]bool, len(nodes))
	for i, node := range slices.Backward(nodes) {
		named := node.Name != "" || len(node.Cells) > 0 || node.Role == "iframe" || strings.HasSuffix(node.Role, "dialog")
		keep[i] = node.Operable || holdsControl[i] && named && slices.Contains(placeRoles, node.Role)
		if parent[i] >= 0 && (node.Operable || holdsControl[i]) {
			holdsControl[parent[i]] = true
		}
	}
	return Filter(nodes, keep)
}

// Filter keeps the marked nodes, each indented under the kept nodes that hold it.
func Filter(nodes []Node, keep []bool) []Node {
	parent := parents(nodes)
	depthInside := make([]int, len(nodes))
	var kept []Node
	for i, node := range nodes {
		if parent[i] >= 0 {
			depthInside[i] = depthInside[parent[i]]
		}
		if keep[i] {
			node.Depth = depthInside[i]
			kept = append(kept, node)
			depthInside[i]++
		}
	}
	return kept
}
