package video

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"time"

	"golang.org/x/image/draw"
	"golang.org/x/image/vector"

	"github.com/reins/reins/internal/browser/engine"
)

// clickMark is how long a click stays marked.
const clickMark = 400 * time.Millisecond

// frameState is everything that a frame shows. The pointer is drawn here, so that the page is left unchanged.
type frameState struct {
	screenshot         *engine.Painted
	pointer, clickedAt engine.Point
	clicked            time.Time
	held               bool
}

// painter draws frames, all at the size of the first.
type painter struct {
	page, frame *image.RGBA
	// origin and scale take CSS pixels to those of the frame.
	origin image.Point
	scale  float64
	last   frameState
}

func (p *painter) paint(now frameState) (changed bool, err error) {
	if now.held {
		now.clickedAt = now.pointer
	} else if time.Since(now.clicked) > clickMark {
		now.clicked = time.Time{}
	}
	if now == p.last {
		return false, nil
	}
	if now.screenshot != p.last.screenshot {
		if err := p.paintPage(now.screenshot); err != nil {
			return false, err
		}
	}
	p.last = now
	copy(p.frame.Pix, p.page.Pix)
	if !now.clicked.IsZero() {
		p.fill(now.clickedAt, color.NRGBA{255, 64, 32, 130}, circle(18))
	}
	p.fill(now.pointer, color.White,
		[][2]float32{{-1.5, -3.5}, {-1.5, 23}, {4.5, 17.5}, {8.3, 26}, {14.3, 23.3}, {10.8, 15.8}, {18, 15.8}})
	p.fill(now.pointer, color.Black,
		[][2]float32{{0, 0}, {0, 19.5}, {5, 15}, {9, 24}, {12.3, 22.5}, {8.5, 14.3}, {14.3, 14.3}})
	return true, nil
}

// paintPage fits a screenshot of another size into the frame, between black bars.
func (p *painter) paintPage(painted *engine.Painted) error {
	screenshot, err := jpeg.Decode(bytes.NewReader(painted.JPEG))
	if err != nil {
		return err
	}
	size := screenshot.Bounds().Size()
	if p.page == nil {
		// Video codecs need even sides.
		bounds := image.Rect(0, 0, size.X+size.X%2, size.Y+size.Y%2)
		p.page, p.frame = image.NewRGBA(bounds), image.NewRGBA(bounds)
	}
	room := p.page.Rect.Size()
	shrink := min(1, float64(room.X)/float64(size.X), float64(room.Y)/float64(size.Y))
	fitted := image.Pt(int(float64(size.X)*shrink), int(float64(size.Y)*shrink))
	if p.origin, p.scale = room.Sub(fitted).Div(2), float64(fitted.X)/max(painted.Width, 1); fitted != room {
		draw.Draw(p.page, p.page.Rect, image.Black, image.Point{}, draw.Src)
	}
	if place := (image.Rectangle{p.origin, p.origin.Add(fitted)}); fitted == size {
		draw.Draw(p.page, place, screenshot, image.Point{}, draw.Src)
	} else {
		draw.ApproxBiLinear.Scale(p.page, place, screenshot, screenshot.Bounds(), draw.Src, nil)
	}
	return nil
}

func circle(radius float64) [][2]float32 {
	corners := make([][2]float32, 32)
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(corners)))
		corners[i] = [2]float32{float32(radius * cos), float32(radius * sin)}
	}
	return corners
}

// fill draws a shape whose corners are given from a point of the page.
func (p *painter) fill(at engine.Point, paint color.Color, corners [][2]float32) {
	const access = 32
	shape := vector.NewRasterizer(2*access, 2*access)
	shape.MoveTo(access+corners[0][0], access+corners[0][1])
	for _, corner := range corners[1:] {
		shape.LineTo(access+corner[0], access+corner[1])
	}
	shape.ClosePath()
	mask := image.NewAlpha(shape.Bounds())
	shape.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	corner := p.origin.Add(image.Pt(int(at.X*p.scale)-access, int(at.Y*p.scale)-access))
	draw.DrawMask(p.frame, mask.Rect.Add(corner), image.NewUniform(paint), image.Point{}, mask, image.Point{}, draw.Over)
}
