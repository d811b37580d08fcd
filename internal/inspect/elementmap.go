package inspect

import (
	"bytes"
	"context"
	"image/png"
	"math"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/snapshot"
)

// Mapped takes a stable PNG of an element, or else of the whole page, with the element map of what it shows.
func (p *Inspector) Mapped(
	ctx context.Context, target locator.Target,
) (screenshot Screenshot, record baseline.ElementMap, err error) {
	framing := Framing{Full: target == "", Target: target, Stable: true, Format: "png"}
	screenshot, err = p.screenshot(
		ctx,
		framing,
		func(ctx context.Context, screenshot Screenshot, shown engine.Rect) error {
			size, err := png.DecodeConfig(bytes.NewReader(screenshot.Data))
			if err != nil {
				return err
			}
			documents, err := p.Documents(ctx)
			if err != nil {
				return err
			}
			record.Scale = math.Round(100*float64(size.Width)/shown.Width) / 100
			record.Elements, err = drawnIn(ctx, wholeOf(documents[0], documents),
				baseline.Box{shown.X, shown.Y, shown.Width, shown.Height}, baseline.MostElements)
			for i := range record.Elements {
				record.Elements[i].Box = record.Elements[i].Box.Mapped(-shown.X, -shown.Y, 1)
			}
			return err
		},
	)
	record.Rewrite(p.Credentials().Hide)
	return screenshot, record, err
}

// drawnIn lists a document's elements in an area of its viewport, with those of each frame after the frame's own.
func drawnIn(ctx context.Context, where page.Region, area baseline.Box, most int) (all []baseline.Element, err error) {
	type drawn struct {
		baseline.Element
		Frame string `json:"frame"`
	}
	edges := snapshot.Box{Left: area[0], Top: area[1], Right: area[0] + area[2], Bottom: area[1] + area[3]}
	found, err := page.Call(ctx, where.Document, jsElementMap[[]drawn](edges, most))
	most -= len(found)
	for _, each := range found {
		all = append(all, each.Element)
		frame := where.Frame(where.Document, each.Frame)
		if frame == nil || most <= 0 {
			continue
		}
		unit, err := page.Call(ctx, where.Document, page.PointsThroughCall(each.Frame, []engine.Point{{}, {X: 1, Y: 1}}))
		if err != nil || unit[0].X >= unit[1].X {
			continue
		}
		origin, scale := unit[0], unit[1].X-unit[0].X
		limited, cancel := page.FrameContext(ctx, 0)
		// A frame that does not answer is still in the screenshot, and is named as a whole.
		inner, _ := drawnIn(limited, wholeOf(frame, where.Documents),
			each.Box.Mapped(-origin.X/scale, -origin.Y/scale, 1/scale), most)
		cancel()
		for _, element := range inner {
			element.Depth, element.Box = element.Depth+each.Depth+1, element.Box.Mapped(origin.X, origin.Y, scale)
			all, most = append(all, element), most-1
		}
	}
	return all, err
}

// wholeOf is the region that covers one of the documents.
func wholeOf(document engine.Document, all []engine.Document) page.Region {
	return page.Region{Element: page.Element{Document: document}, Documents: all}
}
