package chromium

import (
	"cmp"
	"context"

	"github.com/chromedp/cdproto/page"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

func (t *tab) Video(ctx context.Context, on bool) error {
	const quality, longestSide = 90, 1920
	if t.recordingVideo.Store(on); !on {
		cdp.Send(t.session, page.StopScreencast, none)
		return nil
	}
	// Sent even while a dialog is open, so that recording begins once it has closed.
	started := cdp.Send(t.session, page.StartScreencast, page.StartScreencastParams{
		Format: "jpeg", Quality: new(int64(quality)), MaxWidth: longestSide, MaxHeight: longestSide,
	})
	return t.race(ctx, started.Wait)
}

func (t *tab) painted(e page.EventScreencastFrame) {
	cdp.Send(t.session, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: e.SessionID})
	if !t.recordingVideo.Load() {
		return
	}
	t.browser.options.Listen(
		engine.Painted{JPEG: e.Data, Width: e.Metadata.DeviceWidth / cmp.Or(e.Metadata.PageScaleFactor, 1)})
}

// keepDrawing starts a screencast of an attached browser's tab and discards its frames. Chrome draws a background tab
// only during a screencast, so a screenshot would otherwise wait for ever.
func (t *tab) keepDrawing() (stop func()) {
	if t.browser.guest == nil || t.recordingVideo.Load() {
		return func() {}
	}
	cdp.Send(t.session, page.StartScreencast, page.StartScreencastParams{Format: "jpeg", MaxWidth: 16, MaxHeight: 16})
	return func() { cdp.Send(t.session, page.StopScreencast, none) }
}
