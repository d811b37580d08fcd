package command

import (
	"crypto/rand"
	"fmt"
)

// Boundary marks text that came from a page. Each reply has a nonce of its own, so one that
// is typed back into a page tells the page nothing.
type Boundary struct {
	Nonce  string `json:"nonce"`
	Origin string `json:"origin"`
}

// BoundaryBytes is about what the markers add to a reply.
const BoundaryBytes = 160

// NewBoundary makes one for an origin, which is a single word.
func NewBoundary(origin string) *Boundary {
	const length = 16
	return &Boundary{rand.Text()[:length], origin}
}

// Begin returns the opening marker.
func (b *Boundary) Begin() string {
	return fmt.Sprintf("--- PAGE_CONTENT nonce=%s origin=%s ---", b.Nonce, b.Origin)
}

// End returns the closing marker.
func (b *Boundary) End() string { return fmt.Sprintf("--- END_PAGE_CONTENT nonce=%s ---", b.Nonce) }

// Wrap puts text between the markers. Without a boundary, or without text, it changes nothing.
func (b *Boundary) Wrap(text string) string {
	if b == nil || text == "" {
		return text
	}
	return b.Begin() + "\n" + text + "\n" + b.End()
}

// ManyOrigins is the origin of a boundary around text from several pages.
const ManyOrigins = "several"
