package page

import (
	"math"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
)

// Spot is a point in an element, from its top left corner, or a distance.
type Spot struct {
	X Length `json:"x"`
	Y Length `json:"y"`

	text string
}

// Length is so many pixels, or a share of the element's size.
type Length struct {
	Pixels float64 `json:"pixels"`
	Share  float64 `json:"share"`
}

// ParseSpot reads X,Y, each in pixels or with a % sign. An empty text gives nil.
func ParseSpot(flag, text string) (*Spot, error) {
	if text == "" {
		return nil, nil
	}
	across, down, _ := strings.Cut(text, ",")
	x, xOK := parseLength(across)
	y, yOK := parseLength(down)
	if !xOK || !yOK {
		return nil, fault.New(fault.Usage, "%s takes X,Y, not %s", flag, display.QuoteBriefly(text)).
			WithHint("give pixels or percentages, as in 20,10 or 75%%,50%%")
	}
	return &Spot{x, y, strings.Join(strings.Fields(text), "")}, nil
}

func parseLength(text string) (Length, bool) {
	const farthest = 1e6
	digits, isShare := strings.CutSuffix(strings.TrimSuffix(strings.TrimSpace(text), "px"), "%")
	number, err := strconv.ParseFloat(digits, 64)
	valid := err == nil && math.Abs(number) <= farthest
	if isShare {
		return Length{Share: number / 100}, valid
	}
	return Length{Pixels: number}, valid
}

// IsInside is false for a point before the element's corner or beyond its size.
func (s *Spot) IsInside() bool {
	return s == nil || min(s.X.Pixels, s.Y.Pixels, s.X.Share, s.Y.Share) >= 0 && max(s.X.Share, s.Y.Share) <= 1
}

// phrase is what a reply says of the point, if there is one.
func (s *Spot) phrase() []string {
	if s == nil {
		return nil
	}
	return []string{"at " + s.text}
}
