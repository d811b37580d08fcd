package video

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"os"
	"slices"
	"time"
)

// gifEncoder writes each frame once the next has told how long it lasts. The library encodes
// only whole files, so each frame is made a file of its own and spliced in.
type gifEncoder struct {
	file    *os.File
	shown   *image.RGBA
	pending *image.Paletted
	// written is the video's length so far, in hundredths of a second.
	written int
}

const (
	// gifHead is the length of a file's head when it has no palette of its own.
	gifHead    = 13
	gifLoop    = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	gifTrailer = ";"
	// shortestDelay is the least that browsers honour.
	shortestDelay = 2
)

func (g *gifEncoder) add(frame *image.RGBA, at time.Duration) error {
	changed := frame.Rect
	if g.shown == nil {
		g.shown = image.NewRGBA(frame.Rect)
	} else if err := g.flush(at); err != nil {
		return err
	} else {
		changed = difference(g.shown, frame)
	}
	copy(g.shown.Pix, frame.Pix)
	g.pending = quantize(frame, changed)
	return nil
}

func (g *gifEncoder) flush(until time.Duration) error {
	delay := max(int(until.Milliseconds()/10)-g.written, shortestDelay)
	var single bytes.Buffer
	err := gif.EncodeAll(&single, &gif.GIF{
		Image: []*image.Paletted{g.pending}, Delay: []int{delay}, Disposal: []byte{gif.DisposalNone},
		Config: image.Config{Width: g.shown.Rect.Dx(), Height: g.shown.Rect.Dy()},
	})
	if err != nil {
		return err
	}
	data := single.Bytes()[gifHead : single.Len()-len(gifTrailer)]
	if g.written == 0 {
		data = slices.Concat(single.Bytes()[:gifHead], []byte(gifLoop), data)
	}
	g.written += delay
	_, err = g.file.Write(data)
	return err
}

func (g *gifEncoder) finish(end time.Duration) (err error) {
	if g.pending != nil {
		err = g.flush(end)
	}
	_, trailerErr := g.file.WriteString(gifTrailer)
	return cmp.Or(err, trailerErr, g.file.Close())
}

// difference bounds the pixels that differ, and is at least one pixel.
func difference(before, after *image.RGBA) (changed image.Rectangle) {
	for y := range after.Rect.Dy() {
		old, row := before.Pix[y*before.Stride:][:before.Stride], after.Pix[y*after.Stride:][:after.Stride]
		if bytes.Equal(old, row) {
			continue
		}
		first, last := 0, len(row)-1
		for old[first] == row[first] {
			first++
		}
		for old[last] == row[last] {
			last--
		}
		changed = changed.Union(image.Rect(first/4, y, last/4+1, y+1))
	}
	return cmp.Or(changed, image.Rect(0, 0, 1, 1))
}

// quantize gives an area a palette of its own commonest colours, which suits pages better than dithering.
func quantize(frame *image.RGBA, area image.Rectangle) *image.Paletted {
	type shade struct{ count, r, g, b int }
	shades := make([]shade, 1<<15)
	each := func(visit func(at int, pixel []byte, cell int)) {
		for y := range area.Dy() {
			row := frame.Pix[frame.PixOffset(area.Min.X, area.Min.Y+y):]
			for x := range area.Dx() {
				pixel := row[4*x:]
				visit(y*area.Dx()+x, pixel, int(pixel[0]>>3)<<10|int(pixel[1]>>3)<<5|int(pixel[2]>>3))
			}
		}
	}
	each(func(_ int, pixel []byte, cell int) {
		s := &shades[cell]
		s.count, s.r, s.g, s.b = s.count+1, s.r+int(pixel[0]), s.g+int(pixel[1]), s.b+int(pixel[2])
	})
	var used []int
	for cell, s := range shades {
		if s.count > 0 {
			used = append(used, cell)
		}
	}
	slices.SortFunc(used, func(a, b int) int { return cmp.Compare(shades[b].count, shades[a].count) })
	mean := func(cell int) color.Color {
		s := shades[cell]
		return color.RGBA{uint8(s.r / s.count), uint8(s.g / s.count), uint8(s.b / s.count), 255}
	}
	// Each of 64 regions of the colour cube keeps its commonest shade, or a photograph would crowd out a small red icon.
	const coarse, most = 0b11000_11000_11000, 256
	var colours, others color.Palette
	covered := map[int]bool{}
	for _, cell := range used {
		if covered[cell&coarse] {
			others = append(others, mean(cell))
		} else {
			covered[cell&coarse], colours = true, append(colours, mean(cell))
		}
	}
	colours = append(colours, others[:min(len(others), most-len(colours))]...)
	nearest := make([]uint8, len(shades))
	for _, cell := range used {
		nearest[cell] = uint8(colours.Index(mean(cell)))
	}
	quantized := image.NewPaletted(area, colours)
	each(func(at int, _ []byte, cell int) { quantized.Pix[at] = nearest[cell] })
	return quantized
}
