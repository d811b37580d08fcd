package page

import (
	"context"

	"github.com/reins/reins/internal/browser/engine"
)

type metrics struct {
	// Viewport's X and Y are how far the page is scrolled.
	Viewport engine.Rect `json:"viewport"`
	// Visible is the part of the viewport that is on screen, which on a phone may be less.
	Visible engine.Rect `json:"visible"`
	Page    engine.Rect `json:"page"`
	Scale   float64     `json:"scale"`
	Zoom    float64     `json:"zoom"`
}

func (p *Page) metrics(ctx context.Context) (metrics, error) {
	return onTop(ctx, p, jsPageMetrics())
}
