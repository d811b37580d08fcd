package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
)

// Kind is a kind of finding, in the words that a reply has for it.
type Kind string

// The kinds. The last three are no failures.
const (
	Stale        Kind = "stale"
	Uncaught     Kind = "uncaught"
	NeverRan     Kind = "never ran"
	NeverLoaded  Kind = "never loaded"
	Untraced     Kind = "not traced"
	NeverApplied Kind = "never applied"
	PartlyRan    Kind = "partly ran"
	Unmeasured   Kind = "not measured"
	Unseen       Kind = "not seen by a browser"
)

var kinds = []Kind{Stale, Uncaught, NeverRan, NeverLoaded, Untraced, NeverApplied, PartlyRan, Unmeasured, Unseen}

// Verdict says how much of a change was exercised.
type Verdict struct {
	Base   string `json:"base"`
	Proven bool   `json:"proven"`
	Lines  struct {
		Ran     int `json:"ran"`
		Changed int `json:"changed"`
	} `json:"lines"`
	Rules struct {
		Applied int `json:"applied"`
		Changed int `json:"changed"`
	} `json:"rules"`
	Findings []Finding   `json:"findings"`
	Files    []FileLines `json:"files"`
	// Loaded counts the project's files that the browser had, and Unmapped lists its compiled scripts without a map.
	Loaded   int      `json:"loaded"`
	Unmapped []string `json:"unmapped,omitempty"`
	// Overflowed is true if the pages threw more exceptions than can be followed.
	Overflowed bool `json:"overflowed,omitempty"`
	// Cases is the summary of the run that gave the evidence, if one did, and RunFailure is set if that did not pass.
	Cases      string `json:"cases,omitempty"`
	RunFailure error  `json:"-"`

	// Budget bounds the text, in bytes, and AsMarkdown chooses its form.
	Budget     int  `json:"-"`
	AsMarkdown bool `json:"-"`
}

// Finding is something about a file or some lines of it.
type Finding struct {
	Kind     Kind   `json:"kind"`
	File     string `json:"file"`
	Line     int    `json:"line,omitempty"`
	LastLine int    `json:"last_line,omitempty"`
	Detail   string `json:"detail,omitempty"`
}

// FileLines lists the changed lines of a file that count.
type FileLines struct {
	File   string `json:"file"`
	Ran    []int  `json:"ran"`
	NotRun []int  `json:"not_run"`
}

func (v *Verdict) add(found Finding) { v.Findings = append(v.Findings, found) }

func (v *Verdict) count(lines FileLines) {
	if changed := len(lines.Ran) + len(lines.NotRun); changed > 0 {
		v.Lines.Ran, v.Lines.Changed = v.Lines.Ran+len(lines.Ran), v.Lines.Changed+changed
		v.Files = append(v.Files, FileLines{lines.File, append([]int{}, lines.Ran...), append([]int{}, lines.NotRun...)})
	}
}

func (v *Verdict) counted() int { return v.Lines.Changed + v.Rules.Changed }

func (v *Verdict) has(wanted ...Kind) bool {
	return slices.ContainsFunc(v.Findings, func(each Finding) bool { return slices.Contains(wanted, each.Kind) })
}

func (f Finding) place() string {
	place := display.Address(f.File)
	if f.Line > 0 {
		place += fmt.Sprint(":", f.Line)
	}
	if f.LastLine > 0 {
		place += fmt.Sprint("-", f.LastLine)
	}
	return place
}

func (f Finding) detail() string {
	if f.Kind == Uncaught {
		return display.Quote(f.Detail)
	}
	return display.Printable(display.Shorten(f.Detail, 200))
}

// Failure is nil only if something was proven, and nothing that could have been was not.
func (v *Verdict) Failure() error {
	failed := func(message, hint string) error { return fault.New(fault.Failed, "%s", message).WithHint("%s", hint) }
	lacksMaps := len(v.Unmapped) > 0 && (v.Loaded == 0 || v.has(Untraced) || v.has(NeverLoaded) && v.Lines.Ran == 0)
	switch {
	case v.RunFailure != nil:
		return v.RunFailure
	case v.has(Stale):
		return failed("the browser ran other code than is on disk",
			"build the app again if it needs that, `reload` the pages that have those files, and use the change again")
	case v.has(Uncaught):
		return failed("changed code threw an error", "`errors` has its stack; it counts until that file is edited or the session is closed")
	case lacksMaps && (v.counted() == 0 || v.has(NeverLoaded, Untraced)):
		return failed("the change cannot be traced, since "+display.Address("/"+v.Unmapped[0])+" has no source map",
			"use the development server, or build with source maps that hold their sources")
	case v.has(NeverRan, NeverLoaded, Untraced, NeverApplied):
		hint := "use what is listed, and verify again"
		if slices.ContainsFunc(v.Findings, func(each Finding) bool { return each.Detail == noSuchRule }) {
			hint += "; a style rule that the build rewrites needs a source map for its sheet"
		}
		return failed("part of the change was not exercised", hint)
	case v.counted() == 0:
		return failed("nothing in the change can be proven in a browser",
			"only lines of scripts and style rules count; test the rest another way")
	}
	return nil
}

const noSuchRule = "no style sheet in the browser had this rule"

func (v *Verdict) summary() (lines []string) {
	if v.Cases != "" {
		lines = append(lines, v.Cases)
	}
	if v.Loaded > 0 && !v.has(Stale) {
		lines = append(lines, "the browser ran the code that is on disk")
	}
	var counts []string
	if v.Lines.Changed > 0 {
		counts = append(counts, fmt.Sprintf("%d of %s ran", v.Lines.Ran, display.Count(v.Lines.Changed, "changed line")))
	}
	if v.Rules.Changed > 0 {
		counts = append(counts,
			fmt.Sprintf("%d of %s applied", v.Rules.Applied, display.Count(v.Rules.Changed, "changed style rule")))
	}
	if len(counts) > 0 {
		lines = append(lines, strings.Join(counts, "; "))
	}
	if v.Overflowed {
		lines = append(lines, "the pages threw too many exceptions to follow, so a line after a throw may count as run")
	}
	return lines
}

// Text lists the findings that fit the budget, the gravest first.
func (v *Verdict) Text() string {
	lines, room := v.summary(), v.Budget
	if v.AsMarkdown {
		return v.markdown()
	}
	for i, each := range v.Findings {
		line := strings.TrimSuffix(fmt.Sprintf("%s: %s, %s", each.Kind, each.place(), each.detail()), ", ")
		if room -= len(line) + 1; v.Budget > 0 && room < summaryBytes && i > 0 {
			lines = append(lines, fmt.Sprintf("(%d more; --json has all)", len(v.Findings)-i))
			break
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

const summaryBytes = 250

// markdown stays within the 65,536 characters of a comment on a pull request.
func (v *Verdict) markdown() string {
	const room = 60_000
	var out strings.Builder
	if failure := v.Failure(); failure == nil {
		out.WriteString("## ✅ reins verify: the change was exercised\n\n")
	} else {
		fmt.Fprintf(&out, "## ❌ reins verify: %s\n\n", display.Markdown(fault.From(failure).Message))
	}
	for _, line := range v.summary() {
		fmt.Fprintf(&out, "- %s\n", display.Markdown(line))
	}
	for i, each := range v.Findings {
		if i == 0 {
			out.WriteString("\n| finding | where | |\n| --- | --- | --- |\n")
		} else if out.Len() > room {
			fmt.Fprintf(&out, "\nThere are %d more.\n", len(v.Findings)-i)
			break
		}
		fmt.Fprintf(&out, "| %s | %s | %s |\n", each.Kind, display.Markdown(each.place()), display.Markdown(each.detail()))
	}
	return strings.TrimSpace(out.String())
}
