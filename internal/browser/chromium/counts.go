package chromium

import (
	"context"

	"github.com/reins/reins/internal/browser/engine"
)

// This file takes the counts of a session with coverage.

type scriptCounts struct {
	ID        string           `json:"scriptId"`
	Functions []engine.Counted `json:"functions"`
}

type takenCounts struct {
	Scripts []scriptCounts `json:"result"`
}

// takeCounts passes on the counts of the target's isolate, which start from zero again.
func (a *attachment) takeCounts(ctx context.Context) []scriptCounts {
	in := a.counted.isolate
	if in.counter == nil {
		return nil
	}
	// A target that is gone has none.
	taken, _ := post[takenCounts](in.counter.session, "Profiler.takePreciseCoverage", nil).Result(ctx)
	// Scripts that were announced while the answer was on its way are ahead in the queue.
	a.browser.mu.Lock()
	defer a.browser.mu.Unlock()
	a.browser.enqueue(func(context.Context) {
		for _, script := range taken.Scripts {
			if code := in.code[script.ID]; code != nil {
				code.Count(script.Functions)
			}
		}
	})
	return taken.Scripts
}

func (a *attachment) takeRules(ctx context.Context) {
	if a.worker != "" {
		return
	}
	taken, _ := post[struct {
		Rules []struct {
			Sheet string  `json:"styleSheetId"`
			Start float64 `json:"startOffset"`
			End   float64 `json:"endOffset"`
		} `json:"coverage"`
	}](a.session, "CSS.takeCoverageDelta", nil).Result(ctx)
	a.browser.mu.Lock()
	defer a.browser.mu.Unlock()
	a.browser.enqueue(func(context.Context) {
		for _, rule := range taken.Rules {
			if code := a.counted.sheets[rule.Sheet]; code != nil {
				code.Count([]engine.Counted{{Ranges: []engine.CountedRange{{Start: int(rule.Start), End: int(rule.End)}}}})
			}
		}
	})
}

// inQueue runs a job after all that came before it, and waits for what the job has queued too.
func (b *Browser) inQueue(ctx context.Context, job func(context.Context)) error {
	for _, next := range []func(context.Context){job, func(context.Context) {}} {
		done := make(chan struct{})
		b.mu.Lock()
		b.enqueue(func(ctx context.Context) { next(ctx); close(done) })
		b.mu.Unlock()
		select {
		case <-done:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// takeFrom takes the counts of the chosen targets, and the rules of all, unless a dialog has frozen them.
func (b *Browser) takeFrom(ctx context.Context, chosen func(*attachment) bool) (frozen bool) {
	taken := map[*isolate]bool{}
	for _, each := range b.covered() {
		if each.tab != nil {
			state, _ := each.tab.State()
			if frozen = frozen || state.Dialog != nil; state.Dialog != nil || state.Lost != nil {
				continue
			}
		}
		if chosen(each) && !taken[each.counted.isolate] {
			taken[each.counted.isolate] = true
			each.takeCounts(ctx)
		}
		each.takeRules(ctx)
	}
	return frozen
}

// TakeCoverage is part of engine.Counter.
func (b *Browser) TakeCoverage(ctx context.Context) error {
	var frozen bool
	err := b.inQueue(ctx, func(ctx context.Context) { frozen = b.takeFrom(ctx, func(*attachment) bool { return true }) })
	if err == nil && frozen {
		return engine.ErrDialog
	}
	return err
}

// SaveCoverage is part of engine.Counter.
func (b *Browser) SaveCoverage() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, each := range b.targets {
		if each.browser != b {
			continue
		} else if each.pauses >= mostPauses {
			tell(each.session, "Debugger.setPauseOnExceptions", fields{"state": "all"})
		}
		each.pauses = 0
	}
	b.counting.savesSoon = b.counting.savesSoon || b.enqueue(func(ctx context.Context) {
		b.mu.Lock()
		b.counting.savesSoon = false
		b.mu.Unlock()
		b.takeFrom(ctx, func(each *attachment) bool { return each.kind == frameTarget })
		// A worker would be interrupted as it enters a function, whose call V8 then never reports. So it pauses itself.
		for _, each := range b.covered() {
			if each.kind == workerTarget {
				tell(each.session, "Runtime.evaluate", fields{"expression": "(function reinsLeaves() { debugger })()"})
			}
		}
	})
}
