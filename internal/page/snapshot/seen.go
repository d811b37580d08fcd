package snapshot

import (
	"hash/maphash"
	"strings"
)

// mostSeen bounds the memory. Past it, lines that come into view are printed once more.
const mostSeen = 20_000

// Seen remembers which lines the caller has been shown, by their words. The zero value is empty.
type Seen struct{ lines map[uint64]bool }

func wordsOf(node *Node) uint64 {
	return maphash.String(seed, node.Role+" "+node.Name+" "+strings.Join(node.Cells, " "))
}

// Add remembers lines, and those that they stand for.
func (s *Seen) Add(nodes ...Node) {
	for i := range nodes {
		if s.lines == nil || len(s.lines) >= mostSeen {
			s.lines = map[uint64]bool{}
		}
		s.lines[wordsOf(&nodes[i])] = true
		s.Add(nodes[i].Folded...)
	}
}

func (s *Seen) lacks(node *Node) bool { return s != nil && !s.lines[wordsOf(node)] }
