package chromium

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// This file counts what runs in a session with coverage.
//
// V8 keeps the counts for each isolate, and they are lost with it, so a document pauses before it is left. Targets
// may share an isolate, and when one that counts is closed, V8 stops counting for all. So a popup's document also
// pauses as it arrives, and starts to count only in an isolate where no other target does.

const (
	pauseOnLeaving = `if (!frameElement) addEventListener('beforeunload', function reinsLeaves() { debugger });`
	// A popup's first, blank document is made while its opener's script runs, and cannot be resumed from a pause.
	pauseOnArriving = `if (top === self && document.URL !== 'about:blank') (function reinsArrives() { debugger })();`
	// jobTimeout is how long a page that is stuck may hold up the counting for all others.
	jobTimeout = 20 * time.Second
	mostJobs   = 100_000
	mostCode   = 100_000
	// mostPauses is how many exceptions are followed from one action to the next. Each costs some milliseconds.
	mostPauses = 500
)

// counting is a browser context's queue of work, which keeps the order of the events and may wait for answers.
type counting struct {
	// Guarded by the browser's mutex.
	jobs               []func(context.Context)
	working, savesSoon bool

	// isolates belongs to the queue's goroutine.
	isolates map[string]*isolate
}

type isolate struct {
	code map[string]engine.Code
	// counter is the one target through which it counts.
	counter *attachment
}

// counted is a target's part in the counting. It belongs to the queue's goroutine.
type counted struct {
	isolate *isolate
	// hasCounted is true once it has been the counter of any isolate, which it then is wherever it goes.
	hasCounted bool
	sheets     map[string]engine.Code
	// byURL has the latest script of each address, for the stacks that name nothing else.
	byURL map[string]engine.Code
}

// enqueue needs the mutex.
func (b *Browser) enqueue(job func(context.Context)) bool {
	if len(b.counting.jobs) >= mostJobs {
		return false
	}
	if b.counting.jobs = append(b.counting.jobs, job); !b.counting.working {
		b.counting.working = true
		go b.workOnCounts()
	}
	return true
}

func (b *Browser) workOnCounts() {
	for {
		b.mu.Lock()
		jobs := b.counting.jobs
		b.counting.jobs, b.counting.working = nil, len(jobs) > 0
		b.mu.Unlock()
		if len(jobs) == 0 {
			return
		}
		for _, job := range jobs {
			ctx, cancel := context.WithTimeout(context.Background(), jobTimeout)
			job(ctx)
			cancel()
		}
	}
}

// cover prepares a target that has not yet run. A popup begins in its opener's isolate, and so must wait.
func (a *attachment) cover(isPopup bool) {
	if a.browser.options.Coverage == nil || a.kind == scratchTarget {
		return
	}
	a.counted = &counted{isolate: &isolate{}, sheets: map[string]engine.Code{}, byURL: map[string]engine.Code{}}
	a.counted.hasCounted = !isPopup
	a.identify()
	a.debug = &debugState{scripts: map[int]engine.Script{}, enabled: tell(a.session, "Debugger.enable", nil)}
	tell(a.session, "Debugger.setPauseOnExceptions", fields{"state": "all"})
	if !isPopup {
		a.startCounting()
	}
	if a.worker != "" {
		return
	}
	pauses := page.AddScriptToEvaluateOnNewDocumentParams{Source: pauseOnLeaving, WorldName: a.browser.world}
	if isPopup {
		pauses.Source += pauseOnArriving
	}
	cdp.Send(a.session, page.AddScriptToEvaluateOnNewDocument, pauses)
	a.sheets = map[string]*sheetHeader{}
	for _, method := range []string{"DOM.enable", "CSS.enable", "CSS.startRuleUsageTracking"} {
		tell(a.session, method, nil)
	}
}

type isolateID struct {
	ID string `json:"id"`
}

// identify is called for each new document, which may be in another process.
func (a *attachment) identify() {
	if a.counted != nil {
		identity := post[isolateID](a.session, "Runtime.getIsolateId", nil)
		a.browser.enqueue(func(ctx context.Context) { a.enter(ctx, identity) })
	}
}

func (a *attachment) startCounting() {
	tell(a.session, "Profiler.enable", nil)
	tell(a.session, "Profiler.startPreciseCoverage", fields{"callCount": true, "detailed": true})
}

// enter notes which isolate a target is in now.
func (a *attachment) enter(ctx context.Context, identity cdp.Pending[isolateID]) {
	answer, _ := identity.Result(ctx) // A target that is gone runs nothing more.
	all := &a.browser.counting
	if all.isolates == nil {
		all.isolates = map[string]*isolate{}
	}
	if all.isolates[answer.ID] == nil {
		all.isolates[answer.ID] = &isolate{code: map[string]engine.Code{}}
	}
	if left := a.counted.isolate; left != all.isolates[answer.ID] {
		a.counted.isolate = all.isolates[answer.ID]
		a.browser.handOver(left, a)
	}
	if a.counted.hasCounted {
		a.counted.isolate.counter = cmp.Or(a.counted.isolate.counter, a)
	}
}

// handOver has another target count for an isolate that one has left, and forgets the isolate if none remains.
// What was compiled before has lost its counters by then.
func (b *Browser) handOver(left *isolate, by *attachment) {
	for _, each := range b.covered() {
		if each.counted.isolate == left && each != by {
			if left.counter == by {
				left.counter = each
			}
			if left.counter != nil && by.counted.hasCounted {
				left.counter.startCounting()
			}
			return
		}
	}
	for id, each := range b.counting.isolates {
		if each == left {
			delete(b.counting.isolates, id)
		}
	}
}

func (b *Browser) covered() (targets []*attachment) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, each := range b.targets {
		if each.browser == b && each.counted != nil {
			targets = append(targets, each)
		}
	}
	return targets
}

// pausedWhileCounting reports whether the queue will resume the page.
func (a *attachment) pausedWhileCounting(e pause) bool {
	resuming := func(job func(context.Context)) bool {
		return a.browser.enqueue(func(ctx context.Context) {
			job(ctx)
			tell(a.session, "Debugger.resume", nil)
		})
	}
	switch {
	case len(e.Frames) == 0:
	case e.Reason == "exception" || e.Reason == "promiseRejection":
		a.browser.enqueue(func(ctx context.Context) { a.threw(ctx, e) })
		if a.pauses++; a.pauses == mostPauses {
			tell(a.session, "Debugger.setPauseOnExceptions", fields{"state": "none"})
			a.browser.enqueue(func(context.Context) { a.browser.options.Coverage.LostThrows() })
		}
	case e.Frames[0].Function == "reinsArrives":
		return resuming(func(context.Context) {
			if in := a.counted.isolate; in.counter == nil {
				a.startCounting()
				in.counter, a.counted.hasCounted = a, true
			}
		})
	case e.Frames[0].Function == "reinsLeaves":
		return resuming(func(ctx context.Context) { a.takeCounts(ctx); a.takeRules(ctx) })
	}
	return false
}

func (a *attachment) threw(ctx context.Context, e pause) {
	var stack []engine.Call
	for _, frame := range e.Frames {
		if code := a.counted.isolate.code[frame.At.Script]; code != nil {
			stack = append(stack, engine.Call{
				Code: code, Line: frame.At.Line + 1, Column: frame.At.Column + 1,
				FunctionLine: frame.Start.Line + 1, FunctionColumn: frame.Start.Column + 1,
			})
		}
	}
	a.browser.options.Coverage.Threw(ctx, stack, e.Reason != "exception")
}

func (a *attachment) countUncaught(text string, sites []engine.CallSite) {
	if a.counted == nil {
		return
	}
	a.browser.enqueue(func(context.Context) {
		var stack []engine.Call
		for _, site := range sites {
			if code := a.counted.byURL[site.URL]; code != nil {
				stack = append(stack, engine.Call{Code: code, Line: site.Line, Column: site.Column})
			}
		}
		a.browser.options.Coverage.Uncaught(text, stack)
	})
}

func (a *attachment) countLoaded(id string, script engine.Script, isSheet bool) {
	if a.counted == nil {
		return
	}
	through := a.tab
	for _, each := range a.browser.tabs {
		if through == nil {
			through = each
		}
	}
	if through == nil {
		return
	}
	a.browser.enqueue(func(ctx context.Context) {
		code := a.browser.options.Coverage.Load(ctx, script, isSheet, through.Download)
		keep := func(in map[string]engine.Code, key string) {
			if len(in) >= mostCode {
				clear(in)
			}
			in[key] = code
		}
		if isSheet {
			keep(a.counted.sheets, id)
		} else {
			keep(a.counted.isolate.code, id)
			keep(a.counted.byURL, script.URL)
		}
	})
}
