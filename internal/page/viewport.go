package page

import (
	"context"

	"github.com/reins/reins/internal/browser/engine"
)

// Metrics are a document's size and scroll position.
type Metrics struct {
	// Viewport's X and Y are how far the page is scrolled.
	Viewport engine.Rect `json:"viewport"`
	// Visible is the part of the viewport that is on screen, which on a phone may be less.
	Visible engine.Rect `json:"visible"`
	Page    engine.Rect `json:"page"`
	Scale   float64     `json:"scale"`
	Zoom    float64     `json:"zoom"`
}

// Metrics measures the top document.
func (p *Page) Metrics(ctx context.Context) (Metrics, error) {
	return OnTop(ctx, p, MetricsCall())
}
