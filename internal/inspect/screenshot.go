package inspect

import (
	"context"
	"fmt"
	"math"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/device"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

// Framing says what a screenshot shows: the viewport, unless Full or Target is given.
type Framing struct {
	Full   bool
	Target locator.Target
	// Annotate draws the refs of the controls on the screenshot, which must then be a PNG.
	Annotate bool
	// Stable waits for fonts and images and stops what moves, so that the pixels repeat.
	Stable bool
	// Format is png, jpeg or webp.
	Format string
}

// Screenshot is a screenshot or a PDF.
type Screenshot struct {
	Data []byte
	// Legend has a line for each ref that is drawn on it.
	Legend string
	// Caveats name what may be missing from it.
	Caveats []string
	// Problems lists those since the last action. The next action reports them too.
	Problems []string
}

// Screenshot takes a screenshot of the page.
func (p *Inspector) Screenshot(ctx context.Context, framing Framing) (Screenshot, error) {
	return p.screenshot(ctx, framing, nil)
}

// screenshot calls whileFrozen while the page is still as the screenshot shows it. shown is the screenshot's area in
// the top viewport's coordinates.
func (p *Inspector) screenshot(
	ctx context.Context, framing Framing,
	whileFrozen func(ctx context.Context, screenshot Screenshot, shown engine.Rect) error,
) (Screenshot, error) {
	frozen := p.freeze()
	if framing.Full || framing.Target != "" || framing.Stable {
		defer frozen.release(ctx)
	}
	box, err := frozen.arrange(ctx, framing)
	if err != nil {
		return Screenshot{}, err
	}
	var size page.Metrics
	if framing.Full || framing.Target != "" || framing.Annotate || whileFrozen != nil {
		if size, err = p.Metrics(ctx); err != nil {
			return Screenshot{}, err
		}
	}
	area := size.Visible
	if framing.Target != "" {
		box.X, box.Y = box.X+size.Viewport.X, box.Y+size.Viewport.Y
		area = wholePixels(box)
	} else if framing.Full {
		area = size.Page
	}
	shot := engine.Shot{Format: framing.Format, Zoom: size.Zoom}
	if area != size.Visible {
		if area, err = frozen.limit(area, size.Scale*size.Zoom, framing.Format); err != nil {
			return Screenshot{}, err
		}
		shot.Clip, shot.BeyondViewport = &area, !encloses(size.Visible, area)
	}
	ctx, cancel := context.WithTimeout(ctx, p.Options().Navigation+page.AnswerGrace)
	defer cancel()
	var screenshot Screenshot
	shown := engine.Rect{X: area.X - size.Viewport.X, Y: area.Y - size.Viewport.Y, Width: area.Width, Height: area.Height}
	if screenshot.Data, err = p.Tab().Screenshot(ctx, shot); err == nil && framing.Annotate {
		screenshot, err = p.annotate(ctx, screenshot.Data, shown, shot.BeyondViewport)
	}
	screenshot.Caveats, screenshot.Problems = frozen.caveats, p.PendingProblems()
	if err == nil && whileFrozen != nil {
		err = whileFrozen(ctx, screenshot, shown)
	}
	return screenshot, err
}

// arrange prepares the page, and gives the box of the target, if there is one.
func (p *freeze) arrange(ctx context.Context, framing Framing) (box engine.Rect, err error) {
	finish := func(ctx context.Context, beyondViewport bool) error {
		if framing.Stable {
			return p.steady(ctx, beyondViewport)
		} else if beyondViewport {
			return p.awaitImages(ctx, true)
		}
		return nil
	}
	if framing.Stable {
		if err := p.awaitRest(ctx, framing.Full); err != nil {
			return box, err
		}
	}
	if framing.Full {
		if _, err := page.OnTop(ctx, p.Page, jsUnfoldPage(min(p.Options().Settle, p.Options().Timeout/4))); err != nil {
			return box, err
		}
	}
	if framing.Target == "" {
		return box, finish(ctx, framing.Full)
	}
	err = p.WithElement(ctx, framing.Target, page.Lookup{}, func(ctx context.Context, found page.Element) error {
		if err := p.Reveal(ctx, found, false); err != nil {
			return err
		}
		isTall, err := page.Ask(ctx, found, jsUnfoldAround())
		if err == nil {
			err = finish(ctx, isTall)
		}
		if err == nil {
			_, err = page.Ask(ctx, found, jsUncover())
		}
		if err == nil {
			box, err = page.BoxOf(ctx, found)
		}
		return err
	})
	return box, err
}

// wholePixels rounds outwards, and drops what lies before the page's origin.
func wholePixels(box engine.Rect) engine.Rect {
	left, top := max(math.Floor(box.X), 0), max(math.Floor(box.Y), 0)
	return engine.Rect{
		X: left, Y: top, Width: max(math.Ceil(box.X+box.Width)-left, 1), Height: max(math.Ceil(box.Y+box.Height)-top, 1),
	}
}

func encloses(outer, inner engine.Rect) bool {
	return inner.X >= outer.X && inner.Y >= outer.Y && inner.X+inner.Width <= outer.X+outer.Width+1 &&
		inner.Y+inner.Height <= outer.Y+outer.Height+1
}

// mostPixels bounds a screenshot, each pixel of which takes the browser four bytes several times over.
const mostPixels = 100_000_000

// limit cuts an area to what can be drawn, and refuses one that the format cannot hold.
func (p *freeze) limit(area engine.Rect, scale float64, format string) (engine.Rect, error) {
	whole := area
	area.Width = min(area.Width, math.Floor(device.LongestDrawn/scale))
	area.Height = min(area.Height, math.Floor(mostPixels/(area.Width*scale*scale)))
	if longest := map[string]float64{"jpeg": 65500, "webp": 16383}[format]; longest > 0 &&
		max(area.Width, area.Height)*scale > longest {
		return area, fault.New(fault.TooLarge,
			"the picture would be %.0fx%.0f pixels, and a side of a %s may have at most %.0f", area.Width*scale,
			area.Height*scale, format, longest).
			WithHint("write a .png")
	}
	if area != whole {
		p.caveats = append(
			p.caveats,
			fmt.Sprintf("the picture shows only the first %.0fx%.0f of %.0fx%.0f px; --target takes a part", area.Width,
				area.Height, whole.Width, whole.Height),
		)
	}
	return area, nil
}

// PDF prints the page.
func (p *Inspector) PDF(ctx context.Context, paper engine.Paper) (Screenshot, error) {
	printer, err := engine.Printing.In(p.Tab())
	if err != nil {
		return Screenshot{}, err
	}
	frozen := p.freeze()
	defer frozen.release(ctx)
	if err := frozen.awaitImages(ctx, true); err != nil {
		return Screenshot{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, p.Options().Navigation+page.AnswerGrace)
	defer cancel()
	data, err := printer.PDF(ctx, paper)
	return Screenshot{Data: data, Caveats: frozen.caveats}, err
}
