package page

import (
	"context"
	"maps"

	"github.com/reins/reins/internal/engine"
	"github.com/reins/reins/internal/fault"
)

// capability returns an optional interface of a browser or a tab.
func capability[C any](of any, what string) (C, error) {
	able, ok := of.(C)
	if !ok {
		return able, fault.New(fault.Unsupported, "this browser cannot %s", what).WithHint("use Chrome or Chromium")
	}
	return able, nil
}

// Change is a change to the session's emulation.
type Change func(*engine.Emulation)

// Emulate changes the emulation of all tabs, and reports what that did to the current page.
func (p *Page) Emulate(ctx context.Context, done string, change Change) (result Acted, err error) {
	if state, _ := p.tab.State(); state.URL == "about:blank" || state.Lost != nil {
		// There is no page to watch.
		result, err = (&action{Page: p, done: []string{done}}).summary(), p.emulate(ctx, change)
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

// emulate leaves the settings as they were if the browser refuses the new ones.
func (p *Page) emulate(ctx context.Context, change Change) error {
	b := p.browser
	emulator, err := capability[engine.Emulator](b.engine, "emulate")
	if err != nil {
		return err
	}
	next := b.emulation
	next.Headers = maps.Clone(next.Headers)
	change(&next)
	ctx, cancel := p.bounded(ctx)
	defer cancel()
	if err := emulator.Emulate(ctx, next); err != nil {
		_ = emulator.Emulate(ctx, b.emulation) // The first failure is the one to tell.
		return err
	}
	b.emulation = next
	return nil
}
