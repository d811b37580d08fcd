package webdriver

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

func (t *tab) Screenshot(ctx context.Context, shot engine.Shot) ([]byte, error) {
	switch {
	case shot.BeyondViewport && t.browser.bidi == nil:
		return nil, fault.New(fault.Unsupported, "over WebDriver a picture shows only what is in the viewport").
			WithHint("`scroll` and take several, or make the viewport larger")
	case shot.Format == "webp":
		return nil, fault.New(fault.Unsupported, "over WebDriver a picture cannot be a WebP").
			WithHint("write a .png or a .jpg")
	}
	var data []byte
	var view engine.Rect
	err := t.inPage(ctx, func(u turn) error {
		if clip := shot.Clip; shot.BeyondViewport {
			taken, err := u.command("browsingContext.captureScreenshot", object{
				"context": t.handle, "origin": "document",
				"clip": object{"type": "box", "x": clip.X, "y": clip.Y, "width": clip.Width, "height": clip.Height},
			})
			data, shot.Clip = taken.Data, nil
			return err
		} else if clip != nil {
			const measuring = "const v = visualViewport; return {x: v.pageLeft, y: v.pageTop, width: innerWidth / v.scale}"
			if err := u.execute(&view, measuring); err != nil {
				return err
			}
		}
		return u.get("screenshot", &data)
	})
	if err != nil || shot.Clip == nil && shot.Format != "jpeg" {
		return data, err
	}
	screenshot, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if shot.Clip != nil {
		screenshot = cut(screenshot, view, *shot.Clip)
	}
	var encoded bytes.Buffer
	if shot.Format == "jpeg" {
		err = jpeg.Encode(&encoded, screenshot, &jpeg.Options{Quality: 80})
	} else {
		err = png.Encode(&encoded, screenshot)
	}
	return encoded.Bytes(), err
}

func cut(whole image.Image, view, clip engine.Rect) image.Image {
	scale := float64(whole.Bounds().Dx()) / max(view.Width, 1)
	pixels := func(length float64) int { return int(math.Round(length * scale)) }
	corner := image.Pt(pixels(clip.X-view.X), pixels(clip.Y-view.Y))
	area := image.Rectangle{
		Min: corner, Max: corner.Add(image.Pt(pixels(clip.Width), pixels(clip.Height))),
	}.Intersect(whole.Bounds())
	part := image.NewRGBA(image.Rectangle{Max: area.Size()})
	draw.Draw(part, part.Bounds(), whole, area.Min, draw.Src)
	return part
}
