package device

import (
	"fmt"
	"testing"

	"github.com/reins/reins/internal/base/fault"
)

func TestViewports(t *testing.T) {
	for viewport, want := range map[Viewport]string{
		"1280x720": "1280x720@1", " 800×600@1.5x ": "800x600@1.5", "8192X1@2": "8192x1@2",
		"iphone-se": "375x667@2", "iPhone SE landscape": "667x375@2", "desktop landscape": "1920x1080@1",
	} {
		if got, err := viewport.Device(); err != nil || fmt.Sprintf("%dx%d@%g", got.Width, got.Height, got.Scale) != want {
			t.Errorf("%q gave %+v, %v", viewport, got, err)
		}
	}
	for _, viewport := range []Viewport{"", "landscape", "iPhone 1", "1280", "0x5", "-5x5", "8193x1", "5x5@", "5x5@NaN", "5x5@5", "8192x1@3"} {
		if err := viewport.Validate(); !fault.Is(err, fault.Usage) {
			t.Errorf("%q gave %v", viewport, err)
		}
	}
}
