package qa

import (
	"context"
	"slices"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

// position is a step's place in a case's script or in the setup's, which a patch does not change.
type position struct {
	inSetup bool
	at      int
}

// trial is one run of a case for healing.
type trial struct {
	// original is the case as the file has it, by whose words the last green run is looked up.
	original *Case
	// omitted is a step to leave out.
	omitted *position

	finding Finding
	ranked  []candidate
	lost    *loss
}

// loss is a step whose target matched nothing.
type loss struct {
	position
	step     Step
	argument string
	// known is true if a green run saw the target, as was.
	known      bool
	was        page.Fingerprint
	candidates []candidate
	// written turns a text of the page into one for the suite, and veil into one for a model.
	written, redact func(string) string
}

func (t *trial) saw(a *attempt) map[string]page.Fingerprint {
	steps, _ := t.original.script()
	if a.isSetup {
		steps = t.original.Suite.setupScript()
	}
	return readLastPass(a.config.lastPassPath(a.Suite, a.lastPassName())).of(steps, a.at)
}

func (t *trial) prepare(a *attempt, observer *page.Observer, request command.Request) {
	saw := t.saw(a)
	for _, fingerprint := range saw {
		observer.Y = fingerprint.Y
	}
	observer.Choose = func(lost locator.Target, present []page.Fingerprint) (chosen []int) {
		t.ranked = nil
		if was, known := saw[targetsOf(request)[lost]]; known {
			for i := range present {
				present[i] = a.redacted(present[i])
			}
			t.ranked = rank(was, present)
		}
		for _, each := range t.ranked {
			chosen = append(chosen, each.at)
		}
		return chosen
	}
}

func (t *trial) noteLoss(a *attempt, step Step, request command.Request, observer *page.Observer) {
	argument := targetsOf(request)[observer.Lost]
	if argument == "" {
		return
	}
	t.lost = &loss{position: position{a.isSetup, a.at}, step: step, argument: argument, redact: a.secrets.Hide}
	t.lost.written = func(text string) string { return a.redacted(page.Fingerprint{Name: command.Escape(text)}).Name }
	t.lost.was, t.lost.known = t.saw(a)[argument]
	for i, named := range observer.Chosen {
		if t.ranked[i].Locator = named; named.Target != "" {
			t.lost.candidates = append(t.lost.candidates, t.ranked[i])
		}
	}
}

func (t *trial) omits(a *attempt) bool {
	return t != nil && t.omitted != nil && *t.omitted == position{a.isSetup, a.at}
}

// try runs a case as a text of the suite has it, so that what passes is the very text that is offered.
func (h *healer) try(ctx context.Context, text string, original *Case, omitted *position) (*trial, error) {
	suite, err := ParseSuite(original.Suite.Path, text)
	if err != nil {
		return nil, err
	}
	config := *h.config
	config.trial = &trial{original: original, omitted: omitted}
	config.Only = func(each *Case) bool { return each.Name == original.Name }
	plan, err := NewPlan(&config, []*Suite{suite})
	if err != nil {
		return nil, err
	}
	w := &worker{run: &run{Plan: plan, setups: map[*Suite]*setup{suite: {}}}, browser: h.browser}
	config.trial.finding = w.runCase(ctx, plan.cases[0])
	if h.browser = w.browser; w.broken != nil {
		return nil, w.broken
	}
	return config.trial, ctx.Err()
}

func (p position) isAfter(other position) bool {
	return p.inSetup == other.inSetup && p.at > other.at || other.inSetup && !p.inSetup
}

// stepsOf is all that a case does, as it is written.
func stepsOf(c *Case) []string {
	return textsOf(slices.Concat(c.Suite.Setup, c.Steps))
}
