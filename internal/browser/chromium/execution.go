package chromium

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// This file notes what runs during an action.

const (
	mostExceptions = 200
	deepestTrace   = 30
)

type pause struct {
	Reason string `json:"reason"`
	Frames []struct {
		Function string   `json:"functionName"`
		At       position `json:"location"`
		Start    position `json:"functionLocation"`
	} `json:"callFrames"`
	Thrown      *runtime.RemoteObject `json:"data"`
	Breakpoints []string              `json:"hitBreakpoints"`
	Earlier     *runtime.StackTrace   `json:"asyncStackTrace"`
}

func (d *debugger) Record(ctx context.Context) error {
	d.tab.recorder.Store(d)
	var calls []cdp.Waiter
	for _, each := range d.targets {
		calls = append(calls, tell(each.session, "Debugger.setAsyncCallStackDepth", fields{"maxDepth": 8}))
		if each.counted != nil {
			d.counts(ctx, each)
			continue
		}
		calls = append(calls,
			tell(each.session, "Debugger.setPauseOnExceptions", fields{"state": "all"}),
			tell(each.session, "Profiler.enable", nil),
			tell(each.session, "Profiler.startPreciseCoverage", fields{"callCount": true}))
	}
	return d.tab.race(ctx, func(ctx context.Context) error { return cdp.WaitAll(ctx, calls...) })
}

func (d *debugger) Watch(ctx context.Context, functions []engine.Function) error {
	for _, each := range functions {
		handle, _ := each.Handle.(remote)
		set, err := query[struct {
			ID string `json:"breakpointId"`
		}](ctx, d.tab, handle.session, "Debugger.setBreakpointOnFunctionCall", fields{"objectId": handle.id})
		if err != nil {
			return err
		}
		d.tab.browser.mu.Lock()
		d.watched[handle.session.ID+set.ID] = each
		d.tab.browser.mu.Unlock()
	}
	return nil
}

func (d *debugger) paused(in *attachment, e pause) {
	for _, id := range e.Breakpoints {
		if called, known := d.watched[in.session.ID+id]; known {
			d.execution.Steps = append(d.execution.Steps, engine.Step{Time: time.Now(), Called: &called})
			delete(d.watched, in.session.ID+id)
			tell(in.session, "Debugger.removeBreakpoint", fields{"breakpointId": id})
		}
	}
	if e.Reason != "exception" && e.Reason != "promiseRejection" || e.Thrown == nil {
		return
	}
	if d.exceptions++; d.exceptions > mostExceptions {
		if d.execution.Partial = true; in.counted == nil {
			tell(in.session, "Debugger.setPauseOnExceptions", fields{"state": "none"})
		}
		return
	}
	step := engine.Step{Time: time.Now(), Thrown: thrownText(e.Thrown)}
	for _, frame := range e.Frames {
		if site := in.siteOf(frame.Function, frame.At); site.URL != "" {
			step.Stack = append(step.Stack, site)
		}
	}
	if step.Stack = append(step.Stack, callSites(e.Earlier)...); len(step.Stack) > 0 {
		step.Stack = slices.Clone(step.Stack[:min(len(step.Stack), deepestTrace)])
		d.execution.Steps = append(d.execution.Steps, step)
	}
}

func thrownText(value *runtime.RemoteObject) string {
	text, _, _ := strings.Cut(consoleText([]*runtime.RemoteObject{value}), stackLine)
	return display.Shorten(text, longestHeader)
}

// noteUncaught corrects the record, since at a throw Chrome can only guess whether something will catch it.
func (d *debugger) noteUncaught(value *runtime.RemoteObject) {
	if d == nil || value == nil {
		return
	}
	for i, text := 0, thrownText(value); i < len(d.execution.Steps); i++ {
		if d.execution.Steps[i].Thrown == text {
			d.execution.Steps[i].Uncaught = true
		}
	}
}

// counts returns what has run in a target since the last call. A page that is gone, or frozen by a dialog, gives none.
func (d *debugger) counts(ctx context.Context, in *attachment) []scriptCounts {
	if in.counted == nil {
		taken, _ := query[takenCounts](ctx, d.tab, in.session, "Profiler.takePreciseCoverage", fields{})
		return taken.Scripts
	}
	taken := make(chan []scriptCounts, 1)
	err := d.tab.race(ctx, func(ctx context.Context) error {
		return in.browser.inQueue(ctx, func(ctx context.Context) { taken <- in.takeCounts(ctx) })
	})
	if err != nil {
		return nil
	}
	return <-taken
}

func (d *debugger) Recorded(ctx context.Context) engine.Execution {
	var entered []engine.Entered
	for _, each := range d.targets {
		counts := d.counts(ctx, each)
		d.tab.browser.mu.Lock()
		for _, script := range counts {
			ran := engine.Entered{Script: each.scriptOf(script.ID)}
			for _, function := range script.Functions {
				if len(function.Ranges) > 0 && function.Ranges[0].Count > 0 {
					ran.Offsets = append(ran.Offsets, function.Ranges[0].Start)
				}
			}
			if ran.Script.URL != "" && len(ran.Offsets) > 0 {
				entered = append(entered, ran)
			}
		}
		d.tab.browser.mu.Unlock()
	}
	d.tab.browser.mu.Lock()
	defer d.tab.browser.mu.Unlock()
	return engine.Execution{Steps: slices.Clone(d.execution.Steps), Entered: entered, Partial: d.execution.Partial}
}

// pacing sends events together or, while exceptions pause the page, so that none meets a pause that the last has
// caused.
func pacing[E any](ctx context.Context, t *tab, events []E, send func(context.Context, ...E) error) error {
	if t.recorder.Load() == nil && t.browser.options.Coverage == nil {
		return send(ctx, events...)
	}
	for _, event := range events {
		if err := send(ctx, event); err != nil {
			return err
		}
		t.outlastPause(ctx)
	}
	return nil
}
