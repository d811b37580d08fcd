package scripts

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/secret"
	"github.com/reins/reins/internal/page"
)

// Host is what one caller's scripts run with.
type Host struct {
	// Box holds a script's steps to the caller's own groups and folders.
	Box     *tools.Box
	Session command.Runner
	// Throwaway starts a session for a trial.
	Throwaway func() (runner command.Runner, end func())
	// By is the name of the caller's key, or empty for the user.
	By string
}

// plan makes every request before the first runs.
func (h *Host) plan(script Script, values map[string]string, options page.Options) ([]command.Request, error) {
	box := *h.Box
	box.Options = options
	requests := make([]command.Request, len(script.Steps))
	for i, step := range script.Steps {
		declared, given, err := parseStep(&box, step, func(name string) string { return values[name] })
		if err == nil {
			requests[i], err = box.Request(declared, given)
		}
		if err != nil {
			return nil, atStep(i, err)
		}
		// Nobody reads the pages on the way.
		requests[i].Options.Quiet = requests[i].Options.Quiet || i < len(script.Steps)-1
	}
	return requests, nil
}

func (h *Host) run(ctx context.Context, args runArgs, options page.Options, trial bool) (Run, error) {
	folder, err := openStore()
	if err != nil {
		return Run{}, err
	}
	stored, err := h.read(args.Name)
	if err = cmp.Or(err, stored.requireRevision(args.Revision)); err != nil {
		return Run{}, err
	}
	values, err := stored.values(args.Values)
	if err != nil {
		return Run{}, err
	}
	requests, err := h.plan(stored.Script, values, options)
	if err != nil {
		return Run{}, err
	}
	runner := h.Session
	if trial {
		var end func()
		runner, end = h.Throwaway()
		defer end()
	}
	run := Run{Script: stored.Name, Started: time.Now().UTC(), By: h.By, Trial: trial}
	for i, request := range requests {
		step := StepRun{Step: stored.Steps[i], Status: "skipped"}
		if run.failure == nil {
			began, response := time.Now(), runner.Do(ctx, request)
			step.Status, step.Output, step.Duration = "ok", response.Text, time.Since(began).Milliseconds()
			if response.Error != nil {
				step.Status, step.Output = "failed", strings.TrimSpace(step.Output+"\n"+display.Printable(response.Error.Text()))
				run.failure = atStep(i, response.Error)
			}
		}
		run.Steps = append(run.Steps, step)
	}
	run.OK, run.Duration = run.failure == nil, time.Since(run.Started).Milliseconds()
	err = folder.change(context.WithoutCancel(ctx), args.Name, func(stored *record, readErr error) (bool, error) {
		if run.ID = 1; len(stored.Runs) > 0 {
			run.ID += stored.Runs[len(stored.Runs)-1].ID
		}
		stored.Runs = append(stored.Runs[max(len(stored.Runs)+1-keptRuns, 0):], run.forJournal(args.Values))
		return true, readErr
	})
	// The steps have happened, so a journal that fails must not read as if they had not.
	if err != nil {
		run.notice = "the run is not in the journal: " + err.Error()
	}
	return run.within(options.Budget), nil
}

// forJournal hides the values that were given, since any may be a password.
func (r Run) forJournal(pairs []string) Run {
	const shortest, kept = 4, 8000
	var given secret.Set
	for _, pair := range pairs {
		if _, value, _ := strings.Cut(pair, "="); len(value) >= shortest {
			given.Keep(value)
		}
	}
	r.Steps = slices.Clone(r.Steps)
	for i := range r.Steps {
		r.Steps[i].Output = given.Hide(r.Steps[i].Output)
	}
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
