package baseline

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"github.com/reins/reins/internal/artifact/pixels"
)

// Aligned is the difference without what was merely pushed along. It compares the later screenshot with the earlier
// one, in which each pushed element has been moved to its new place. What is new, gone or larger is marked.
func (c *Comparison) Aligned() *pixels.Difference {
	c.analyse()
	layout, expected := layoutOf(c.before, c.after), image.NewRGBA(c.to.Rect)
	draw.Draw(expected, expected.Rect, c.to, image.Point{}, draw.Src)
	draw.Draw(expected, expected.Rect, c.from, image.Point{}, draw.Src)
	var marks []image.Rectangle
	// moved has how far each element has been carried by those around it, or by itself.
	moved, pushed := map[*node]image.Point{}, []*node(nil)
	for _, n := range c.after[1:] {
		moved[n] = moved[n.parent]
		if !n.isPlaced() {
			if n.twin == nil && n.parent.twin != nil && !n.isWrapper() && c.shows(n) {
				marks = append(marks, edges(n.area)...)
			}
			continue
		}
		by := image.Pt(int(math.Round(n.shift(across)*c.scale)), int(math.Round(n.shift(down)*c.scale)))
		if by != moved[n] {
			moved[n] = by
			pushed = append(pushed, n)
		}
		isCause := layout.movedByItself(n, across) || layout.movedByItself(n, down) ||
			layout.grewByItself(n, across) || layout.grewByItself(n, down) || n.isRedrawn() && n.area != n.twin.area
		if isCause && c.shows(n) {
			marks = append(marks, edges(n.area)...)
			if layout.grewByItself(n, down) {
				marks = append(marks, n.area.Intersect(n.area.Add(image.Pt(0, n.twin.area.Dy()))))
			}
		}
	}
	for _, gone := range c.before[1:] {
		if gone.twin == nil && gone.parent.twin != nil && !gone.isWrapper() && c.shows(gone) {
			marks = append(marks, edges(gone.area.Add(moved[gone.parent.twin]))...)
		}
	}
	if len(pushed) == 0 {
		return &c.difference
	}
	// Outer elements go first, and those of one depth all leave before any arrives.
	slices.SortStableFunc(pushed, func(a, b *node) int { return a.Depth - b.Depth })
	for len(pushed) > 0 {
		level := 0
		for ; level < len(pushed) && pushed[level].Depth == pushed[0].Depth; level++ {
			left := pushed[level].twin.area.Add(moved[pushed[level].parent]).Inset(-2)
			draw.Draw(expected, left, c.to, left.Min, draw.Src)
		}
		for _, n := range pushed[:level] {
			draw.Draw(expected, n.twin.area.Add(moved[n]), c.from, n.twin.area.Min, draw.Src)
		}
		pushed = pushed[level:]
	}
	for _, mark := range marks {
		for y := mark.Min.Y; y < mark.Max.Y; y++ {
			for x := mark.Min.X; x < mark.Max.X; x++ {
				now := c.to.RGBAAt(x, y)
				expected.SetRGBA(x, y, color.RGBA{R: now.R ^ 128, G: now.G ^ 128, B: now.B ^ 128, A: 255})
			}
		}
	}
	if aligned := c.difference.Against(expected); aligned.Changed > 0 {
		return &aligned
	}
	return &c.difference
}

// edges are the four sides of an area's outline.
func edges(area image.Rectangle) []image.Rectangle {
	inner := area.Inset(3)
	return []image.Rectangle{
		image.Rect(area.Min.X, area.Min.Y, area.Max.X, inner.Min.Y),
		image.Rect(area.Min.X, inner.Max.Y, area.Max.X, area.Max.Y),
		image.Rect(area.Min.X, area.Min.Y, inner.Min.X, area.Max.Y),
		image.Rect(inner.Max.X, area.Min.Y, area.Max.X, area.Max.Y),
	}
}
