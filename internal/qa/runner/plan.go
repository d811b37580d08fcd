package runner

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"sync/atomic"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/guard/secret"
	"github.com/reins/reins/internal/qa/suite"
)

// Plan is the cases of one run, which have been checked as far as that needs no browser.
type Plan struct {
	config *Config
	cases  []plannedCase
	// digest is the same for all shards of a run.
	digest     string
	secrets    secret.Set
	platform   atomic.Pointer[string]
	savedSteps map[*suite.Suite]*suite.SavedSteps
	// Bases lists the base addresses, and Unset the variables that the environment lacks, with the first use of each.
	Bases []string
	Unset []suite.Text
	// Unchecked lists the cases that can only end as errors, because they check nothing.
	Unchecked []*suite.Case
	// unjudged lists those that cannot pass either, because nothing can judge what they expect.
	unjudged []*suite.Case
	// passwords are the values that went into password fields, which no report shows.
	passwords secret.Set
}

const mostRuns = 20_000

type plannedCase struct {
	*suite.Case
	// order is its place among the cases of all shards.
	order int
	// repeat counts its runs, if it has several.
	repeat int
}

// Len is the number of cases, the skipped too.
func (p *Plan) Len() int { return len(p.cases) }

// Cases lists the planned cases.
func (p *Plan) Cases() (cases []*suite.Case) {
	for _, each := range p.cases {
		cases = append(cases, each.Case)
	}
	return cases
}

// NewPlan picks the cases to run. A step that needs a variable which is not set is not checked.
func NewPlan(config *Config, suites []*suite.Suite) (*Plan, error) {
	plan, digest, order := &Plan{config: config, savedSteps: map[*suite.Suite]*suite.SavedSteps{}}, sha256.New(), 0
	var failures []*fault.Error
	for _, source := range suites {
		if err := config.permitReads(source); err != nil {
			return nil, err
		}
		saved, err := suite.ReadSavedSteps(source)
		if err != nil {
			return nil, err
		}
		plan.savedSteps[source] = &suite.SavedSteps{Suite: source, Steps: saved}
		needsSetup := true
		for _, each := range source.Cases {
			if !config.Selects(each) {
				continue
			}
			fmt.Fprintln(digest, path.Base(source.Path), each.Name)
			for repeat := range max(config.Repeat, 1) {
				if order++; order > mostRuns {
					return nil, fault.New(fault.TooLarge, "a run may have at most %d cases, repeats counted", mostRuns).
						WithHint("repeat less, or choose cases with --name")
				} else if config.Shard.Holds(order) {
					plan.cases = append(plan.cases, plannedCase{each, order, (repeat + 1) * min(max(config.Repeat-1, 0), 1)})
				}
			}
			// Every shard checks every case, so that all of them refuse a bad suite.
			for _, err := range plan.vetCase(each, &needsSetup) {
				failure := fault.From(err)
				failures = append(failures, &fault.Error{
					Code: failure.Code, Message: hideAfterFileName(source.Path, failure.Message, plan.secrets.Hide),
					Hint: plan.secrets.Hide(failure.Hint),
				})
			}
		}
	}
	if len(failures) > 0 {
		return nil, together(failures)
	}
	if order == 0 {
		return nil, fault.New(fault.Failed, "no case matches the given --tag and --name").
			WithHint("a tag is one of a case's `tags:`, and a name is matched whole, with * for anything")
	}
	plan.digest = fmt.Sprintf("%x", digest.Sum(nil)[:8])
	return plan, nil
}

// allSteps is all that a case does. An outcome in free words comes last, if there is any way to judge it.
func (p *Plan) allSteps(each *suite.Case) (steps []suite.Step, judged bool) {
	steps, judged = each.AllSteps()
	free := each.FreeExpectation()
	if !judged && free.Value != "" &&
		(p.config.Model != nil || p.config.Frozen || p.savedSteps[each.Suite].Steps[suite.FreeStepOf(each.Name,
			free)] != nil) {
		steps = append(steps, free)
	}
	return append(steps, each.After...), judged
}

// noteVariables learns the values that a text uses, and tells whether all are set. Those that are remembered are
// not set yet.
func (p *Plan) noteVariables(text suite.Text, remembered ...string) (complete bool) {
	complete = true
	for _, name := range suite.VariablesIn(text.Value) {
		// CI systems make an empty variable of a secret that they do not have.
		value, _ := p.config.LookupEnv(name)
		switch {
		case slices.Contains(remembered, name):
			complete = false
		case name == suite.UniqueName, name == suite.TodayName && value == "":
		case value != "":
			p.secrets.KeepVariable(name, value)
		default:
			if complete = false; !slices.ContainsFunc(p.Unset, func(known suite.Text) bool { return known.Value == name }) {
				p.Unset = append(p.Unset, suite.Text{Place: text.Place, Value: name})
			}
		}
	}
	return complete
}

// RequireVariables refuses a plan that uses a variable which is not set.
func (p *Plan) RequireVariables() error {
	if len(p.Unset) == 0 {
		return nil
	}
	first := p.Unset[0]
	if p.config.Confined != nil {
		return first.Blame(suite.Invalid("the variable %s is not set, or is not passed to suites that a tool runs",
			first.Value).
			WithHint("ask the person to export it, and to start reins with --pass-env %s", first.Value))
	}
	return first.Blame(
		suite.Invalid("the variable %s is not set, or is empty", first.Value).
			WithHint("export it; write $${%s} for those very characters", first.Value),
	)
}

// RequireChecks refuses a plan with a case that checks nothing, or whose expected outcome nothing can judge.
func (p *Plan) RequireChecks() error {
	if len(p.unjudged) > 0 {
		return p.unjudged[0].Expected.Blame(notJudged(p.unjudged[0]))
	}
	if len(p.Unchecked) == 0 {
		return nil
	}
	return p.Unchecked[0].Blame(
		suite.Invalid("the case %q checks nothing, so it can never pass", p.Unchecked[0].Name).WithHint(addACheck))
}

const addACheck = "add an assertion, or a step such as: Should see \"Welcome\""

func notJudged(c *suite.Case) *fault.Error {
	return suite.Invalid("expected %.200q is not judged, since it is no sentence that reins can check", c.Expected.Value).
		WithHint(`write it as a check, such as: Should see "Thank you"; move prose to the field note; or run with --model`)
}
