// Package pixels compares two screenshots of a page.
package pixels

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	"github.com/reins/reins/internal/base/fault"
)

const (
	// mostPixels is 400 MB in memory, or 78,000 rows of a page that is 1,280 wide.
	mostPixels = 100_000_000
	// DefaultThreshold is how far a colour channel may be off, as a share of its range, without anyone seeing it.
	DefaultThreshold = 0.024
)

// Decode reads a PNG, whose name is for the error.
func Decode(data []byte, name string) (*image.RGBA, error) {
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err == nil && int64(size.Width)*int64(size.Height) > mostPixels {
		return nil, fault.New(fault.TooLarge, "%s is %dx%d, and at most %d pixels can be compared", name, size.Width,
			size.Height, mostPixels).
			WithHint("compare one element")
	}
	var decoded image.Image
	if err == nil {
		decoded, err = png.Decode(bytes.NewReader(data))
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s is not a PNG picture: %s", name, err).
			WithHint("if it is kept in Git LFS, fetch it; --update-baselines writes it anew")
	}
	if direct, ok := decoded.(*image.RGBA); ok {
		return direct, nil
	}
	converted := image.NewRGBA(decoded.Bounds())
	draw.Draw(converted, converted.Rect, decoded, image.Point{}, draw.Src)
	return converted, nil
}

// Difference is what changed between two images. An area that only one of them covers counts as changed.
type Difference struct {
	Changed int
	// Bounds holds all changed pixels.
	Bounds image.Rectangle

	before, after *image.RGBA
	// tolerance is the threshold, of 255.
	tolerance int
}

// Compare counts the pixels that differ by more than the smoothing of an edge.
func Compare(before, after *image.RGBA) Difference {
	return CompareWithin(before, after, DefaultThreshold)
}

// CompareWithin is Compare with another threshold, from 0 to 1.
func CompareWithin(before, after *image.RGBA, threshold float64) Difference {
	return (&Difference{after: after, tolerance: int(threshold * 255)}).Against(before)
}

// Against compares the later image with another earlier one.
func (d *Difference) Against(before *image.RGBA) Difference {
	difference := Difference{before: before, after: d.after, tolerance: d.tolerance}
	difference.each(func(x, y int) {
		difference.Changed++
		difference.Bounds = difference.Bounds.Union(image.Rect(x, y, x+1, y+1))
	})
	return difference
}

// Size returns the size of the later image.
func (d *Difference) Size() image.Point { return d.after.Rect.Size() }

func (d *Difference) each(changed func(x, y int)) {
	whole := d.before.Rect.Union(d.after.Rect)
	for y := range whole.Dy() {
		if bytes.Equal(row(d.before, y), row(d.after, y)) {
			continue
		}
		for x := range whole.Dx() {
			inBefore, inAfter := image.Pt(x, y).In(d.before.Rect), image.Pt(x, y).In(d.after.Rect)
			if inBefore != inAfter ||
				inBefore && d.differs(d.before.RGBAAt(x, y), d.after.RGBAAt(x, y)) && !d.isSmoothing(x, y) {
				changed(x, y)
			}
		}
	}
}

func row(img *image.RGBA, y int) []byte {
	if y >= img.Rect.Dy() {
		return nil
	}
	return img.Pix[y*img.Stride:][:4*img.Rect.Dx()]
}

func channels(c color.RGBA) [3]int { return [3]int{int(c.R), int(c.G), int(c.B)} }

func (d *Difference) differs(a, b color.RGBA) bool {
	from, to := channels(a), channels(b)
	for i := range from {
		if max(from[i]-to[i], to[i]-from[i]) > d.tolerance {
			return true
		}
	}
	return false
}

// isSmoothing reports whether a pixel lies on an edge in both images, and has only taken a little more of one
// side's colour. An edge that moved by a whole pixel changes it by all of the contrast, and a new colour lies
// outside what was there.
func (d *Difference) isSmoothing(x, y int) bool {
	from, to := channels(d.before.RGBAAt(x, y)), channels(d.after.RGBAAt(x, y))
	lowBefore, highBefore := rangeAround(d.before, x, y)
	lowAfter, highAfter := rangeAround(d.after, x, y)
	for i := range from {
		low, high := max(lowBefore[i], lowAfter[i]), min(highBefore[i], highAfter[i])
		change := max(from[i]-to[i], to[i]-from[i])
		isBlend := low < from[i] && from[i] < high || low < to[i] && to[i] < high
		if change > d.tolerance && (!isBlend || 2*change > high-low) {
			return false
		}
	}
	return true
}

func rangeAround(img *image.RGBA, x, y int) (low, high [3]int) {
	low = [3]int{255, 255, 255}
	around := image.Rect(x-1, y-1, x+2, y+2).Intersect(img.Rect)
	for y := around.Min.Y; y < around.Max.Y; y++ {
		for x := around.Min.X; x < around.Max.X; x++ {
			for i, value := range channels(img.RGBAAt(x, y)) {
				low[i], high[i] = min(low[i], value), max(high[i], value)
			}
		}
	}
	return low, high
}

// Highlighted is the part of the images that Highlight shows.
func (d *Difference) Highlighted() image.Rectangle {
	const margin, tallest = 300, 4000
	area := d.before.Rect.Union(d.after.Rect)
	if area.Dy() > tallest {
		area.Min.Y = max(d.Bounds.Min.Y-margin, 0)
		area.Max.Y = min(d.Bounds.Max.Y+margin, area.Min.Y+tallest, area.Max.Y)
	}
	return area
}

// Highlight is a PNG of the later image in pale grey, with the changed pixels in red. Of a tall page it shows the
// part where the changes begin.
func (d *Difference) Highlight() ([]byte, error) {
	const shades = 64
	palette := make(color.Palette, shades+1)
	for i := range shades {
		palette[i] = color.Gray{Y: uint8(255 - i)}
	}
	palette[shades] = color.RGBA{R: 230, B: 40, A: 255}
	area := d.Highlighted()
	img, shown := image.NewPaletted(area, palette), area.Intersect(d.after.Rect)
	for y := shown.Min.Y; y < shown.Max.Y; y++ {
		for x := range shown.Max.X {
			c := channels(d.after.RGBAAt(x, y))
			img.SetColorIndex(x, y, uint8((255-(c[0]+2*c[1]+c[2])/4)*shades/256))
		}
	}
	d.each(func(x, y int) { img.SetColorIndex(x, y, shades) })
	var encoded bytes.Buffer
	err := png.Encode(&encoded, img)
	return encoded.Bytes(), err
}
