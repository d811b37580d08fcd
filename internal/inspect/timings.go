package inspect

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
)

// timings is what one document has recorded, in milliseconds from its origin.
type timings struct {
	Origin           float64  `json:"origin"`
	URL              string   `json:"url"`
	LoadedURL        string   `json:"loadedURL"`
	Title            string   `json:"title"`
	Loaded           bool     `json:"loaded"`
	TTFB             float64  `json:"ttfb"`
	Load             float64  `json:"load"`
	FCP              float64  `json:"fcp"`
	FirstInput       float64  `json:"firstInput"`
	InteractionCount int      `json:"interactionCount"`
	BlindToShifts    bool     `json:"blindToShifts"`
	RecordedShifts   int      `json:"recordedShifts"`
	Paints           []moment `json:"paints"`
	Shifts           []moment `json:"shifts"`
	Interactions     []moment `json:"interactions"`

	// share is how much of the viewport the document takes.
	share         float64
	onFirstScreen bool
}

// moment is a paint with its size, a shift with its score or an interaction with its duration.
type moment struct {
	At      float64       `json:"at"`
	Value   float64       `json:"value"`
	Element *frameElement `json:"element"`
	URL     string        `json:"url"`
	Event   string        `json:"event"`
	// Handlers is the time that the event's listeners took.
	Handlers float64 `json:"handlers"`

	document engine.Document
}

// measurement is a page's metrics by their names in lower case. One that was not observed is absent.
type measurement struct {
	top     *timings
	metrics map[string]moment
}

// measure returns the Web Vitals as Chrome counts them for its field data. That includes frames, which a page's
// own script cannot see.
func (p *Inspector) measure(ctx context.Context, withElements bool) (measurement, error) {
	documents, err := p.Documents(ctx)
	if err != nil {
		return measurement{}, err
	}
	size, err := page.Call(ctx, documents[0], page.MetricsCall())
	if err != nil {
		return measurement{}, err
	}
	frames, err := page.InEach(ctx, documents, func(ctx context.Context, document engine.Document) (*timings, error) {
		if page.FrameFit(ctx, document) == page.HiddenFit {
			return nil, nil
		}
		own, err := page.Call(ctx, document, jsReadTimings(withElements))
		if err != nil {
			return nil, err
		}
		return own, own.place(ctx, document, size.Viewport)
	})
	if err != nil {
		return measurement{}, err
	}
	return combine(slices.DeleteFunc(frames, func(each *timings) bool { return each == nil })), nil
}

func (t *timings) place(ctx context.Context, document engine.Document, screen engine.Rect) error {
	for _, moments := range [][]moment{t.Paints, t.Shifts, t.Interactions} {
		for i := range moments {
			moments[i].document = document
		}
	}
	if document.Parent() == nil {
		t.share, t.onFirstScreen = 1, true
		return nil
	}
	own, err := page.Call(ctx, document, page.MetricsCall())
	if err != nil {
		return err
	}
	corners, err := page.ToTop(ctx, document, []engine.Point{{}, {X: own.Viewport.Width, Y: own.Viewport.Height}})
	box := page.BoundsOf(corners)
	inView := func(from, length, limit float64) float64 {
		return max(min(from+length, limit)-max(from, 0), 0) / max(limit, 1)
	}
	t.share, t.onFirstScreen =
		inView(box.X, box.Width, screen.Width)*inView(box.Y, box.Height, screen.Height), box.Y+screen.Y < screen.Height
	return err
}

// combine merges the timings of all frames. The top document must come first.
func combine(frames []*timings) measurement {
	top := frames[0]
	var paints, shifts, interactions []moment
	firstPaint, firstInput, inputs := math.Inf(1), math.Inf(1), 0
	for _, frame := range frames {
		delay := frame.Origin - top.Origin
		moved := func(moments []moment, weight float64) []moment {
			for i := range moments {
				moments[i].At, moments[i].Value = moments[i].At+delay, moments[i].Value*weight
			}
			return moments
		}
		shifts, interactions = append(
			shifts,
			moved(frame.Shifts, frame.share)...), append(
			interactions,
			moved(frame.Interactions, 1)...)
		if inputs += frame.InteractionCount; frame.FirstInput > 0 {
			firstInput = min(firstInput, frame.FirstInput+delay)
		}
		if frame.onFirstScreen {
			paints = append(paints, moved(frame.Paints, 1)...)
		}
		if frame.onFirstScreen && frame.FCP > 0 {
			firstPaint = min(firstPaint, frame.FCP+delay)
		}
	}
	found := map[string]moment{}
	if !top.BlindToShifts {
		found["cls"] = worstBurst(shifts)
	}
	for name, value := range map[string]float64{"ttfb": top.TTFB, "load": top.Load, "fcp": firstPaint} {
		if value > 0 && !math.IsInf(value, 1) {
			found[name] = moment{Value: value}
		}
	}
	// What is drawn after the first input is an answer to it, and no part of loading.
	if paints = slices.DeleteFunc(paints,
		func(paint moment) bool { return paint.At > firstInput && paint.document.Parent() != nil }); len(paints) > 0 {
		largest := slices.MaxFunc(paints, byValue)
		largest.Value = largest.At
		found["lcp"] = largest
	}
	if slices.SortFunc(interactions, byValue); len(interactions) > 0 {
		// INP is the slowest interaction, ignoring one outlier in every fifty.
		found["inp"] = interactions[max(len(interactions)-1-inputs/50, 0)]
	}
	for name, metric := range found {
		precision := 10.0
		if name == "cls" {
			precision = 10_000
		}
		metric.Value = math.Round(metric.Value*precision) / precision
		found[name] = metric
	}
	return measurement{top, found}
}

func byValue(a, b moment) int { return cmp.Compare(a.Value, b.Value) }

// worstBurst sums the shifts that are less than 1 s apart and 5 s in all, and blames the largest of them.
func worstBurst(shifts []moment) (worst moment) {
	slices.SortFunc(shifts, func(a, b moment) int { return cmp.Compare(a.At, b.At) })
	first, sum := 0, 0.0
	for i, shift := range shifts {
		if i > 0 && (shift.At-shifts[i-1].At >= 1000 || shift.At-shifts[first].At >= 5000) {
			first, sum = i, 0
		}
		if sum += shift.Value; sum > worst.Value {
			worst = slices.MaxFunc(shifts[first:i+1], byValue)
			worst.Value = sum
		}
	}
	return worst
}
