package page

import (
	"context"
	"math"

	"github.com/reins/reins/internal/engine"
)

type metrics struct {
	// Viewport's X and Y are how far the page is scrolled.
	Viewport engine.Rect `json:"viewport"`
	Page     engine.Rect `json:"page"`
	Scale    float64     `json:"scale"`
}

func (p *Page) metrics(ctx context.Context) (metrics, error) {
	return onTop[metrics](ctx, p, "pageMetrics", nil)
}

// Framing says what a picture shows: the viewport, unless Full or Target is given.
type Framing struct {
	Full   bool
	Target Target
	// Annotate draws the refs of the controls on the picture, which must then be a PNG.
	Annotate bool
	// Format is png, jpeg or webp.
	Format string
}

// Picture is a screenshot.
type Picture struct {
	Data []byte
	// Legend has a line for each ref that is drawn on it.
	Legend string
}

// Screenshot takes a picture of the page.
func (p *Page) Screenshot(ctx context.Context, framing Framing) (Picture, error) {
	shot := engine.Shot{Format: framing.Format}
	var box engine.Rect
	if framing.Target != "" {
		err := p.withElement(ctx, framing.Target, looking{}, func(ctx context.Context, found element) (err error) {
			if err = p.reveal(ctx, found, false); err == nil {
				box, err = boxOf(ctx, found)
			}
			return err
		})
		if err != nil {
			return Picture{}, err
		}
	}
	var size metrics
	if framing.Full || framing.Target != "" || framing.Annotate {
		var err error
		if size, err = p.metrics(ctx); err != nil {
			return Picture{}, err
		}
	}
	view, area := size.Viewport, size.Viewport
	if framing.Target != "" {
		left, top := math.Floor(box.X+view.X), math.Floor(box.Y+view.Y)
		area = engine.Rect{X: left, Y: top, Width: math.Ceil(box.X+view.X+box.Width) - left, Height: math.Ceil(box.Y+view.Y+box.Height) - top}
	} else if framing.Full {
		area = size.Page
	}
	if area != view {
		shot.Clip = &area
		shot.BeyondViewport = area.X < view.X || area.Y < view.Y || area.X+area.Width > view.X+view.Width+1 || area.Y+area.Height > view.Y+view.Height+1
	}
	ctx, cancel := context.WithTimeout(ctx, p.options.Navigation+answerGrace)
	defer cancel()
	data, err := p.tab.Screenshot(ctx, shot)
	if err != nil || !framing.Annotate {
		return Picture{Data: data}, err
	}
	area.X, area.Y = area.X-view.X, area.Y-view.Y
	return p.annotate(ctx, data, area, shot.BeyondViewport)
}
