// Package suite reads and writes suites, whose cases are written in plain sentences.
package suite

import (
	"fmt"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/sentence"
	"github.com/reins/reins/internal/session/journal"
)

// The limits of a suite.
const (
	suiteVersion = "1"
	Largest      = 2 << 20
	mostCases    = 10_000
	mostSteps    = 1000
	longestName  = 200
)

// Place is where something was written.
type Place struct {
	File         string
	Line, Column int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Blame prefixes an error with this place in the file.
func (p Place) Blame(err error) *fault.Error {
	failure := fault.From(err).Prefixed(p.String() + ": ")
	if failure.Code != fault.TooLarge {
		failure.Code = fault.Invalid
	}
	return failure
}

// Suite is one file.
type Suite struct {
	Path  string
	URL   Text
	Setup []Step
	Cases []*Case
	masks []string
}

// Text is a value as it was written, with its variables.
type Text struct {
	Place
	Value string
}

// Case is one test.
type Case struct {
	Place
	Suite *Suite
	// Name is Title, and for a case with a list of viewports also one of them.
	Name, Title      string
	URL, Viewport    Text
	Steps            []Step
	Expected         Text
	Assertions       []Step
	Tags             []string
	ScreenshotOnFail bool
	// Note is prose, which nobody judges.
	Note string
	// Skip is the reason, if it is skipped.
	Skip string

	masks []string
	// slug names its folder of baselines.
	slug string
}

// Step is a sentence, an assertion or a command line.
type Step struct {
	Text
	command.Invocation
	// IsCommandLine marks a `run:` step.
	IsCommandLine bool
	// NotUnderstood is why the grammar could not read it. Such a step needs a model, or the steps that
	// were saved from one.
	NotUnderstood error
	// repeat counts the steps of the same text before one that is not understood.
	repeat int
	// IsExpected marks an expected outcome in free words.
	IsExpected bool
	Snapshot   *Snapshot
}

// Opens reports whether the step goes to an address.
func (s Step) Opens() bool { return journal.Entry{Invocation: s.Invocation}.Opens() }

// IsCheck reports whether the step counts as a check of its case.
func (s Step) IsCheck() bool { return s.Declared().Is(command.Check | command.Asks) }

// opening is the step that brings a fresh browser to the first page, unless the steps begin with one.
func opening(address Text, steps []Step) []Step {
	if address.Value == "" && len(steps) > 0 && steps[0].Opens() {
		return nil
	}
	text := Text{address.Place, strings.TrimSpace("Go to " + address.Value)}
	if address.Value == "" {
		text.Value = "Go to the base address"
	}
	return []Step{{Text: text, Invocation: command.Invoke("open", "url", address.Value)}}
}

// SetupSteps is the setup, after a step that opens the first page if it lacks one.
func (s *Suite) SetupSteps() []Step {
	if len(s.Setup) == 0 {
		return nil
	}
	return append(opening(Text{Place: s.Setup[0].Place}, s.Setup), s.Setup...)
}

// FreeExpectation is the expected outcome as a step for a model to judge.
func (c *Case) FreeExpectation() Step { return Step{Text: c.Expected, IsExpected: true} }

// AllSteps is all that a case does, in order. Judged tells whether its expected outcome is among that.
func (c *Case) AllSteps() (steps []Step, judged bool) {
	if c.Viewport.Value != "" {
		steps = append(steps, Step{
			Text:       Text{c.Viewport.Place, "Set the viewport to " + c.Viewport.Value},
			Invocation: command.Invoke("set viewport", "size", c.Viewport.Value),
		})
	}
	address := c.URL
	if address.Value == "" {
		address.Place = c.Place
	}
	steps = append(append(steps, opening(address, c.Steps)...), c.Steps...)
	checks := c.Assertions
	expectation, judged := sentence.Expectation(c.Expected.Value)
	if judged {
		checks = append([]Step{{Text: c.Expected, Invocation: expectation}}, checks...)
	}
	for _, cumulative := range []bool{false, true} {
		for _, check := range checks {
			if check.Declared().Is(command.Cumulative) == cumulative {
				steps = append(steps, check)
			}
		}
	}
	return steps, judged
}

// ParseStep reads one sentence, as a suite would.
func ParseStep(sentence string) Step { return (&reader{}).step(scalar(sentence)) }
