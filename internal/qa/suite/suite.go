// Package suite reads and writes suites, whose cases are written in plain sentences.
package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/sentence"
	"github.com/reins/reins/internal/session/journal"
)

// The limits of a suite.
const (
	suiteVersion = "2"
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
	Path string
	URL  Text
	// Setup runs once before the cases, and Teardown once after them.
	Setup, Teardown []Step
	Cases           []*Case
	// Reads lists the files of its flows and its data.
	Reads []string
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
	Name, Title   string
	URL, Viewport Text
	Steps         []Step
	// Before and After have the suite's steps too.
	Before, After []Step
	// Users names those who each get a browser context. The first starts from the setup.
	Users []string
	// Written is the name in the file, before any data row is put in.
	Written          string
	Expected         Text
	Assertions       []Step
	Tags             []string
	ScreenshotOnFail bool
	// Note is prose, which nobody judges.
	Note string
	// Skip is the reason, if it is skipped.
	Skip string

	masks []string
	row   map[string]string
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
	// Flow is the sentence that called the flow which it is a part of.
	Flow string
	// Hook is set for the steps around a case's own. Their checks are not the case's.
	Hook Hook
	// IsAssertion marks one that no model may take.
	IsAssertion bool
}

// Hook is a list of steps that runs before or after a case.
type Hook int

// The hooks, in their order. Each that comes after a case runs although an earlier step has failed.
const (
	BeforeCase Hook = iota + 1
	AfterCase
	AfterEach
)

// Opens reports whether the step goes to an address.
func (s Step) Opens() bool { return journal.Entry{Invocation: s.Invocation}.Opens() }

// IsCheck reports whether the step counts as a check of its case.
func (s Step) IsCheck() bool { return s.Declared().Is(command.Check | command.Asks) }

// NeedsPage is false for a sentence that works before any page is open.
func (s Step) NeedsPage() bool {
	first, _, _ := strings.Cut(s.Command, " ")
	return s.IsCommandLine || !s.Has(sentence.User) && !strings.HasSuffix(s.Command, " response") &&
		!slices.Contains([]string{"request", "clock", "network"}, first)
}

// Opening is the step that goes to an address, or to the base if that is empty.
func Opening(address Text) Step {
	text := Text{address.Place, "Go to " + cmp.Or(address.Value, "the base address")}
	return Step{Text: text, Invocation: command.Invoke("open", "url", address.Value)}
}

// withOpening opens the base address before the first step that needs a page, unless that opens one itself.
func withOpening(place Place, steps []Step) []Step {
	at := slices.IndexFunc(steps, Step.NeedsPage)
	if len(steps) > 0 && (at < 0 || steps[at].Opens()) {
		return steps
	}
	return slices.Insert(slices.Clone(steps), max(at, 0), Opening(Text{Place: place}))
}

// SetupSteps is the setup, with a step that opens the first page if it lacks one.
func (s *Suite) SetupSteps() []Step { return onTheirOwn(s.Setup) }

// TeardownSteps is the same for the teardown.
func (s *Suite) TeardownSteps() []Step { return onTheirOwn(s.Teardown) }

func onTheirOwn(steps []Step) []Step {
	if len(steps) == 0 {
		return nil
	}
	return allowingStatuses(withOpening(steps[0].Place, steps))
}

// allowingStatuses lets a request get an error status if the next step checks that status.
func allowingStatuses(steps []Step) []Step {
	steps = slices.Clone(steps)
	for i := 1; i < len(steps); i++ {
		if steps[i-1].Command == "request" && steps[i].Command == "expect response" && steps[i].Has("status") {
			steps[i-1].Invocation = steps[i-1].With("any-status", "true")
		}
	}
	return steps
}

// FreeExpectation is the expected outcome as a step for a model to judge.
func (c *Case) FreeExpectation() Step { return Step{Text: c.Expected, IsExpected: true} }

// AllSteps is all that a case does before its After, in order. Judged tells whether its expected outcome is among that.
func (c *Case) AllSteps() (steps []Step, judged bool) {
	if steps = slices.Clone(c.Before); c.URL.Value != "" {
		steps = append(steps, Opening(c.URL))
	}
	steps = append(steps, c.Steps...)
	expectation, judged := sentence.Expectation(c.Expected.Value)
	var checks []Step
	if judged {
		checks = Step{Text: c.Expected}.as(expectation)
	}
	for _, cumulative := range []bool{false, true} {
		for _, check := range slices.Concat(checks, c.Assertions) {
			if check.Declared().Is(command.Cumulative) == cumulative {
				if check.Place == c.Expected.Place {
					check = check.filled(c.row)
				}
				steps = append(steps, check)
			}
		}
	}
	if steps = withOpening(c.Place, steps); c.Viewport.Value != "" {
		steps = slices.Insert(steps, 0, c.SettingViewport())
	}
	return allowingStatuses(steps), judged
}

// SettingViewport is the step that gives a browser the case's viewport.
func (c *Case) SettingViewport() Step {
	return Step{
		Text:       Text{c.Viewport.Place, "Set the viewport to " + c.Viewport.Value},
		Invocation: command.Invoke("set viewport", "size", c.Viewport.Value),
	}
}

// ParseStep reads a sentence of one step, as a suite would.
func ParseStep(sentence string) Step { return (&reader{}).step(scalar(sentence))[0] }
