package page

import (
	"context"
	"maps"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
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
	if len(next.Headers) > MostHeaderOrigins {
		return fault.New(fault.TooLarge, "a session may have headers for at most %d origins", MostHeaderOrigins).
			WithHint("remove some with `set headers {} --origin URL`")
	}
	ctx, cancel := p.Bounded(ctx)
	defer cancel()
	// Calls that are only late will still be applied.
	if err = emulator.Emulate(ctx, next); err != nil && ctx.Err() == nil {
		_ = emulator.Emulate(ctx, b.emulation) // The first failure is the one to tell.
		if strings.Contains(err.Error(), "Invalid timezone") {
			return fault.New(fault.Usage, "there is no time zone %s", display.QuoteBriefly(next.Timezone)).
				WithHint("give an IANA name, such as Europe/Lisbon or UTC")
		}
		return err
	}
	b.emulation = next
	return err
}

// Emulation is what the session emulates now.
func (p *Page) Emulation() engine.Emulation { return p.browser.emulation }

// MostHeaderOrigins bounds the origins that have headers of their own.
const MostHeaderOrigins = 100

// ForOwnOrigin makes a change for the current page's origin. A blank tab has none, so the change then waits
// for the first origin that is opened. Done gets the words for that origin.
func (p *Page) ForOwnOrigin(
	ctx context.Context, done func(where string) string, change func(origin string) Change,
) (Acted, error) {
	if origin := engine.Origin(p.LastURL()); origin != "" {
		return p.Emulate(ctx, done(" for "+display.Address(origin)), change(origin))
	}
	if _, err := engine.Emulating.In(p.browser.engine); err != nil {
		return Acted{}, err
	} else if len(p.browser.forNextOrigin) == MostHeaderOrigins {
		return Acted{}, fault.New(fault.TooLarge, "%d settings wait for an origin already", MostHeaderOrigins).
			WithHint("open a page")
	}
	p.browser.forNextOrigin = append(p.browser.forNextOrigin, change)
	return p.Emulate(ctx, done(" for the next origin that is opened"), func(*engine.Emulation) {})
}

// bindNextOrigin makes the changes that have waited for an origin.
func (p *Page) bindNextOrigin(ctx context.Context, address string) error {
	origin, waiting := engine.Origin(address), p.browser.forNextOrigin
	if origin == "" || waiting == nil {
		return nil
	}
	p.browser.forNextOrigin = nil
	return p.Prepare(ctx, func(emulation *engine.Emulation) {
		for _, change := range waiting {
			change(origin)(emulation)
		}
	})
}
