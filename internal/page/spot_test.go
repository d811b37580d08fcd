package page

import (
	"testing"

	"github.com/reins/reins/internal/base/fault"
)

func TestSpots(t *testing.T) {
	for text, want := range map[string]struct {
		x, y   Length
		inside bool
	}{
		"20,10":        {Length{Pixels: 20}, Length{Pixels: 10}, true},
		"2.5px , 100%": {Length{Pixels: 2.5}, Length{Share: 1}, true},
		"-1,0":         {Length{Pixels: -1}, Length{}, false},
		"0,150%":       {Length{}, Length{Share: 1.5}, false},
	} {
		if got, err := ParseSpot("--at", text); err != nil || got.X != want.x || got.Y != want.y || got.IsInside() != want.inside {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"20", "20,", "1,2,3", "20 10", "NaN,0", "0,Inf", "1e7,0", "2em,0"} {
		if _, err := ParseSpot("--at", text); !fault.Is(err, fault.Usage) {
			t.Errorf("%q gave %v", text, err)
		}
	}
	if none, err := ParseSpot("--at", ""); none != nil || err != nil || !none.IsInside() {
		t.Errorf("no text gave %v, %v", none, err)
	}
}
