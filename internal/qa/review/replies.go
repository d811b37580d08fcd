package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/qa/report"
)

// replyBytes leaves room within 2,000 for an error and for boundaries.
const replyBytes = 1600

func fits(reply any) bool {
	encoded, _ := command.Marshal(reply) // It holds only plain values.
	return len(encoded) <= replyBytes
}

// Summary is what awaits a decision in a build, as far as that fits a short reply.
type Summary struct {
	Build    int            `json:"build"`
	Platform string         `json:"platform"`
	Counts   map[string]int `json:"counts"`
	Failures []string       `json:"failures,omitempty"`
	Groups   []GroupSummary `json:"groups"`
	// LeftOut counts the groups and failures that did not fit, and Next is the --skip that shows them.
	LeftOut int `json:"left_out,omitempty"`
	Next    int `json:"next,omitempty"`
	// Earlier names builds of other suites that await decisions too.
	Earlier []int  `json:"earlier_builds,omitempty"`
	Review  string `json:"review,omitempty"`

	isVerdict bool
}

// GroupSummary is checks that share a cause.
type GroupSummary struct {
	ID       string   `json:"id"`
	Status   Status   `json:"status"`
	Checks   int      `json:"checks"`
	First    string   `json:"first"`
	Words    []string `json:"words"`
	Masks    []string `json:"proposed_masks,omitempty"`
	Proposed string   `json:"proposed,omitempty"`
}

const undecided, failed = "undecided", "failed"

func (b *Build) counts() map[string]int {
	counts := map[string]int{undecided: len(Awaiting(b.Checks)), failed: len(b.Failures)}
	for _, check := range b.Checks {
		if counts[string(check.Status)]++; check.Decision != nil {
			counts[check.Decision.Verdict]++
		}
	}
	return counts
}

func firstOf(lines []string, most int) (first []string) {
	for _, line := range lines[:min(len(lines), most)] {
		first = append(first, display.Shorten(line, 160))
	}
	if len(lines) > most {
		first = append(first, fmt.Sprintf("and %d more", len(lines)-most))
	}
	return first
}

func masksOf(checks ...*Check) (lines []string) {
	seen := map[string]bool{}
	for _, check := range checks {
		for _, proposed := range check.Masks {
			if !seen[proposed.Mask] {
				seen[proposed.Mask], lines = true, append(lines, display.Quote(proposed.Mask)+", since "+proposed.Why)
			}
		}
	}
	return lines
}

func (b *Build) summarizeGroup(checks []*Check) GroupSummary {
	first := checks[0]
	proposed := []string{b.Proposals[first.Group].Decision}
	for _, check := range checks {
		if own, has := b.Proposals[check.ID]; has {
			proposed = append(proposed, own.Decision+" "+check.ID)
		}
	}
	return GroupSummary{
		first.Group, first.Status, len(checks), first.title(), firstOf(first.Words, 3), firstOf(masksOf(checks...), 2),
		strings.TrimPrefix(strings.Join(firstOf(proposed, 5), ", "), ", "),
	}
}

func (g GroupSummary) text() string {
	lead := ""
	if g.Checks > 1 {
		lead = "such as "
	}
	lines := []string{fmt.Sprintf("%s: %d %s, %s%s", g.ID, g.Checks, g.Status, lead, g.First)}
	lines = append(lines, g.Words...)
	for _, mask := range g.Masks {
		lines = append(lines, "proposed mask: "+mask)
	}
	if g.Proposed != "" {
		lines = append(lines, "proposed: "+g.Proposed)
	}
	return strings.Join(lines, "\n  ")
}

// Describe lists checks by group, for the person who is asked about them.
func (b *Build) Describe(checks []*Check) string {
	var parts []string
	for _, group := range b.groups(func(check *Check) bool { return slices.Contains(checks, check) }) {
		parts = append(parts, b.summarizeGroup(group).text())
	}
	return display.Printable(strings.Join(parts, "\n"))
}

func (b *Build) summarize(review string, skip int) *Summary {
	summary := &Summary{Build: b.ID, Platform: b.Platform, Counts: b.counts(), Groups: []GroupSummary{}}
	groups := b.groups((*Check).awaits)
	if len(groups) > 0 {
		summary.Review = review
	}
	total := len(b.Failures) + len(groups)
	for at := skip; at < total; at++ {
		longer := *summary
		if at < len(b.Failures) {
			failure := b.Failures[at]
			text := fmt.Sprintf("%s: %s failed at %s\n%s", failure.ID, quote(failure.Case, 60),
				display.Shorten(report.Headline(failure.Detail), 250), failure.SharedTab)
			longer.Failures = append(longer.Failures, strings.TrimSpace(text))
		} else {
			longer.Groups = append(longer.Groups, b.summarizeGroup(groups[at-len(b.Failures)]))
		}
		if at > skip && !fits(longer) {
			summary.LeftOut, summary.Next = total-at, at
			break
		}
		*summary = longer
	}
	return summary
}

// Text begins with the counts.
func (s *Summary) Text() string {
	var counts []string
	for _, name := range []string{string(Changed), string(New), string(Missing), string(Unchanged), Approved, Rejected} {
		if s.Counts[name] > 0 {
			counts = append(counts, fmt.Sprint(s.Counts[name], " ", name))
		}
	}
	if s.Counts[failed] > 0 {
		counts = append(counts, display.Count(s.Counts[failed], "case")+" failed")
	}
	lines := append(
		[]string{fmt.Sprintf("build %d on %s: %s", s.Build, s.Platform, strings.Join(counts, ", "))},
		s.Failures...)
	for _, group := range s.Groups {
		lines = append(lines, group.text())
	}
	if s.LeftOut > 0 {
		lines = append(lines,
			fmt.Sprintf("(%d more; `visual pending --build %d --skip %d` goes on)", s.LeftOut, s.Build, s.Next))
	}
	if len(s.Earlier) > 0 {
		lines = append(lines, "earlier builds await decisions on other pictures: "+strings.Trim(fmt.Sprint(s.Earlier), "[]"))
	}
	if s.Review != "" {
		lines = append(lines, "review: "+s.Review)
	} else if !s.isVerdict {
		lines = append(lines, "nothing in it awaits a decision")
	}
	return display.Printable(strings.Join(lines, "\n"))
}

// Failure is nil for a build whose cases passed, and whose differences were all approved.
func (s *Summary) Failure() error {
	switch {
	case !s.isVerdict:
	case s.Counts[failed] > 0:
		return fault.New(fault.Failed, "%s failed", display.Count(s.Counts[failed], "case")).
			WithHint("`visual diff f1` says more; `visual heal` looks for a lost target")
	case s.Counts[undecided] > 0:
		return fault.New(fault.Failed, "a decision is due on %s", display.Count(s.Counts[undecided], "check")).
			WithHint("a person makes it, on the page of `reins visual review`")
	case s.Counts[Rejected] > 0:
		return fault.New(fault.Failed, "a reviewer rejected %s", display.Count(s.Counts[Rejected], "check")).
			WithHint("mend the site, and build again")
	}
	return nil
}

// Difference is one check, or one failed case, with its screenshots.
type Difference struct {
	Build       int               `json:"build"`
	Title       string            `json:"title"`
	Group       string            `json:"group,omitempty"`
	Others      []string          `json:"others,omitempty"`
	Screenshots map[string]string `json:"pictures"`
	Words       []string          `json:"words"`
	Masks       []string          `json:"proposed_masks,omitempty"`
}

// Text ends with the links.
func (d Difference) Text() string {
	lines := []string{d.Title}
	for _, line := range d.Words {
		lines = append(lines, "  "+line)
	}
	for _, mask := range d.Masks {
		lines = append(lines, "proposed mask: "+mask)
	}
	if len(d.Others) > 0 {
		lines = append(lines, fmt.Sprintf("also in %s: %s", d.Group, strings.Join(d.Others, " ")))
	}
	for _, side := range []string{"before", "after", "diff", "page"} {
		if d.Screenshots[side] != "" {
			lines = append(lines, side+": "+d.Screenshots[side])
		}
	}
	return display.Printable(strings.Join(lines, "\n"))
}

// within returns the difference with as many of the lines as fit.
func (d Difference) within(lines []string) Difference {
	for most := min(len(lines), 50); most > 0; most-- {
		if d.Words = firstOf(lines, most); fits(d) {
			break
		}
	}
	return d
}

type said struct {
	Message string `json:"message"`
}

func (s said) Text() string { return s.Message }
func (s said) IsOwn() bool  { return true }
