package chromium

import (
	"cmp"
	"context"

	"github.com/chromedp/cdproto/page"

	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/engine"
)

func (t *tab) Film(ctx context.Context, on bool) error {
	const quality, longestSide = 90, 1920
	if t.filmed.Store(on); !on {
		cdp.Send(t.session, page.StopScreencast, none)
		return nil
	}
	// Sent even while a dialog is open, so that filming begins once it has closed.
	started := cdp.Send(t.session, page.StartScreencast, page.StartScreencastParams{
		Format: "jpeg", Quality: new(int64(quality)), MaxWidth: longestSide, MaxHeight: longestSide,
	})
	return t.race(ctx, started.Wait)
}

func (t *tab) painted(e page.EventScreencastFrame) {
	cdp.Send(t.session, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: e.SessionID})
	t.browser.options.Listen(engine.Painted{Tab: t, JPEG: e.Data, Width: e.Metadata.DeviceWidth / cmp.Or(e.Metadata.PageScaleFactor, 1)})
}
