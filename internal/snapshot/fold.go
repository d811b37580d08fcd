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
const fewestFolded = 3

var (
	landmarkRoles = []string{"banner", "navigation", "contentinfo", "complementary", "toolbar"}
	seed          = maphash.MakeSeed()
)

func fingerprint(nodes []Node) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	for _, node := range nodes {
		// A menu is the same menu whichever of its entries is the current one.
		node.States = slices.DeleteFunc(slices.Clone(node.States), func(state string) bool { return state == "current" || state == "active" })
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

// LandmarksOf remembers the landmarks among nodes that the caller has been shown.
func LandmarksOf(nodes []Node) Landmarks {
	found := Landmarks{}
	for i := range nodes {
		if slices.Contains(landmarkRoles, nodes[i].Role) {
			found[fingerprint(nodes[i:subtreeEnd(nodes, i)])] = true
		}
	}
	return found
}

// Fold replaces each landmark that the last page had too by one line with a ref. It also
// returns those landmarks, which the caller still knows.
func Fold(nodes []Node, last Landmarks) ([]Node, Landmarks) {
	var result []Node
	folded := Landmarks{}
	for i := 0; i < len(nodes); i++ {
		node := nodes[i]
		if slices.Contains(landmarkRoles, node.Role) {
			if end := subtreeEnd(nodes, i); end-i > fewestFolded && last[fingerprint(nodes[i:end])] {
				for each := range LandmarksOf(nodes[i:end]) {
					folded[each] = true
				}
				node.Operable, node.Remark = true, fmt.Sprintf("(%d lines as on the last page)", end-i-1)
				i = end - 1
			}
		}
		result = append(result, node)
	}
	return result, folded
}
