package webdriver

import (
	"context"
	"time"

	"github.com/reins/reins/internal/browser/engine"
)

const (
	// A new document should get the page script as early as can be.
	navigatingPoll = 10 * time.Millisecond
	idlePoll       = 500 * time.Millisecond
	// pollTimeout frees the driver for commands when a page is stuck.
	pollTimeout = time.Second
)

func (b *Browser) pollSoon() {
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

// watch polls the driver, which has no events. That also keeps a grid from ending the session as idle.
func (b *Browser) watch() {
	for pause := idlePoll; ; {
		select {
		case <-b.done:
			for _, each := range b.openTabs() {
				each.lose(engine.ErrBrowserGone)
			}
			return
		case <-b.wake:
		case <-time.After(pause):
		}
		pause = idlePoll
		if b.pollTabs() {
			pause = navigatingPoll
		}
	}
}

// pollTabs polls the current tab and those that are loading. It leaves the others alone, since entering a tab
// brings it to the front.
func (b *Browser) pollTabs() (loading bool) {
	_ = b.inTurn(b.life, func(turn) error {
		tabs, front := b.openTabs(), b.at.tab
		for _, each := range tabs {
			state, _ := each.State()
			busy := state.Navigating && state.Dialog == nil && state.Lost == nil
			if loading = loading || busy; b.unanswered.Load() > 0 || !busy && each != front {
				continue
			}
			ctx, cancel := context.WithTimeout(b.life, pollTimeout)
			// A failure is in the tab's state, or the next command meets it too.
			if brief := (turn{b, ctx}); state.Dialog != nil {
				_, _ = brief.handleDialog(each)
			} else {
				_ = brief.look(each)
			}
			cancel()
		}
		if loading || len(tabs) == 0 || b.unanswered.Load() > 0 {
			return nil
		}
		ctx, cancel := context.WithTimeout(b.life, pollTimeout)
		defer cancel()
		return turn{b, ctx}.listTabs()
	})
	return loading
}
