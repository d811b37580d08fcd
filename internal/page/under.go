package page

import (
	"bytes"
	"context"
	"image"
	"image/png"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/snapshot"
)

// ScreenshotWithElements takes a PNG, lets choose pick areas of it in its own pixels, and names the
// elements that are drawn in each, likeliest first. It is one call because they must be measured
// while the page is still posed as it was for the screenshot.
func (p *Page) ScreenshotWithElements(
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
		documents, err := p.documents(ctx)
		if err == nil {
			under, err = p.elementsUnder(ctx, region{element{document: documents[0]}, documents}, areas)
		}
		return err
	})
	return under, err
}

// elementsUnder takes areas in the viewport of the region's document.
func (p *Page) elementsUnder(ctx context.Context, where region, areas []snapshot.Box) ([][]Located, error) {
	found, err := call(ctx, where.document, jsElementsUnder(areas))
	under := make([][]Located, len(areas))
	for i, elements := range found {
		for _, each := range elements {
			inner, err := p.underFrame(ctx, where, each.Frame, areas[i])
			if err != nil {
				return nil, err
			}
			if len(inner) == 0 {
				inner = []Located{*p.locate(where.document, &frameElement{each.Node, each.Selector})}
			}
			under[i] = append(under[i], inner...)
		}
	}
	return under, err
}

// underFrame gives nothing for an element that is no frame, or whose frame does not answer.
func (p *Page) underFrame(ctx context.Context, where region, id string, area snapshot.Box) ([]Located, error) {
	frame := where.frame(where.document, id)
	if frame == nil {
		return nil, nil
	}
	unit, err := call(ctx, where.document, jsPointsThrough(id, []engine.Point{{}, {X: 1, Y: 1}}))
	if err != nil || unit[0].X >= unit[1].X || unit[0].Y >= unit[1].Y {
		return nil, err
	}
	x := func(outer float64) float64 { return (outer - unit[0].X) / (unit[1].X - unit[0].X) }
	y := func(outer float64) float64 { return (outer - unit[0].Y) / (unit[1].Y - unit[0].Y) }
	limited, cancel := frameContext(ctx, 0)
	defer cancel()
	under, err := p.elementsUnder(limited, region{element{document: frame}, where.documents},
		[]snapshot.Box{{Left: x(area.Left), Top: y(area.Top), Right: x(area.Right), Bottom: y(area.Bottom)}})
	if frameFailed(ctx, err) {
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
