package runner

import (
	"cmp"
	"context"

	"github.com/reins/reins/internal/inspect/naming"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/suite"
)

// Position is a step's place among all steps of a case or of the setup. A patch does not change it.
type Position struct {
	InSetup bool
	At      int
}

// Probe follows a run of one case, for healing. Such a run leaves no record of its pass.
type Probe struct {
	// Original is the case as its file has it, by whose steps the last pass is looked up.
	Original *suite.Case
	// Omitted is a step to leave out.
	Omitted *Position
	// OnLoss is told of a step whose target matched nothing, while the page is still there.
	OnLoss func(ctx context.Context, p *page.Page, loss Loss)
}

// Loss is a step whose target matched nothing.
type Loss struct {
	Position
	Step suite.Step
	// Argument names the target among the command's arguments, and Kind is what the command looks for.
	Argument, Kind string
	// Known is true if the last passing run saw the target, and Was is what it saw.
	Known bool
	Was   naming.Fingerprint
	// Redact takes secrets and the run's own values out of a text.
	Redact func(text string) string
}

// RunProbed runs the plan's only case. It takes a browser, if there is one yet, and returns it for the next run.
func (p *Plan) RunProbed(ctx context.Context, browser Browser) (report.Finding, Browser, error) {
	w := &worker{run: &run{Plan: p, setups: map[*suite.Suite]*setup{p.cases[0].Suite: {}}}, browser: browser}
	finding := w.runCase(ctx, p.cases[0])
	w.runTeardown(ctx, p.cases[0])
	return finding, w.browser, cmp.Or(w.broken, ctx.Err())
}

func (a *attempt) isOmitted() bool {
	probe := a.config.Probe
	return probe != nil && probe.Omitted != nil && *probe.Omitted == Position{a.isSetup, a.at}
}

func (a *attempt) loss(step suite.Step, argument, kind string) Loss {
	steps, _ := a.config.Probe.Original.AllSteps()
	if a.isSetup {
		steps = a.config.Probe.Original.Suite.SetupSteps()
	}
	was, known := lastPassOf(a.Suite, a.lastPassName()).of(steps, a.at)[argument]
	return Loss{Position{a.isSetup, a.at}, step, argument, kind, known, was, a.redact}
}
