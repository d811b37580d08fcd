package chromium

import (
	"context"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// A headless Chrome has a mouse only because a launch flag says so. The flag and touch
// emulation write the same settings, and the later one wins. The flag is applied again at
// both ends of a capture beyond the viewport.

func (a *attachment) setTouch() cdp.Waiter {
	return cdp.Send(a.session, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{
		Enabled: a.browser.emulation.Device.Mobile, MaxTouchPoints: 5,
	})
}

// renewTouch applies touch emulation again, which removes the mouse from an emulated phone.
func (t *tab) renewTouch() {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	for _, each := range t.browser.targets {
		if t.browser.emulation.Device.Mobile && each.tab == t && each.kind != workerTarget {
			each.setTouch()
		}
	}
}

// renewMouse restores the mouse after a phone was emulated. If that fails, the next page has a mouse anyway.
func (t *tab) renewMouse(ctx context.Context) {
	if !t.browser.options.Headed {
		_, _ = t.Screenshot(ctx, engine.Shot{Format: "png", BeyondViewport: true, Clip: &engine.Rect{Width: 1, Height: 1}})
	}
}

// pan is how far a phone's screen has been moved over the layout viewport. Pages measure
// from the corner of the layout viewport, and input from that of the screen.
func (t *tab) pan(ctx context.Context) (engine.Point, error) {
	t.browser.mu.Lock()
	mobile := t.browser.emulation.Device.Mobile
	t.browser.mu.Unlock()
	if !mobile {
		return engine.Point{}, nil
	}
	metrics, err := cdp.Call(ctx, t.session, page.GetLayoutMetrics, none)
	if err != nil || metrics.CSSVisualViewport == nil {
		return engine.Point{}, documentError(err)
	}
	return engine.Point{X: metrics.CSSVisualViewport.OffsetX, Y: metrics.CSSVisualViewport.OffsetY}, nil
}
