package page

import (
	"context"
	"maps"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// Change is a change to the session's emulation.
type Change func(*engine.Emulation)

// Emulate changes the emulation of all tabs, and reports what that did to the current page.
func (p *Page) Emulate(ctx context.Context, done string, change Change) (result Acted, err error) {
	if state, _ := p.tab.State(); state.URL == "about:blank" && state.Lost == nil {
		// There is no page to watch.
		result, err = (&action{Page: p, started: time.Now(), done: []string{done}}).summary(), p.emulate(ctx, change)
	} else {
		result, err = p.act(ctx, func(a *action) error {
			err := a.send(ctx, false, func(ctx context.Context) error { return p.emulate(ctx, change) })
			if err == nil {
				// A page learns of a new size or medium as the next frame is drawn.
				a.done, a.frames = append(a.done, done), 2
			}
			return err
		})
	}
	result.selfEvident = true
	return result, err
}

// Prepare changes the emulation for a page that is about to be opened, so it does not wait for the present one.
func (p *Page) Prepare(ctx context.Context, change Change) error {
	if state, _ := p.tab.State(); state.Dialog != nil && !p.tab.keepsAsking() {
		return engine.ErrDialog
	}
	// A stuck tab does not answer, and the one that replaces it gets the settings from the start.
	brief, cancel := context.WithTimeout(ctx, stuckAfter)
	defer cancel()
	if err := p.emulate(brief, change); err != nil && (brief.Err() == nil || ctx.Err() != nil) {
		return err
	}
	return nil
}

// emulate leaves the settings as they were if the browser refuses the new ones.
func (p *Page) emulate(ctx context.Context, change Change) error {
	b := p.browser
	emulator, err := engine.Emulating.In(b.engine)
	if err != nil {
		return err
	}
	next := b.emulation
	next.Headers = maps.Clone(next.Headers)
	change(&next)
	if len(next.Headers) > mostHeaderOrigins {
		return fault.New(fault.TooLarge, "a session may have headers for at most %d origins", mostHeaderOrigins).
			WithHint("remove some with `set headers {} --origin URL`")
	}
	ctx, cancel := p.bounded(ctx)
	defer cancel()
	// Calls that are only late will still be applied.
	if err = emulator.Emulate(ctx, next); err != nil && ctx.Err() == nil {
		_ = emulator.Emulate(ctx, b.emulation) // The first failure is the one to tell.
		if strings.Contains(err.Error(), "Invalid timezone") {
			return fault.New(fault.Usage, "there is no time zone %s", QuoteBriefly(next.Timezone)).
				WithHint("give an IANA name, such as Europe/Lisbon or UTC")
		}
		return err
	}
	b.emulation = next
	return err
}
