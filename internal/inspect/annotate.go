package inspect

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/snapshot"
)

// annotate draws on the screenshot rather than in the page, which is left untouched.
// Area is what the screenshot shows, in the top viewport's coordinates.
func (p *Inspector) annotate(ctx context.Context, data []byte, area engine.Rect, beyondViewport bool) (Screenshot,
	error) {
	controls, err := p.controlsIn(ctx, area, beyondViewport)
	if err != nil {
		return Screenshot{}, err
	}
	legend := snapshot.RenderList(controls, p.Refs(), p.Options().Budget,
		"(not all controls are marked; use --target or a larger --budget)", false)
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return Screenshot{}, err
	}
	canvas := image.NewRGBA(decoded.Bounds())
	draw.Draw(canvas, canvas.Bounds(), decoded, image.Point{}, draw.Src)
	scale := float64(canvas.Bounds().Dx()) / area.Width
	boxes := make([]image.Rectangle, len(legend.Shown))
	for i, node := range legend.Shown {
		box := node.Box
		boxes[i] = image.Rect(int((box.Left-area.X)*scale), int((box.Top-area.Y)*scale), int((box.Right-area.X)*scale),
			int((box.Bottom-area.Y)*scale))
		outline(canvas, boxes[i])
	}
	for i := range legend.Shown {
		label(canvas, boxes[i].Min, "e"+strconv.Itoa(p.Refs().Known(&legend.Shown[i])))
	}
	var encoded bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, canvas)
	return Screenshot{Data: encoded.Bytes(), Legend: legend.Text}, err
}

// controlsIn lists the controls that a screenshot shows, with their boxes in the top viewport.
func (p *Inspector) controlsIn(ctx context.Context, area engine.Rect, beyondViewport bool) ([]snapshot.Node, error) {
	source := p.Within(p.Options().Timeout)
	if beyondViewport {
		source = p.Unlimited()
	}
	capture, err := source.Capture(ctx, nil, page.Args{"boxes": true, "controlsOnly": true})
	if err != nil {
		return nil, err
	}
	documents, err := p.Documents(ctx)
	if err != nil {
		return nil, err
	}
	var controls []snapshot.Node
	for _, node := range capture.Nodes {
		at := slices.IndexFunc(documents, func(document engine.Document) bool { return document.ID() == node.Document })
		if node.Box == nil || at < 0 || node.Y != 0 && !beyondViewport {
			continue
		}
		corners, err := page.ToTop(ctx, documents[at],
			[]engine.Point{{X: node.Box.Left, Y: node.Box.Top}, {X: node.Box.Right, Y: node.Box.Bottom}})
		if err != nil {
			return nil, err
		}
		box := page.BoundsOf(corners)
		if box.X < area.X+area.Width && box.X+box.Width > area.X && box.Y < area.Y+area.Height && box.Y+box.Height > area.Y {
			node.Box = &snapshot.Box{Left: box.X, Top: box.Y, Right: box.X + box.Width, Bottom: box.Y + box.Height}
			node.Depth, node.Y, node.Options, node.MoreOptions = 0, 0, nil, 0
			controls = append(controls, node)
		}
	}
	return controls, nil
}

func markColour() image.Image { return image.NewUniform(color.RGBA{R: 0xd6, B: 0x6c, A: 0xff}) }

func outline(canvas draw.Image, box image.Rectangle) {
	inner := box.Inset(1)
	for _, edge := range []image.Rectangle{
		{box.Min, image.Pt(box.Max.X, inner.Min.Y)}, {image.Pt(box.Min.X, inner.Max.Y), box.Max},
		{box.Min, image.Pt(inner.Min.X, box.Max.Y)}, {image.Pt(inner.Max.X, box.Min.Y), box.Max},
	} {
		draw.Draw(canvas, edge, markColour(), image.Point{}, draw.Src)
	}
}

// label sits on a box's top left corner, mostly outside, so that the control stays readable.
func label(canvas draw.Image, corner image.Point, text string) {
	face := basicfont.Face7x13
	tag := image.Rect(0, 0, len(text)*face.Advance+3, face.Height-1).
		Add(image.Pt(max(corner.X, 0), max(corner.Y-face.Height+3, 0)))
	draw.Draw(canvas, tag, markColour(), image.Point{}, draw.Src)
	writer := font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(tag.Min.X+2, tag.Max.Y-2)}
	writer.DrawString(text)
}
