package page

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// mostClockChanges bounds the scripts that each new document runs, one for each change.
const mostClockChanges = 1000

// Now is the time that the session's pages are told.
func (p *Page) Now() time.Time { return timeOn(p.browser.emulation.Clock) }

func timeOn(clock engine.Clock) time.Time {
	if clock.Stands {
		return time.UnixMilli(clock.Milliseconds)
	}
	return time.UnixMilli(time.Now().UnixMilli() + clock.Milliseconds)
}

// SetClock gives all pages a clock, and moves the current page's timers on by a time.
func (p *Page) SetClock(ctx context.Context, clock engine.Clock, passed time.Duration) (Acted, error) {
	if p.browser.outcomes.clockChanges++; p.browser.outcomes.clockChanges > mostClockChanges {
		return Acted{}, fault.New(fault.TooLarge, "a session's clock can be changed %d times", mostClockChanges).
			WithHint("start another session")
	}
	done := "the clock runs from "
	if clock.Stands {
		done = "the clock stands at "
	}
	done += timeOn(clock).Format(time.RFC3339)
	change := func(next *engine.Emulation) { next.Clock = clock }
	if state, _ := p.tab.State(); state.URL == "about:blank" {
		return p.Emulate(ctx, done, change)
	}
	result, err := p.act(ctx, func(a *action) error {
		err := a.send(ctx, false, func(ctx context.Context) error {
			if err := p.emulate(ctx, change); err != nil {
				return err
			}
			return p.advanceTimers(ctx, passed)
		})
		if err == nil {
			a.done, a.frames = append(a.done, done), 2
		}
		return err
	})
	result.selfEvident = true
	return result, err
}

// advanceTimers runs those that come due, and fails if the page's date is not the session's.
func (p *Page) advanceTimers(ctx context.Context, passed time.Duration) error {
	const tolerance = time.Minute
	documents, err := p.Documents(ctx)
	if err != nil {
		return err
	}
	dates, err := InEach(ctx, documents, func(ctx context.Context, document engine.Document) (json.RawMessage, error) {
		return document.Eval(ctx, fmt.Sprintf(
			"performance.dispatchEvent(new CustomEvent('reins:advance', {detail: %d})), Date.now()", passed.Milliseconds()))
	})
	var told int64
	if err == nil && (json.Unmarshal(dates[0], &told) != nil || time.UnixMilli(told).Sub(p.Now()).Abs() > tolerance) {
		return fault.New(fault.Unsupported, "the page's clock did not change").WithHint("only Chrome's can be set")
	}
	return err
}
