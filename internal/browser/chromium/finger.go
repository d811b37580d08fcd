package chromium

import (
	"context"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// dispatchTouch is Input.dispatchTouchEvent with only what one finger needs.
var dispatchTouch = protocol.Command[touchParams, protocol.Empty]{Method: input.DispatchTouchEvent.Method}

type touchParams struct {
	Type   string         `json:"type"`
	Points []engine.Point `json:"touchPoints"`
}

// Limit is part of engine.Limited.
func (t *tab) Limit(of engine.Need) engine.Limit {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	if of == engine.Touching && !t.browser.emulation.Device.Mobile {
		return engine.NoTouchScreen
	}
	return engine.Limit{}
}

func (t *tab) Touch(ctx context.Context, path ...engine.Point) error {
	return t.race(ctx, func(ctx context.Context) error {
		pan, err := t.pan(ctx)
		if err != nil {
			return err
		}
		for i, point := range path {
			event := touchParams{Type: "touchStart", Points: []engine.Point{{X: point.X - pan.X, Y: point.Y - pan.Y}}}
			if i > 0 {
				event.Type = "touchMove"
				time.Sleep(engine.TouchStep)
			}
			if _, err = cdp.Call(ctx, t.session, dispatchTouch, event); err != nil {
				break
			}
		}
		if len(path) > 1 && err == nil {
			time.Sleep(engine.TouchRest)
		}
		// The finger is lifted even after a failure, or it would be a second one next time.
		lifted := cdp.Send(t.session, dispatchTouch, touchParams{Type: "touchEnd", Points: []engine.Point{}})
		if err != nil {
			return err
		}
		return cdp.WaitAll(ctx, lifted)
	})
}
