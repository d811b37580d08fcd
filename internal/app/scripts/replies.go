package scripts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
)

func (s Script) heading() string {
	words := []string{s.Name}
	for _, param := range s.Params {
		if param.Default == nil {
			words = append(words, param.Name+"=…")
		} else {
			words = append(words, "["+param.Name+"="+display.Quote(*param.Default)+"]")
		}
	}
	if s.Description != "" {
		words = append(words, display.Quote(s.Description))
	}
	return strings.Join(words, " ")
}

// Text can be given back to `script edit --stdin`.
func (s Script) Text() string {
	return display.Printable("# " + s.heading() + "\n" + s.written())
}

func (s Script) written() string { return cmp.Or(s.Source, strings.Join(s.Steps, "\n")) }

type scriptList struct {
	Scripts []Script `json:"scripts"`
	notice  string
}

func (l scriptList) Notice() string { return l.notice }

func (l scriptList) Text() string {
	lines := make([]string, len(l.Scripts))
	for i, script := range l.Scripts {
		lines[i] = script.heading()
	}
	return cmp.Or(strings.Join(lines, "\n"), "there are no scripts")
}

type deleted struct {
	Deleted string `json:"deleted"`
}

func (d deleted) Text() string { return "deleted the script " + d.Deleted }

func (r Run) heading() string {
	kind := "run"
	if r.Trial {
		kind = "trial"
	}
	outcome := "failed"
	if r.OK {
		outcome = "passed"
	}
	words := fmt.Sprintf("%s %d of %s %s in %d ms, at %s", kind, r.ID, r.Script, outcome, r.Duration,
		r.Started.Format(time.RFC3339))
	if r.By != "" {
		words += " by " + r.By
	}
	return words
}

// IsOwn reports that the text holds nothing from a page.
func (Script) IsOwn() bool { return true }

func (scriptList) IsOwn() bool { return true }

func (deleted) IsOwn() bool { return true }

// Text has each step that ran, with what it printed.
func (r Run) Text() string {
	var lines []string
	for _, step := range r.Steps {
		if step.Status != "skipped" {
			lines = append(lines, "$ "+display.Printable(step.Step))
		}
		// A failure that has just happened is printed as the command's own.
		if step.Output != "" && (step.Status == "ok" || r.failure == nil) {
			lines = append(lines, step.Output)
		}
	}
	if r.failure == nil {
		for _, name := range slices.Sorted(maps.Keys(r.Values)) {
			lines = append(lines, "with "+name+"="+display.Quote(r.Values[name]))
		}
		if r.Page != "" {
			lines = append(lines, "the page at the failure:", r.Page)
		}
	}
	return strings.Join(append(lines, r.heading()), "\n")
}

// Failure is that of the step that stopped the run.
func (r Run) Failure() error { return r.failure }

// Notice reports a run that could not be added to the history.
func (r Run) Notice() string { return r.notice }

type runList struct {
	Runs []Run `json:"runs"`
}

func (l runList) Text() string {
	lines := make([]string, len(l.Runs))
	for i, run := range l.Runs {
		lines[i] = run.Text()
	}
	return cmp.Or(strings.Join(lines, "\n"), "it has not been run")
}
