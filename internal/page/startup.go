package page

import (
	"context"
	"slices"
	"time"

	"github.com/reins/reins/internal/browser/engine"
)

// awaitStartup holds back the first input to a page whose scripts are still coming or running. A page that is
// hydrating looks ready, but would ignore a click and wipe a field.
func (a *action) awaitStartup(ctx context.Context) error {
	if !a.tab.starting {
		return nil
	}
	a.tab.starting = false
	return a.awaitRequests(ctx, a.options.Timeout/2, isScript)
}

func isScript(request engine.Request) bool { return request.Type == "script" }

// awaitRequests waits, up to a limit, until none of some requests is on its way and the scripts that they set going
// have run. If the last action left the page busy, it waits for the scripts that are running too.
func (p *Page) awaitRequests(ctx context.Context, limit time.Duration, awaited func(engine.Request) bool) error {
	for end, running := time.Now().Add(limit), p.tab.wasBusy; time.Now().Before(end); {
		state, changed := p.tab.State()
		switch {
		case slices.ContainsFunc(state.Requests, awaited):
			running = true
			select {
			case <-changed:
			case <-time.After(time.Until(end)):
			case <-ctx.Done():
				return ctx.Err()
			}
		case running:
			if _, err := OnTop(ctx, p, jsSettle(time.Until(end).Milliseconds(), 1).Plus("patient", true)); err != nil {
				return err
			}
			after, _ := p.tab.State()
			running = after.ScriptsLoaded != state.ScriptsLoaded
		default:
			return nil
		}
	}
	return nil
}

// Settled waits for the page's scripts, runs work that may set the page going, such as a scroll, and waits for what
// that caused. It returns what was still busy at the cap.
func (p *Page) Settled(ctx context.Context, work func() error) (busy []string, err error) {
	p.browser.lastAction++
	a := &action{Page: p, serial: p.browser.lastAction, started: time.Now(), patient: true}
	a.state, _ = p.tab.State()
	if p.tab.wasBusy {
		// What the last action left unfinished counts too, but a request without an answer may be a long poll.
		a.started = p.tab.actedAt
		err = p.awaitRequests(ctx, p.options.Settle, func(request engine.Request) bool {
			return request.Started.After(a.started) && (isScript(request) || request.Answered.IsZero())
		})
	}
	defer a.abandon(ctx)
	if err == nil {
		err = a.Retry(ctx, a.watch)
	}
	if err == nil {
		err = work()
	}
	if err == nil {
		err = a.settle(ctx)
	}
	if p.tab.wasBusy = len(a.busy) > 0; err == nil && !p.tab.wasBusy {
		_, err = OnTop(ctx, p, jsAwaitDrawn(min(p.options.Settle, p.options.Timeout).Milliseconds()*2/3))
	}
	return slices.Compact(a.busy), err
}

// isDormant tells that nothing under way could change the page within a time: no timer, request, socket,
// animation, frame or other tab.
func (p *Page) isDormant(ctx context.Context, within time.Duration) bool {
	p.browser.mu.Lock()
	alone := len(p.browser.tabs) == 1
	p.browser.mu.Unlock()
	documents, err := p.Documents(ctx)
	if err != nil || !alone || len(documents) > 1 {
		return false
	}
	before, _ := p.tab.State()
	dormant, _ := Call(ctx, documents[0], jsIsDormant(within.Milliseconds()))
	after, _ := p.tab.State()
	return dormant && len(before.Requests)+len(after.Requests) == 0 && !after.Navigating
}
