package snapshot

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"unicode"
)

// Landmarks is a fingerprint of each header, menu and footer of a page.
type Landmarks map[uint64]bool

// Folding fewer lines would save less than its own remark costs.
const fewestFolded = 4

var (
	landmarkRoles = []string{"banner", "navigation", "contentinfo", "complementary", "toolbar"}
	seed          = maphash.MakeSeed()
)

func isLandmark(node *Node) bool { return slices.Contains(landmarkRoles, node.Role) }

// fingerprint goes on from that of the lines before, if any.
func fingerprint(before uint64, nodes []Node) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	maphash.WriteComparable(&hash, before)
	for _, node := range nodes {
		// A menu is the same menu whichever of its entries is the current one.
		node.States = slices.DeleteFunc(slices.Clone(node.States),
			func(state string) bool { return state == "current" || state == "active" })
		node.URL = ""
		text := node.Text()
		// Numbers in a footer are render times and dates. In a header they may be a cart or an inbox.
		if nodes[0].Role == "contentinfo" {
			text = strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "0")
		}
		hash.WriteString(text)
		hash.WriteByte(0)
	}
	return hash.Sum64()
}

// LandmarksOf remembers the landmarks among nodes that the caller has been shown, folded or not.
func LandmarksOf(shown []Node) Landmarks {
	var nodes []Node
	for _, node := range shown {
		if node.Folded == nil {
			nodes = append(nodes, node)
		}
		nodes = append(nodes, node.Folded...)
	}
	found := Landmarks{}
	for i := range nodes {
		if isLandmark(&nodes[i]) {
			found[fingerprint(0, nodes[i:subtreeEnd(nodes, i)])] = true
		}
	}
	for _, sizes := range barsOf(nodes) {
		for _, each := range sizes {
			found[each.fingerprint] = true
		}
	}
	return found
}

// Folding says what may be folded.
type Folding struct {
	Last Landmarks
	// Used are the labels of the controls that led here. The caller may want them again, as with "Next".
	Used []string
	// Enclose gives the record of an element around two controls, or 0.
	Enclose func(first, last *Node) int
}

// Fold replaces each piece of landmarks that the last page had too by one line with a ref.
func Fold(nodes []Node, how Folding) []Node {
	bars := repeatedBars(nodes, how)
	var result []Node
	for i := 0; i < len(nodes); {
		node, end := nodes[i], i+1
		if group, ok := bars[i]; ok {
			node, end = group, i+len(group.Folded)
		} else if isLandmark(&node) {
			if whole := nodes[i:subtreeEnd(nodes, i)]; len(whole) >= fewestFolded && how.Last[fingerprint(0, whole)] {
				node.Operable, node.Folded, node.Remark = true, whole, foldedRemark(len(whole)-1)
				end = i + len(whole)
			}
		}
		result, i = append(result, node), end
	}
	return result
}

func foldedRemark(lines int) string { return fmt.Sprintf("(%d lines as on the last page)", lines) }
