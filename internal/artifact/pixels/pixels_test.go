package pixels

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/reins/reins/internal/base/fault"
)

// bar is a black bar on white, whose right edge is smoothed by a column of grey.
func bar(left, height int, fill, edge uint8) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, 40, height))
	paint := func(area image.Rectangle, shade uint8) {
		draw.Draw(img, area, image.NewUniform(color.Gray{Y: shade}), image.Point{}, draw.Src)
	}
	paint(img.Rect, 255)
	paint(image.Rect(left, 5, left+10, 15), fill)
	paint(image.Rect(left+10, 5, left+11, 15), edge)
	return img
}

func TestCompare(t *testing.T) {
	for name, test := range map[string]struct {
		after   *image.RGBA
		changed bool
	}{
		"the same":              {bar(5, 20, 0, 128), false},
		"another smoothing":     {bar(5, 20, 0, 180), false},
		"a colour barely off":   {bar(5, 20, 3, 128), false},
		"moved by one pixel":    {bar(6, 20, 0, 128), true},
		"a little lighter":      {bar(5, 20, 20, 128), true},
		"taller by a blank row": {bar(5, 21, 0, 128), true},
	} {
		if got := Compare(bar(5, 20, 0, 128), test.after); got.Changed > 0 != test.changed {
			t.Errorf("%s: %d pixels changed", name, got.Changed)
		}
	}
}

func TestHighlightMarksTheChange(t *testing.T) {
	before, after := bar(5, 20, 0, 128), bar(5, 20, 0, 128)
	after.Set(30, 17, color.Black)
	difference := Compare(before, after)
	encoded, _ := difference.Highlight()
	img, err := Decode(encoded, "diff")
	if err != nil {
		t.Fatal(err)
	}
	marked, plain := img.RGBAAt(30, 17), img.RGBAAt(8, 8)
	if difference.Changed != 1 || difference.Bounds != image.Rect(30, 17, 31, 18) || marked.R <= marked.G ||
		plain.R != plain.G {
		t.Errorf("%d pixels in %v, drawn as %v beside %v", difference.Changed, difference.Bounds, marked, plain)
	}
	if _, err := Decode(encoded[:len(encoded)/2], "cut"); !fault.Is(err, fault.Invalid) {
		t.Errorf("half a picture gave %v", err)
	}
}
