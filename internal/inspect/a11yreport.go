package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// Accessibility is what an audit found.
type Accessibility struct {
	// Engine is "the built-in rules", or axe-core and its version.
	Engine string `json:"engine"`
	// Violations are those that fit the budget, the worst first.
	Violations []Violation `json:"violations"`
	// Total counts the elements under all rules.
	Total     int      `json:"total"`
	Unchecked []string `json:"unchecked,omitempty"`
	Problems  []string `json:"trouble,omitempty"`
}

// Violation is a rule and the elements that break it.
type Violation struct {
	Rule   string `json:"rule"`
	Impact string `json:"impact"`
	// WCAG is the success criteria and their level, and empty for a best practice.
	WCAG     string     `json:"wcag"`
	Fix      string     `json:"mend"`
	Help     string     `json:"help,omitempty"`
	Total    int        `json:"total"`
	Elements []Offender `json:"elements"`

	found []finding
}

// Offender is an element that breaks a rule.
type Offender struct {
	Located
	Detail string `json:"detail,omitempty"`
	// Frame is the address of the inner frame that holds it.
	Frame string `json:"frame,omitempty"`
}

// finding is an Offender that has no ref yet, since it may not be printed.
type finding struct {
	document      engine.Document
	element       frameElement
	detail, frame string
}

func (o Offender) line() string {
	line := "  " + o.WithSelector()
	if o.Frame != "" {
		line += " in the frame " + o.Frame
	}
	if o.Detail != "" {
		line += ": " + display.Quote(o.Detail)
	}
	return line
}

func (v Violation) heading() string {
	standard := "best practice"
	if v.WCAG != "" {
		standard = "WCAG " + v.WCAG
	}
	return display.Printable(fmt.Sprintf("%s (%s, %s): %s", v.Rule, standard, v.Impact, v.Fix))
}

// Text has a line for each rule that is broken, and its elements under it.
func (a Accessibility) Text() string {
	var lines []string
	counted := 0
	for _, violation := range a.Violations {
		lines = append(lines, violation.heading())
		for _, offender := range violation.Elements {
			lines = append(lines, offender.line())
		}
		if left := violation.Total - len(violation.Elements); left > 0 {
			lines = append(lines, fmt.Sprintf("  and %d more", left))
		}
		counted += violation.Total
	}
	if a.Total == 0 {
		lines = append(lines, "no accessibility problems by "+a.Engine)
	} else if counted < a.Total {
		lines = append(lines, fmt.Sprintf("(%d more under other rules; use --all)", a.Total-counted))
	}
	if len(a.Unchecked) > 0 {
		lines = append(lines, "(not checked: "+strings.Join(a.Unchecked, "; ")+")")
	}
	return strings.Join(withProblems(lines, a.Problems), "\n")
}

// Failure is nil for a page without findings.
func (a Accessibility) Failure() error {
	if a.Total == 0 {
		return nil
	}
	return fault.New(fault.Failed, "%s by %s", display.Count(a.Total, "accessibility problem"), a.Engine).
		WithHint("`highlight REF` shows an element, and its selector finds it in the source")
}

// fitViolations gives the rules their elements in turns, so that one rule cannot crowd out the others.
func (p *Inspector) fitViolations(report *Accessibility, all []Violation) {
	const closingLine, moreLine = 50, len("  and 99999 more\n")
	rank := func(v Violation) int {
		return slices.Index([]string{"minor", "moderate", "serious", "critical"}, v.Impact)
	}
	slices.SortStableFunc(all,
		func(a, b Violation) int { return cmp.Or(rank(b)-rank(a), strings.Compare(a.Rule, b.Rule)) })
	report.Violations = []Violation{}
	for _, violation := range all {
		report.Total += violation.Total
	}
	room := p.Options().Budget - len(report.Text()) - closingLine
	for turn, more := 0, true; more; turn++ {
		more = false
		for i, violation := range all {
			if turn >= len(violation.found) || i > len(report.Violations) {
				continue
			}
			offender := p.offender(violation.found[turn])
			if room -= len(offender.line()) + 1; turn == 0 {
				room -= len(violation.heading()) + 1 + moreLine
			}
			if p.Options().Budget > 0 && room < 0 && len(report.Violations) > 0 {
				return
			}
			if turn == 0 {
				report.Violations = append(report.Violations, violation)
			}
			report.Violations[i].Elements, more = append(report.Violations[i].Elements, offender), true
		}
	}
}

func (p *Inspector) offender(found finding) Offender {
	const longestDetail = 240
	return Offender{
		*p.locate(found.document, &found.element), display.Shorten(found.detail, longestDetail), display.Address(found.frame),
	}
}
