package inspect

import (
	"context"
	"fmt"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/snapshot"
)

// Vitals is how fast a page loaded and answered.
type Vitals struct {
	Title string `json:"title"`
	URL   string `json:"url"`
	LCP   Vital  `json:"lcp"`
	CLS   Vital  `json:"cls"`
	INP   Vital  `json:"inp"`
	FCP   Vital  `json:"fcp"`
	TTFB  Vital  `json:"ttfb"`
	// Caveats say why the figures may not be what the caller thinks.
	Caveats  []string `json:"caveats,omitempty"`
	Problems []string `json:"trouble,omitempty"`
}

// Vital is one metric. All except CLS are in milliseconds.
type Vital struct {
	// Value is null for a metric that was not observed, and Detail then says why.
	Value *float64 `json:"value"`
	// Rating is good, needs-improvement or poor.
	Rating  string   `json:"rating,omitempty"`
	Element *Located `json:"element,omitempty"`
	Detail  string   `json:"detail,omitempty"`
}

func (v Vital) line(name, format string) string {
	if v.Value == nil {
		return fmt.Sprintf("%-4s not observed: %s", name, v.Detail)
	}
	line := fmt.Sprintf("%-4s "+format+" %s", name, *v.Value, v.Rating)
	if v.Element != nil {
		line += "\n  " + v.Element.WithSelector()
	}
	if v.Detail != "" {
		line += "\n  " + v.Detail
	}
	return line
}

// Text has a line for each metric, and under it what is responsible.
func (v Vitals) Text() string {
	const duration = "%.0f ms"
	heading := snapshot.Capture{Title: v.Title, URL: v.URL}
	lines := []string{
		heading.Heading(), v.LCP.line("LCP", duration), v.CLS.line("CLS", "%.3f"), v.INP.line("INP", duration),
		v.FCP.line("FCP", duration), v.TTFB.line("TTFB", duration),
	}
	for _, caveat := range v.Caveats {
		lines = append(lines, "("+caveat+")")
	}
	return strings.Join(withProblems(lines, v.Problems), "\n")
}

func withProblems(lines, problems []string) []string {
	for _, each := range problems {
		lines = append(lines, "! "+each)
	}
	return lines
}

// fit gives up the details, then the elements, then the rest of the words, until the text is within a budget.
func (v *Vitals) fit(budget int) {
	all := []*Vital{&v.LCP, &v.CLS, &v.INP}
	for _, shrink := range []func(*Vital){
		func(*Vital) { v.Problems = v.Problems[:min(len(v.Problems), 1)] },
		func(each *Vital) {
			if each.Value != nil {
				each.Detail = ""
			}
		},
		func(each *Vital) { each.Element = nil },
		func(*Vital) { v.Title, v.URL, v.Problems = "", display.Shorten(v.URL, 40), nil },
	} {
		if budget == 0 || len(v.Text()) < budget {
			return
		}
		for _, each := range all {
			shrink(each)
		}
	}
}

// AwaitRest waits for a page to load and for its requests to pause. At the cap on settling it returns without an error.
func (p *Inspector) AwaitRest(ctx context.Context) error {
	brief := p.Within(p.Options().Settle)
	_, err := brief.WaitForLoad(ctx, "networkidle")
	if _, busy := page.Refused(err, fault.Timeout); busy {
		return nil
	}
	return err
}

// Vitals reports on the current document, from its navigation until now. problems are those that occurred
// while it was opened.
func (p *Inspector) Vitals(ctx context.Context, problems []string) (Vitals, error) {
	// The browser buffers no more than this for observers that start late.
	const mostShifts = 150
	var measured measurement
	err := p.Examine(ctx, "", func(ctx context.Context, _ page.Region) (err error) {
		measured, err = p.measure(ctx, true)
		return err
	})
	if err != nil {
		return Vitals{}, err
	}
	top := measured.top
	vitals := Vitals{
		Title: top.Title, URL: top.URL, Problems: problems,
		LCP:  p.vital(measured, "lcp", 2500, 4000, "no text or image was drawn"),
		CLS:  p.vital(measured, "cls", 0.1, 0.25, ""),
		INP:  p.vital(measured, "inp", 200, 500, "no click or key on this page yet"),
		FCP:  p.vital(measured, "fcp", 1800, 3000, "nothing was drawn"),
		TTFB: p.vital(measured, "ttfb", 800, 1800, "no server sent the page"),
	}
	if p.HasSkippedTime() {
		vitals.Caveats = append(vitals.Caveats,
			"earlier actions skipped the page's waits, so CLS may be too low; repeat them with --real-time")
	}
	for _, vital := range []*Vital{&vitals.LCP, &vitals.CLS, &vitals.INP} {
		if top.BlindToShifts && vital.Value == nil {
			vital.Detail = "this browser has not recorded it"
		}
	}
	if !top.Loaded {
		vitals.Caveats = append(vitals.Caveats, "the page is still loading, so LCP and CLS may grow")
	}
	if loaded, _, _ := strings.Cut(top.LoadedURL, "#"); strings.HasPrefix(loaded, "http") &&
		loaded != strings.SplitN(top.URL, "#", 2)[0] {
		vitals.Caveats = append(vitals.Caveats,
			"the route has changed; the times are those of loading "+display.Address(loaded))
	}
	if top.RecordedShifts >= mostShifts {
		vitals.Caveats = append(vitals.Caveats, fmt.Sprintf("CLS counts only the first %d shifts", mostShifts))
	}
	vitals.fit(p.Options().Budget)
	return vitals, nil
}

func (p *Inspector) vital(measured measurement, name string, good, poor float64, whyAbsent string) Vital {
	metric, observed := measured.metrics[name]
	if !observed {
		return Vital{Detail: whyAbsent}
	}
	vital := Vital{Value: &metric.Value, Rating: "good", Element: p.locate(metric.document, metric.Element)}
	if metric.Value > poor {
		vital.Rating = "poor"
	} else if metric.Value > good {
		vital.Rating = "needs-improvement"
	}
	switch {
	case metric.Event != "":
		vital.Detail = fmt.Sprintf("%s, whose listeners ran for %.0f ms", metric.Event, metric.Handlers)
	case metric.URL != "":
		vital.Detail = "from " + display.Address(p.Credentials().Hide(metric.URL))
	case metric.document != nil && vital.Element == nil:
		vital.Detail = "its element is gone, or inside a shadow root, where the browser names none"
	case name == "cls" && vital.Element != nil:
		vital.Detail = fmt.Sprintf("moved at %.0f ms", metric.At)
	}
	return vital
}

// WaitForMetric waits until the present document has a value for a metric, and fails if that is over the limit.
func (p *Inspector) WaitForMetric(ctx context.Context, metric string, limit float64) (page.Waited, error) {
	unit := "ms"
	if metric == "cls" {
		unit = ""
	}
	return p.WaitForState(ctx, func(ctx context.Context, _ engine.TabState) (string, error) {
		measured, err := p.measure(ctx, false)
		found, observed := measured.metrics[metric]
		switch {
		case err != nil:
			return "", err
		case !observed || !measured.top.Loaded && (metric == "lcp" || metric == "cls"):
			return "", &page.Refusal{Code: fault.Failed,
				Reason: fmt.Sprintf("%s: expected at most %g%s, actual no value", metric, limit, unit),
				Hint:   "inp needs a click or a key on this very page, lcp and fcp something drawn, and load the end of loading"}
		case found.Value > limit:
			// None of them gets better with time.
			return "", fault.New(fault.Failed, "%s: expected at most %g%s, actual %g%s", metric, limit, unit, found.Value,
				unit).
				WithHint("find what made the page slower, or raise the limit")
		}
		return fmt.Sprintf("%s is %g%s, within %g%s", metric, found.Value, unit, limit, unit), nil
	})
}
