package baseline

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"image"
	"math"

	"github.com/reins/reins/internal/base/files"
)

const (
	// Version 2 added the effects among the looks.
	mapVersion = 2
	// MostElements bounds an element map. What lies beyond is compared by its pixels alone.
	MostElements = 20_000
)

// effects are the looks that version 1 did not record.
var effects = []string{"filter", "backdrop filter", "transform", "rotate", "scale", "clip path"}

// Box is x, y, width and height in CSS pixels, from the screenshot's corner.
type Box [4]float64

// Mapped scales a box and then shifts it, to a tenth of a pixel. An empty one stays so.
func (b Box) Mapped(x, y, scale float64) Box {
	if b.isEmpty() {
		return Box{}
	}
	for i, shift := range [4]float64{x, y} {
		b[i] = math.Round(10*(b[i]*scale+shift)) / 10
	}
	return b
}

func (b Box) isEmpty() bool { return b[2] <= 0 || b[3] <= 0 }

func (b Box) pixels(scale float64) image.Rectangle {
	return image.Rect(int(b[0]*scale), int(b[1]*scale), int(math.Ceil((b[0]+b[2])*scale)),
		int(math.Ceil((b[1]+b[3])*scale)))
}

// Element is one that is drawn, or that holds one that is.
type Element struct {
	Depth int    `json:"depth"`
	Tag   string `json:"tag"`
	// Nth is its place among its parent's children, the hidden ones too.
	Nth    int               `json:"nth,omitempty"`
	Attrs  map[string]string `json:"attrs,omitempty"`
	Role   string            `json:"role,omitempty"`
	Name   string            `json:"name,omitempty"`
	Text   string            `json:"text,omitempty"`
	Inline bool              `json:"inline,omitempty"`
	Box    Box               `json:"box,omitzero"`
	Looks  map[string]string `json:"looks,omitempty"`
}

// ElementMap is the elements of one screenshot, in document order.
type ElementMap struct {
	Version int `json:"version"`
	// Screenshot is the digest of the screenshot that it describes.
	Screenshot string `json:"picture_sha256"`
	// Scale is the screenshot's pixels for each CSS pixel.
	Scale    float64   `json:"scale"`
	Elements []Element `json:"elements,omitempty"`
}

// Rewrite changes each text that came from the page.
func (r *ElementMap) Rewrite(change func(string) string) {
	for i := range r.Elements {
		each := &r.Elements[i]
		each.Name, each.Text = change(each.Name), change(each.Text)
		for _, values := range []map[string]string{each.Attrs, each.Looks} {
			for name, value := range values {
				values[name] = change(value)
			}
		}
	}
}

// Screenshot is a PNG and its element map.
type Screenshot struct {
	PNG []byte
	Map ElementMap
}

// Digest returns a hash that identifies the screenshot, or "" for a nil one.
func (s *Screenshot) Digest() string {
	if s == nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(s.PNG))
}

// encodeMap gives each element a line, so that git shows which ones changed.
func (s *Screenshot) encodeMap() []byte {
	// All of these are plain values.
	head, _ := json.Marshal(
		ElementMap{Version: cmp.Or(s.Map.Version, mapVersion), Screenshot: s.Digest(), Scale: s.Map.Scale})
	text := append(bytes.TrimSuffix(head, []byte("}")), `,"elements":[`...)
	for i, each := range s.Map.Elements {
		if i > 0 {
			text = append(text, ',')
		}
		line, _ := json.Marshal(each)
		text = append(append(text, '\n'), line...)
	}
	return append(text, "\n]}\n"...)
}

var mapFormat = files.Format{
	What: "a record of elements", Repair: "resolve its conflict, or delete it; the picture can do without",
	Version: mapVersion, Oldest: 1,
}

// decodeMap drops an element map that is of another screenshot, as a merge may leave one.
func (s *Screenshot) decodeMap(text, name string) error {
	var record ElementMap
	if err := mapFormat.Decode(name, []byte(text), &record); err != nil {
		return err
	}
	if record.Screenshot == s.Digest() && record.Scale > 0 && len(record.Elements) <= MostElements {
		s.Map = record
	}
	return nil
}
