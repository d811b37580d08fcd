package tools

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"os"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // A screenshot may be one.
)

// Image is an image that a model's API will take.
type Image struct {
	Data []byte
	MIME string
	// Note says how it differs from the file, if it does.
	Note string
}

const (
	// longestEdge is what Anthropic's and OpenAI's models read without scaling it again.
	longestEdge = 1568
	mostBytes   = 1 << 20
	// leastWidth keeps a long page's text legible; what then does not fit is cut off.
	leastWidth = 640
)

// Fit reads an image file, and scales it down if it is too large for a model.
func Fit(path string) (Image, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Image{}, err
	}
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || max(size.Width, size.Height) <= longestEdge && len(data) <= mostBytes {
		return Image{Data: data, MIME: "image/" + format}, err
	}
	whole, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return Image{}, err
	}
	width := min(size.Width, longestEdge, max(size.Width*longestEdge/size.Height, leastWidth))
	shown := image.Rect(0, 0, size.Width, min(size.Height, longestEdge*size.Width/width))
	scaled := image.NewRGBA(image.Rect(0, 0, width, max(shown.Dy()*width/size.Width, 1)))
	draw.BiLinear.Scale(scaled, scaled.Bounds(), whole, shown, draw.Src, nil)
	fitted := Image{
		MIME: "image/png",
		Note: fmt.Sprintf("scaled from %dx%d to %dx%d", size.Width, shown.Dy(), width, scaled.Bounds().Dy()),
	}
	if shown.Dy() < size.Height {
		fitted.Note += fmt.Sprintf("; it is the top of %d px, so scroll or give a target for the rest", size.Height)
	}
	var encoded bytes.Buffer
	if err = png.Encode(&encoded, scaled); encoded.Len() > mostBytes {
		encoded.Reset()
		fitted.MIME, err = "image/jpeg", jpeg.Encode(&encoded, scaled, nil)
	}
	fitted.Data = encoded.Bytes()
	return fitted, err
}
