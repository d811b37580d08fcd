package inspect

import (
	"maps"
	"strings"
	"testing"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

func TestCLSIsTheWorstBurstOfShifts(t *testing.T) {
	for name, each := range map[string]struct {
		at   []float64
		want float64
	}{
		"none":                         {nil, 0},
		"close together, out of order": {[]float64{1800, 0, 900}, 3},
		"a second apart":               {[]float64{0, 1000, 1500}, 2},
		"for over five seconds":        {[]float64{0, 900, 1800, 2700, 3600, 4500, 5400}, 6},
	} {
		var shifts []moment
		for _, at := range each.at {
			shifts = append(shifts, moment{At: at, Value: 1})
		}
		if got := worstBurst(shifts).Value; got != each.want {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestFramesCountByTheirPlaceAndStart(t *testing.T) {
	got := map[string]float64{}
	for name, metric := range combine([]*timings{
		{Origin: 1000, TTFB: 12.34, FCP: 400, share: 1, onFirstScreen: true, Paints: []moment{{At: 400, Value: 10}}, Shifts: []moment{{At: 500, Value: 0.1}}},
		{Origin: 1200, FCP: 100, share: 0.25, onFirstScreen: true, Paints: []moment{{At: 600, Value: 50}}, Shifts: []moment{{At: 400, Value: 0.2}}},
		{Origin: 1000, FCP: 1, Paints: []moment{{At: 5, Value: 999}}, Shifts: []moment{{At: 500, Value: 1}}},
	}).metrics {
		got[name] = metric.Value
	}
	if !maps.Equal(got, map[string]float64{"ttfb": 12.3, "fcp": 300, "lcp": 800, "cls": 0.15}) {
		t.Error(got)
	}
	if unseen := combine([]*timings{{BlindToShifts: true}}).metrics; len(unseen) > 0 {
		t.Errorf("what was not observed has a value: %v", unseen)
	}
}

func TestINPSkipsOneOutlierInFifty(t *testing.T) {
	for count, want := range map[int]float64{49: 900, 50: 80, 500: 16} {
		top := &timings{InteractionCount: count, Interactions: []moment{{Value: 80}, {Value: 900}, {Value: 16}}}
		if got := combine([]*timings{top}).metrics["inp"].Value; got != want {
			t.Errorf("%d interactions gave %v", count, got)
		}
	}
}

func TestVitalsKeepTheirFiguresWithinAnyBudget(t *testing.T) {
	long := strings.Repeat("x", 150)
	for _, budget := range []int{250, 500, 800, 1000} {
		vitals := Vitals{Title: long, URL: "http://a.test/" + long, Problems: []string{long, long}, LCP: Vital{Value: new(1200.0), Rating: "good", Detail: long}}
		vitals.fit(budget)
		if text := vitals.Text(); len(text) >= budget || !strings.Contains(text, "LCP  1200 ms good") {
			t.Errorf("within %d:\n%s", budget, text)
		}
	}
}

func TestCriteriaAndTagsConvertBothWays(t *testing.T) {
	for tags, want := range map[string]string{
		"cat.color wcag2aa wcag143": "1.4.3 AA", "wcag21aa wcag1410": "1.4.10 AA", "wcag2a wcag244 wcag412": "2.4.4, 4.1.2 A",
		"best-practice wcag2a-obsolete": "",
	} {
		if got := criteriaOf(strings.Fields(tags)); got != want {
			t.Errorf("%s gave %q", tags, got)
		}
	}
	if rule := (builtInRule{wcag: "1.4.3 AA"}); criteriaOf(rule.tags()) != rule.wcag || !rule.hasAny(nil) || rule.hasAny([]string{"wcag2a"}) {
		t.Error(rule.tags())
	}
}

func TestAnAuditNamesWhatItLeftOut(t *testing.T) {
	report := Accessibility{Total: 5, Violations: []Violation{{Rule: "label", Impact: "critical", Fix: "label it", Total: 2}}, Unchecked: []string{"a frame"}}
	const want = "label (best practice, critical): label it\n  and 2 more\n(3 more under other rules; use --all)\n(not checked: a frame)"
	if report.Text() != want || !fault.Is(report.Failure(), fault.Failed) || (Accessibility{}).Failure() != nil {
		t.Errorf("%s\n%v", report.Text(), report.Failure())
	}
}

func TestAScreenshotCoversWholePixelsAndKeepsToTheLimits(t *testing.T) {
	if got := wholePixels(engine.Rect{X: -3, Y: 1.5, Width: 10.2}); got != (engine.Rect{Y: 1, Width: 8, Height: 1}) {
		t.Error(got)
	}
	for _, each := range []struct {
		height, scale float64
		format        string
		want          float64
	}{
		{20_000, 1, "png", 20_000}, {200_000, 1, "png", 100_000}, {200_000, 2, "png", 25_000}, {16_383, 1, "webp", 16_383},
		{8192, 2, "webp", 0}, {70_000, 1, "jpeg", 0},
	} {
		var frozen freeze
		area, err := frozen.limit(engine.Rect{Width: 1000, Height: each.height}, each.scale, each.format)
		if fault.Is(err, fault.TooLarge) != (each.want == 0) || err == nil && (area.Height != each.want || (len(frozen.caveats) > 0) != (each.want < each.height)) {
			t.Errorf("%+v gave %v, %q, %v", each, area, frozen.caveats, err)
		}
	}
}
