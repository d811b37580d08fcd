package chromium

import (
	"cmp"
	"context"

	"github.com/chromedp/cdproto/page"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

func (t *tab) Screenshot(ctx context.Context, shot engine.Shot) ([]byte, error) {
	params := page.CaptureScreenshotParams{
		Format:                page.CaptureScreenshotFormat(shot.Format),
		CaptureBeyondViewport: &shot.BeyondViewport,
		OptimizeForSpeed:      new(true),
	}
	if clip := shot.Clip; clip != nil {
		params.Clip = &page.Viewport{
			X: clip.X, Y: clip.Y, Width: clip.Width, Height: clip.Height, Scale: cmp.Or(shot.Zoom, 1),
		}
	}
	var screenshot page.CaptureScreenshotResult
	err := t.race(ctx, func(ctx context.Context) (err error) {
		defer t.keepDrawing()()
		capture := cdp.Send(t.session, page.CaptureScreenshot, params)
		if shot.BeyondViewport {
			t.renewTouch()
			defer t.renewTouch()
		}
		screenshot, err = capture.Result(ctx)
		return err
	})
	return screenshot.Data, err
}

func (t *tab) PDF(ctx context.Context, paper engine.Paper) ([]byte, error) {
	printed, err := ask(ctx, t, t.session, page.PrintToPDF, page.PrintToPDFParams{
		PaperWidth: paper.Width, PaperHeight: paper.Height, Landscape: &paper.Landscape,
		PrintBackground: new(true), PreferCSSPageSize: new(true), GenerateTaggedPDF: new(true),
	})
	return printed.Data, err
}
