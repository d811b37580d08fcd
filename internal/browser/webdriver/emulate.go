package webdriver

import (
	"context"
	"reflect"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// Emulate can only size the window.
func (b *Browser) Emulate(ctx context.Context, emulation engine.Emulation) error {
	wanted := emulation.Device
	if emulation.Device = (engine.Device{}); len(emulation.Headers)+len(emulation.Routes) == 0 {
		emulation.Headers, emulation.Routes = nil, nil
	}
	if !reflect.ValueOf(emulation).IsZero() || wanted.Mobile || wanted.UserAgent != "" ||
		wanted.Scale != 0 && wanted.Scale != 1 {
		return fault.New(fault.Unsupported, "over WebDriver nothing can be emulated but the viewport's width and height").
			WithHint("use Chrome or Chromium; in the place of a phone, a size such as 480x800 may do")
	}
	// The default size is not required, since the screen may be too small for it.
	usual := wanted.Width == 0 || wanted == engine.DefaultDevice
	switch {
	case b.isPhone() && usual:
		return nil
	case b.isPhone():
		return fault.New(fault.Unsupported, "a phone's screen has one size").WithHint("choose another phone with --device")
	case usual:
		wanted = engine.DefaultDevice
	}
	return b.inTurn(ctx, func(u turn) error {
		if b.size == wanted {
			return nil
		}
		got, err := u.resizeAll(wanted)
		if b.size = got; got == wanted ||
			usual && (err == nil || isRefusal(err, "unsupported operation", "unknown command")) {
			return nil
		}
		if err != nil {
			return err
		}
		return fault.New(fault.Unsupported, "this browser's window cannot have a viewport of %dx%d; it made %dx%d",
			wanted.Width, wanted.Height, got.Width, got.Height).
			WithHint("choose a size that its window and screen allow")
	})
}

func (u turn) resizeAll(wanted engine.Device) (got engine.Device, err error) {
	tabs := u.openTabs()
	if len(tabs) == 0 {
		return u.resize(wanted)
	}
	for _, each := range tabs {
		if err = u.enter(each, nil); err == nil {
			got, err = u.resize(wanted)
		}
		if err != nil || got != wanted {
			break
		}
	}
	return got, err
}

// resize allows for the window's own bars, and for a page that learns of its size late.
func (u turn) resize(wanted engine.Device) (got engine.Device, err error) {
	const tries, waits, wait = 3, 25, 20 * time.Millisecond
	measure := func() error { return u.execute(&got, "return {width: innerWidth, height: innerHeight, scale: 1}") }
	if u.bidi != nil {
		var handle string
		if err := u.get("window", &handle); err != nil {
			return got, err
		}
		return wanted, u.setViewport(handle, wanted)
	}
	err = measure()
	for try := 0; try < tries && err == nil && got != wanted; try++ {
		var window engine.Rect
		if err := u.get("window/rect", &window); err != nil {
			return got, err
		}
		before := got
		err = u.post(
			"window/rect",
			object{
				"width": int(window.Width) + wanted.Width - got.Width, "height": int(window.Height) + wanted.Height - got.Height,
			},
		)
		for i := 0; i < waits && err == nil && got == before; i++ {
			time.Sleep(min(time.Duration(i), 1) * wait)
			err = measure()
		}
	}
	return got, err
}
