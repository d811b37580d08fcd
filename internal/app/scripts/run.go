package scripts

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/steps"
	"github.com/reins/reins/internal/guard/secret"
	"github.com/reins/reins/internal/session/host"
)

func run(ctx context.Context, h *host.Host, args runArgs, trial bool) (Run, error) {
	folder, err := openStore()
	if err != nil {
		return Run{}, err
	}
	stored, err := read(h, args.Name)
	if err = cmp.Or(err, stored.requireRevision(args.Revision)); err != nil {
		return Run{}, err
	}
	values, err := stored.values(args.Values)
	if err != nil {
		return Run{}, err
	}
	list, err := steps.FromLines("step", stored.Steps)
	if err != nil {
		return Run{}, err
	}
	caller := h.Caller
	caller.Stored = true
	requests, err := steps.Bind(list, func(step command.Invocation) (command.Request, error) {
		return caller.Bind(step.Expand(func(name string) (string, bool) { return values[name], isParamName(name) }))
	})
	if err != nil {
		return Run{}, err
	}
	// Only the last step prints its page, since nobody reads the ones before.
	for i := range len(requests) - 1 {
		requests[i].Options.Quiet = true
	}
	runner := h.Session()
	if trial {
		runner = h.Throwaway()
		defer host.End(ctx, runner)
	}
	run := Run{Script: stored.Name, Started: time.Now().UTC(), By: keyOf(h), Trial: trial}
	for _, step := range stored.Steps {
		run.Steps = append(run.Steps, StepRun{Step: step, Status: "skipped"})
	}
	results, _ := steps.Run(ctx, requests, runner.Do)
	for i, result := range results {
		step := &run.Steps[i]
		if step.Status, step.Output, step.Duration = "ok", result.Text, result.Duration.Milliseconds(); result.Error != nil {
			step.Status, step.Output = "failed", strings.TrimSpace(step.Output+"\n"+display.Printable(result.Error.Text()))
			run.failure = list[i].Blame(result.Error)
		}
	}
	run.OK, run.Duration = run.failure == nil, time.Since(run.Started).Milliseconds()
	if !run.OK {
		run.Page = pageAtFailure(ctx, caller, runner, run.failure)
		run.Values = run.shownValues(list, values)
	}
	err = folder.change(context.WithoutCancel(ctx), args.Name, func(stored *record, readErr error) (bool, error) {
		if run.ID = 1; len(stored.Runs) > 0 {
			run.ID += stored.Runs[len(stored.Runs)-1].ID
		}
		stored.Runs = append(stored.Runs[max(len(stored.Runs)+1-keptRuns, 0):], run.forHistory(args.Values))
		return true, readErr
	})
	// The steps have run, so a failure to record them must not fail the command.
	if err != nil {
		run.notice = "the run is not in the journal: " + err.Error()
	}
	return run.within(h.Options.Budget), nil
}

// forHistory returns the run as it is stored, with the given values hidden unless shownValues has cleared them.
func (r Run) forHistory(pairs []string) Run {
	const shortest, kept = 4, 8000
	var given secret.Set
	for _, pair := range pairs {
		if name, value, _ := strings.Cut(pair, "="); len(value) >= shortest && r.Values[name] != value {
			given.Keep(value)
		}
	}
	r.Steps = slices.Clone(r.Steps)
	for i := range r.Steps {
		r.Steps[i].Output = given.Hide(r.Steps[i].Output)
	}
	r.Page = given.Hide(r.Page)
	return r.within(kept)
}

// within cuts the longest outputs until all fit a budget. 0 is no limit.
func (r Run) within(budget int) Run {
	total := func(limit int) (size int) {
		for _, step := range r.Steps {
			size += min(len(step.Output), limit)
		}
		return size
	}
	limit := budget
	for budget > 0 && total(limit) > budget {
		limit = limit * 9 / 10
	}
	r.Steps = slices.Clone(r.Steps)
	for i := range r.Steps {
		if budget > 0 {
			r.Steps[i].Output = display.Shorten(r.Steps[i].Output, limit)
		}
	}
	return r
}
