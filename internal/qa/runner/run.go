// Package runner runs the cases of suites. Every step passes through the pipeline of a session.
package runner

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/suite"
	"github.com/reins/reins/internal/session"
)

// Browser makes the sessions that cases run in.
type Browser interface {
	// Isolate starts a session that shares nothing with any other, from a signed-in state if one is given.
	// It replaces a browser that has crashed.
	Isolate(ctx context.Context, state *engine.Storage) (Session, error)
	Close()
}

// Session is one case's part of a browser.
type Session = *session.Session

// Progress hears of cases as they begin and end, from several goroutines.
type Progress interface {
	Began(name string)
	Ended(finding report.Finding)
}

// run is a plan under way.
type run struct {
	*Plan
	progress Progress
	findings []report.Finding
	next     atomic.Int64
	setups   map[*suite.Suite]*setup
	// isLeftOpen is true once --debug has stopped at a failure, whose data is then not cleaned up.
	isLeftOpen atomic.Bool

	mu sync.Mutex
	// halted is why no further case begins.
	halted string
	// broken is a failure of the machine, not of a case.
	broken error
}

// setup is a suite's setup steps, which the first case that needs them runs.
type setup struct {
	once  sync.Once
	state *engine.Storage
	// unique is shared with the cases if the setup used it, so that they can name what it made.
	unique string
	// values are those that it remembered, and began is true once a case has asked for it.
	values map[string]string
	began  bool
	failed *report.Finding
	// notes say what a model did for it, which each of its cases repeats.
	notes []string
}

// Run runs the cases. It always returns a report, and with it an error if no browser could be started.
func (p *Plan) Run(ctx context.Context, progress Progress) (*report.Report, error) {
	started := time.Now()
	r := &run{Plan: p, progress: progress, findings: make([]report.Finding, len(p.cases)),
		setups: map[*suite.Suite]*setup{}}
	for _, each := range p.cases {
		r.setups[each.Suite] = &setup{}
	}
	var workers sync.WaitGroup
	for range min(max(p.config.Workers, 1), len(p.cases)) {
		workers.Go(func() { r.work(ctx) })
	}
	workers.Wait()
	r.tearDown(ctx)
	// A later case may have typed a password that an earlier one only holds.
	for i := range r.findings {
		p.hidePasswords(&r.findings[i])
	}
	outcome := &report.Report{
		Started: started.UTC().Truncate(time.Second), DurationMS: time.Since(started).Milliseconds(), Findings: r.findings,
		Interrupted: ctx.Err() != nil,
	}
	if len(p.Bases) > 0 {
		outcome.URL = p.secrets.Hide(redactURL(p.Bases[0]))
	}
	if p.config.Shard.Total > 0 {
		outcome.Shard = &report.ShardOfPlan{Shard: p.config.Shard, Plan: p.digest, Run: report.RunOfCI(p.config.LookupEnv)}
	}
	outcome.Tally()
	return outcome, r.broken
}

func (r *run) halt(reason string, broken error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.halted == "" {
		r.halted, r.broken = reason, broken
	}
}

func (r *run) whyHalted(ctx context.Context) string {
	if ctx.Err() != nil {
		return report.Interrupted
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.halted
}

type worker struct {
	*run
	browser Browser
}

func (r *run) work(ctx context.Context) {
	w := &worker{run: r}
	defer w.dropBrowser()
	for at := r.next.Add(1) - 1; int(at) < len(r.cases); at = r.next.Add(1) - 1 {
		each := r.cases[at]
		finding := report.Finding{Status: report.Skip, Detail: each.Skip}
		halted := r.whyHalted(ctx)
		if finding.Detail == "" {
			if finding.Detail = halted; halted == "" {
				r.progress.Began(each.Name)
				finding = w.runCase(ctx, each)
			}
		}
		each.describe(&finding)
		r.hidePasswords(&finding)
		if r.findings[at] = finding; halted == "" {
			r.progress.Ended(finding)
		}
		if r.config.FailFast && finding.IsBad() {
			r.halt("an earlier case failed, and --fail-fast was given", nil)
		}
	}
}

func (w *worker) dropBrowser() {
	if w.browser != nil {
		w.browser.Close()
		w.browser = nil
	}
}

// isolate starts a session. If the browser cannot, it is replaced once, so that a stuck browser
// fails no further cases.
func (w *worker) isolate(ctx context.Context, state *engine.Storage) (session Session, err error) {
	for range 2 {
		if w.browser == nil {
			if w.browser, err = w.config.Launch(ctx); err != nil {
				w.browser = nil
				w.halt("no browser could be started", err)
				return nil, err
			}
		}
		if session, err = w.browser.Isolate(ctx, state); err == nil || ctx.Err() != nil {
			break
		}
		w.dropBrowser()
	}
	return session, err
}

func (w *worker) runCase(ctx context.Context, each plannedCase) (finding report.Finding) {
	prepared := w.setups[each.Suite]
	prepared.once.Do(func() {
		prepared.began = true
		w.runSetup(ctx, each, prepared)
	})
	if prepared.failed != nil {
		return *prepared.failed
	}
	started := time.Now()
	var earlier []string
	var attempts []report.Finding
	for {
		last := len(earlier) == w.config.Retries || slices.Contains(w.Unchecked, each.Case) ||
			slices.Contains(w.unjudged, each.Case)
		if finding = w.attemptCase(ctx, each, prepared, len(earlier), last); !finding.IsBad() || last {
			break
		}
		earlier, attempts = append(earlier, finding.Detail), append(attempts, finding)
	}
	finding.DurationMS, finding.EarlierFailures = time.Since(started).Milliseconds(), earlier
	finding.Attempts = attempts
	finding.Flaky = finding.Status == report.Pass && len(earlier) > 0
	return finding
}

func (w *worker) runSetup(ctx context.Context, first plannedCase, prepared *setup) {
	steps := first.Suite.SetupSteps()
	if len(steps) == 0 {
		return
	}
	if slices.ContainsFunc(steps, func(step suite.Step) bool {
		return slices.Contains(suite.VariablesIn(step.Value),
			suite.UniqueName)
	}) {
		prepared.unique = suite.NewUnique()
	}
	for try := 0; try <= w.config.Retries; try++ {
		if try > 0 && prepared.unique != "" {
			prepared.unique = suite.NewUnique()
		}
		a := &attempt{
			worker: w, plannedCase: first, unique: prepared.unique, isSetup: true, isLastAttempt: try == w.config.Retries,
		}
		a.run(ctx, steps, nil, func() {
			var err error
			if prepared.state, err = a.users[0].Storage(ctx); err != nil {
				a.end(report.Error, fault.From(err).Prefixed("its signed-in state could not be read: ").Error())
			}
		})
		if prepared.failed, prepared.notes, prepared.values = nil, a.notes, a.values; a.finding.Status == report.Pass {
			return
		}
		if prepared.failed = &a.finding; a.finding.Status == report.Skip {
			return
		}
		a.finding.Status, a.finding.InSetup, a.finding.Detail = report.Error, true, "the setup failed: "+a.finding.Detail
	}
}

// tearDown runs the teardown of each suite that was begun. One that fails is a finding of its own.
func (r *run) tearDown(ctx context.Context) {
	w, done := &worker{run: r}, map[*suite.Suite]bool{}
	defer w.dropBrowser()
	for _, each := range r.cases {
		if done[each.Suite] || r.broken != nil || r.isLeftOpen.Load() {
			continue
		}
		done[each.Suite] = true
		if finding := w.runTeardown(ctx, each); finding.IsBad() {
			each.describe(&finding)
			finding.TestName, finding.Line, finding.Tags = "teardown of "+each.Suite.Path, each.Suite.Teardown[0].Line, nil
			r.hidePasswords(&finding)
			r.findings = append(r.findings, finding)
			r.progress.Ended(finding)
		}
	}
}

func (w *worker) runTeardown(ctx context.Context, first plannedCase) report.Finding {
	prepared, steps := w.setups[first.Suite], first.Suite.TeardownSteps()
	if len(steps) == 0 || !prepared.began {
		return report.Finding{}
	}
	a := &attempt{
		worker: w, plannedCase: first, unique: cmp.Or(prepared.unique, suite.NewUnique()),
		values:  maps.Clone(prepared.values),
		isSetup: true, isTeardown: true, isLastAttempt: true,
	}
	if a.run(ctx, steps, prepared.state, func() {}); a.finding.IsBad() {
		a.finding.Status, a.finding.Detail = report.Error, "the teardown failed: "+a.finding.Detail
	}
	return a.finding
}

// describe adds to a finding what the suite says of its case.
func (c plannedCase) describe(f *report.Finding) {
	for i := range f.Attempts {
		c.describe(&f.Attempts[i])
	}
	f.TestName, f.File, f.Line, f.Order, f.Tags = c.Name, c.File, c.Line, c.order, c.Tags
	f.ConsoleErrors, f.FailedRequests = append([]string{}, f.ConsoleErrors...), append([]string{}, f.FailedRequests...)
	f.Steps, f.Note, f.Repeat = append([]report.StepResult{}, f.Steps...), c.Note, c.repeat
}

func redactURL(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		return parsed.Redacted()
	}
	return address
}
