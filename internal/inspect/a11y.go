package inspect

import (
	"context"
	"fmt"
	"slices"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/snapshot"
)

// AuditOptions chooses what an accessibility audit looks at, and with what.
type AuditOptions struct {
	Target locator.Target
	// Tags keep the rules that have one of them.
	Tags []string
	// Axe is the source of axe-core, and AxeName where it came from. Without it the built-in rules are used.
	Axe, AxeName string
	// Problems lists the problems that occurred while the page was opened.
	Problems []string
}

// audit gathers findings across frames.
type audit struct {
	*Inspector
	AuditOptions
	where      page.Region
	engine     string
	violations []Violation
	// unjudged counts what a person must look at, and silent the frames that did not answer.
	unjudged, silent int
	partial          bool
}

// Accessibility audits the page and its frames. Findings are not an error.
func (p *Inspector) Accessibility(ctx context.Context, options AuditOptions) (Accessibility, error) {
	var run *audit
	err := p.Examine(ctx, options.Target, func(ctx context.Context, where page.Region) error {
		run = &audit{Inspector: p, AuditOptions: options, where: where}
		if options.Axe != "" {
			return run.withAxe(ctx)
		}
		return run.withBuiltInRules(ctx)
	})
	if err != nil {
		return Accessibility{}, err
	}
	report := Accessibility{Engine: run.engine, Unchecked: run.unchecked(), Problems: options.Problems}
	p.fitViolations(&report, run.violations)
	return report, nil
}

func (a *audit) unchecked() (parts []string) {
	if a.unjudged > 0 && a.Axe != "" {
		parts = append(parts, display.Count(a.unjudged, "case")+" that axe-core leaves to a person")
	} else if a.unjudged > 0 {
		parts = append(parts, "the contrast of "+display.Count(a.unjudged, "text")+" on a picture or another box")
	}
	if a.partial {
		parts = append(parts, "the end of a very large page")
	}
	if a.silent > 0 {
		parts = append(parts, fmt.Sprintf("%d of the frames, which did not answer", a.silent))
	}
	return parts
}

// mostNamed is how many elements of one rule are worth describing.
func (a *audit) mostNamed() int {
	const shortestLine, most = 30, 5000
	if a.Options().Budget == 0 {
		return most
	}
	return min(a.Options().Budget/shortestLine, most)
}

// frameAudit is one document's findings by the built-in rules, as the page script gives them.
type frameAudit struct {
	Rules []struct {
		Rule     string `json:"rule"`
		Total    int    `json:"total"`
		Elements []struct {
			Node     snapshot.Node `json:"node"`
			Selector string        `json:"selector"`
			Detail   string        `json:"detail"`
		} `json:"elements"`
	} `json:"rules"`
	Frames   []string `json:"frames"`
	Unjudged int      `json:"unjudged"`
	Partial  bool     `json:"partial"`
	URL      string   `json:"url"`
}

func (a *audit) withBuiltInRules(ctx context.Context) error {
	a.engine = "the built-in rules"
	for _, tag := range a.Tags {
		if !slices.ContainsFunc(builtInRules, func(rule builtInRule) bool { return rule.hasAny([]string{tag}) }) {
			return fault.New(fault.Usage, "no built-in rule has the tag %q", tag).
				WithHint("they have wcag2a, wcag2aa, best-practice and criteria such as wcag143; axe-core has more")
		}
	}
	own, err := page.Call(ctx, a.where.Document, jsAuditDocument(a.where.Node.Record, a.mostNamed()))
	if err != nil {
		return err
	}
	return a.gather(ctx, a.where.Document, &own)
}

func (a *audit) gather(ctx context.Context, document engine.Document, own *frameAudit) error {
	a.partial = a.partial || own.Partial
	if document.Parent() == nil {
		own.URL = ""
	}
	for _, rule := range builtInRules {
		if !rule.hasAny(a.Tags) {
			continue
		} else if rule.name == "color-contrast" {
			a.unjudged += own.Unjudged
		}
		for _, broken := range own.Rules {
			if broken.Rule != rule.name {
				continue
			}
			violation := a.violationOf(rule)
			violation.Total += broken.Total
			for _, each := range broken.Elements {
				violation.found = append(violation.found,
					finding{document, frameElement{each.Node, each.Selector}, each.Detail, own.URL})
			}
		}
	}
	for _, id := range own.Frames {
		frame := a.where.Frame(document, id)
		inner, err := page.CallInner(ctx, a.Page, frame, jsAuditFrame(a.mostNamed()))
		if inner != nil {
			err = a.gather(ctx, frame, inner)
		} else {
			a.silent++
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *audit) violationOf(rule builtInRule) *Violation {
	at := slices.IndexFunc(a.violations, func(each Violation) bool { return each.Rule == rule.name })
	if at < 0 {
		at, a.violations = len(a.violations),
			append(a.violations, Violation{Rule: rule.name, Impact: rule.impact, WCAG: rule.wcag, Fix: rule.fix})
	}
	return &a.violations[at]
}
