package snapshot

import (
	"slices"
)

// span is nodes[start:end].
type span struct{ start, end int }

// bar is a header or footer without a role: the controls with which a page, or its main part, begins or ends.
type bar struct {
	span
	fingerprint uint64
}

// barsOf gives, for each such place, every size that its bar may have, the smallest first.
func barsOf(nodes []Node) (places [][]bar) {
	holders := []span{{0, len(nodes)}}
	for i := range nodes {
		if nodes[i].Role == "main" {
			holders = append(holders, span{i + 1, subtreeEnd(nodes, i)})
		}
	}
	for _, holder := range holders {
		var pieces []span
		for i := holder.start; i < holder.end; i = pieces[len(pieces)-1].end {
			pieces = append(pieces, span{i, subtreeEnd(nodes, i)})
		}
		places = append(places, barsFrom(nodes, pieces))
		slices.Reverse(pieces)
		places = append(places, barsFrom(nodes, pieces))
	}
	return places
}

func barsFrom(nodes []Node, pieces []span) (sizes []bar) {
	// A landmark at the very edge is folded by itself.
	for len(pieces) > 0 && isLandmark(&nodes[pieces[0].start]) {
		pieces = pieces[1:]
	}
	if len(pieces) == 0 {
		return nil
	}
	grown := bar{span: pieces[0]}
	// The last piece is left out, since what fills its holder is the content.
	for _, piece := range pieces[:len(pieces)-1] {
		lines := nodes[piece.start:piece.end]
		if isContent(lines) {
			break
		}
		grown = bar{span{min(grown.start, piece.start), max(grown.end, piece.end)}, fingerprint(grown.fingerprint, lines)}
		// A text at its inner end may be a message that has come twice.
		if slices.ContainsFunc(lines, func(node Node) bool { return node.Operable }) {
			sizes = append(sizes, grown)
		}
	}
	return sizes
}

var (
	contentRoles = []string{
		"main", "heading", "alert", "status", "log", "article", "table", "grid", "dialog", "alertdialog", "iframe",
	}
	entryRoles = []string{"textbox", "searchbox", "spinbutton", "checkbox", "radio"}
)

// isContent tells what a caller has come to read or fill in, even if the last page had the same. One field may be a
// search box.
func isContent(lines []Node) bool {
	const longestCaption = 40
	fields := 0
	for i := range lines {
		node := &lines[i]
		if slices.Contains(entryRoles, node.Role) {
			fields++
		}
		if fields > 1 || node.Focused || slices.Contains(contentRoles, node.Role) ||
			!node.Operable && len(node.Name) > longestCaption {
			return true
		}
	}
	return false
}

// repeatedBars gives the line that stands for each bar of the last page, by the place of its first node.
func repeatedBars(nodes []Node, how Folding) map[int]Node {
	groups := map[int]Node{}
	var taken []span
	for _, sizes := range barsOf(nodes) {
		var best span
		for _, each := range sizes {
			overlaps := slices.ContainsFunc(taken,
				func(other span) bool { return other.start < each.end && each.start < other.end })
			used := slices.ContainsFunc(nodes[each.start:each.end],
				func(node Node) bool { return slices.Contains(how.Used, node.Label()) })
			if overlaps || used || !how.Last[each.fingerprint] {
				break
			}
			best = each.span
		}
		if group, ok := groupOf(nodes, best, how); ok {
			groups[best.start], taken = group, append(taken, best)
		}
	}
	return groups
}

func groupOf(nodes []Node, at span, how Folding) (Node, bool) {
	lines := nodes[at.start:at.end]
	controls := slices.DeleteFunc(slices.Clone(lines), func(node Node) bool { return !node.Operable })
	if len(controls) < fewestFolded || 2*len(controls) <= len(lines) {
		return Node{}, false
	}
	first := lines[0]
	record := how.Enclose(&controls[0], &controls[len(controls)-1])
	return Node{
		Role: "group", Operable: true, Record: record, Document: first.Document, Depth: first.Depth, Y: first.Y,
		Folded: lines, Remark: foldedRemark(len(lines)),
	}, record != 0
}
