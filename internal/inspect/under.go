package inspect

import (
	"bytes"
	"context"
	"image"
	"image/png"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/snapshot"
)

// ScreenshotWithElements takes a PNG, lets choose pick areas of it in its own pixels, and names the elements that are
// drawn in each, likeliest first. It is one call because they must be measured while the page is still frozen as it
// was for the screenshot.
func (p *Inspector) ScreenshotWithElements(
	ctx context.Context, framing Framing, choose func(Screenshot) ([]image.Rectangle, error),
) (under [][]Located, err error) {
	framing.Format = "png"
	_, err = p.screenshot(ctx, framing, func(ctx context.Context, screenshot Screenshot, shown engine.Rect) error {
		chosen, err := choose(screenshot)
		if err != nil || len(chosen) == 0 {
			return err
		}
		size, err := png.DecodeConfig(bytes.NewReader(screenshot.Data))
		if err != nil {
			return err
		}
		scale := shown.Width / float64(size.Width)
		areas := make([]snapshot.Box, len(chosen))
		for i, area := range chosen {
			areas[i] = snapshot.Box{
				Left: shown.X + float64(area.Min.X)*scale, Top: shown.Y + float64(area.Min.Y)*scale,
				Right: shown.X + float64(area.Max.X)*scale, Bottom: shown.Y + float64(area.Max.Y)*scale,
			}
		}
		documents, err := p.Documents(ctx)
		if err == nil {
			under, err = p.elementsUnder(ctx, wholeOf(documents[0], documents), areas)
		}
		return err
	})
	return under, err
}

// elementsUnder takes areas in the viewport of the region's document.
func (p *Inspector) elementsUnder(ctx context.Context, where page.Region, areas []snapshot.Box) ([][]Located, error) {
	found, err := page.Call(ctx, where.Document, jsElementsUnder(areas))
	under := make([][]Located, len(areas))
	for i, elements := range found {
		for _, each := range elements {
			inner, err := p.underFrame(ctx, where, each.Frame, areas[i])
			if err != nil {
				return nil, err
			}
			if len(inner) == 0 {
				inner = []Located{*p.locate(where.Document, &frameElement{each.Node, each.Selector})}
			}
			under[i] = append(under[i], inner...)
		}
	}
	return under, err
}

// underFrame gives nothing for an element that is no frame, or whose frame does not answer.
func (p *Inspector) underFrame(ctx context.Context, where page.Region, id string, area snapshot.Box) ([]Located,
	error) {
	frame := where.Frame(where.Document, id)
	if frame == nil {
		return nil, nil
	}
	unit, err := page.Call(ctx, where.Document, page.PointsThroughCall(id, []engine.Point{{}, {X: 1, Y: 1}}))
	if err != nil || unit[0].X >= unit[1].X || unit[0].Y >= unit[1].Y {
		return nil, err
	}
	x := func(outer float64) float64 { return (outer - unit[0].X) / (unit[1].X - unit[0].X) }
	y := func(outer float64) float64 { return (outer - unit[0].Y) / (unit[1].Y - unit[0].Y) }
	limited, cancel := page.FrameContext(ctx, 0)
	defer cancel()
	under, err := p.elementsUnder(limited, wholeOf(frame, where.Documents),
		[]snapshot.Box{{Left: x(area.Left), Top: y(area.Top), Right: x(area.Right), Bottom: y(area.Bottom)}})
	if page.FrameFailed(ctx, err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return under[0], nil
}

type drawn struct {
	Node     snapshot.Node `json:"node"`
	Selector string        `json:"selector"`
	Frame    string        `json:"frame"`
}
