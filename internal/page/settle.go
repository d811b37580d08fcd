package page

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// streamAfter is how long a body may keep coming, unasked for by the page, before it counts as a stream.
const streamAfter = 500 * time.Millisecond

const pollPause = 20 * time.Millisecond

type frameRest struct {
	Busy      []string `json:"busy"`
	Waited    bool     `json:"waited"`
	Downloads int      `json:"downloads"`
	// Skippable is true if only time has to pass. Skipped is the milliseconds that were skipped.
	Skippable bool    `json:"skippable"`
	Skipped   float64 `json:"skipped"`
}

// settle waits for what the action caused: a navigation for as long as one may take, and
// everything else up to the cap, where it notes what is still busy.
func (a *action) settle(ctx context.Context) error { return a.settleWithin(ctx, a.options.Settle) }

func (a *action) settleWithin(ctx context.Context, limit time.Duration) error {
	navigationEnd := time.Now().Add(a.options.Navigation)
	capEnd := time.Now().Add(limit)
	top := a.tab.document
	// A message from one frame to another may still be on its way when both have come to rest.
	relayed := len(a.armed) < 2
	for {
		arrived, err := a.awaitNavigation(ctx, navigationEnd)
		if err != nil {
			return err
		}
		if !arrived {
			a.busy, a.settled = []string{"the page is still arriving"}, true
			return nil
		}
		before, _ := a.tab.State()
		rest, err := a.rest(ctx, func() time.Duration {
			if top != a.tab.document && time.Now().Before(navigationEnd) {
				top, capEnd = a.tab.document, time.Now().Add(limit)
			}
			return max(time.Until(capEnd), 0)
		})
		state, changed := a.tab.State()
		if (isGone(err) || err == nil && state.Navigating) && time.Now().Before(navigationEnd) {
			continue
		}
		if err != nil {
			return err
		}
		// Time that was skipped counts towards the cap, as it would have in passing.
		capEnd = capEnd.Add(-time.Duration(rest.Skipped * float64(time.Millisecond)))
		// A script that has arrived meanwhile may not have run yet.
		rest.Waited, relayed = rest.Waited || !relayed || state.ScriptsLoaded != before.ScriptsLoaded, true
		event := a.browser.nextEvent()
		loading := a.loading(state, rest.Downloads)
		// Nothing that takes real time may be under way, since a timer could overtake it.
		a.skips = rest.Skippable && len(loading) == 0 && state.ScriptsLoaded == before.ScriptsLoaded &&
			!slices.ContainsFunc(state.Requests, func(request engine.Request) bool { return request.Type != "eventsource" })
		if a.busy = slices.Concat(rest.Busy, loading); time.Now().After(capEnd) || len(a.busy) == 0 && !rest.Waited {
			a.settled = true
			return nil
		}
		if len(loading) > 0 || rest.Skippable && !a.skips {
			select {
			case <-changed:
			case <-event:
			case <-time.After(min(pollPause, time.Until(capEnd))):
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
}

// awaitNavigation returns once no new top document is on its way. A document that has
// come but is still being parsed at the end has not arrived, yet can be used.
func (a *action) awaitNavigation(ctx context.Context, end time.Time) (arrived bool, err error) {
	for {
		state, changed := a.tab.State()
		switch {
		case state.Lost != nil:
			return false, state.Lost
		case state.Dialog != nil:
			return false, engine.ErrDialog
		case !state.Navigating, state.Committed && a.state.Committed && state.Commits == a.state.Commits:
			return true, nil
		case time.Now().After(end) && state.Committed:
			return false, nil
		case time.Now().After(end):
			return false, a.giveUpNavigation(ctx, state)
		}
		select {
		case <-changed:
		case <-time.After(time.Until(end) + time.Millisecond):
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
}

// giveUpNavigation also stops it, since a tab answers nothing while one is pending.
func (p *Page) giveUpNavigation(ctx context.Context, state engine.TabState) error {
	what := "the next page"
	for _, request := range state.Requests {
		if request.Type == "document" && request.Answered.IsZero() {
			what = display.Address(request.URL)
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), AnswerGrace)
	defer cancel()
	_ = p.tab.StopLoading(ctx)
	return fault.New(fault.Timeout, "%s did not arrive in %s, and loading was stopped", what, p.options.Navigation).
		WithHint("check that the server answers, or raise --timeout")
}

// rest lets each involved document wait for its own work. Waited asks for another round,
// because one frame may have set another going.
func (a *action) rest(ctx context.Context, remaining func() time.Duration) (_ frameRest, err error) {
	listing, cancel := a.Bounded(ctx)
	defer cancel()
	documents, err := a.Documents(listing)
	if err != nil {
		return frameRest{}, err
	}
	left := remaining()
	ctx, cancel = context.WithTimeout(ctx, left+a.options.Timeout+AnswerGrace)
	defer cancel()
	ctx, stop := a.untilNavigation(ctx)
	defer stop()
	// However a call reports being cut short by the navigation, the caller has cancelled nothing.
	defer func() {
		if errors.Is(err, context.Canceled) {
			err = cmp.Or(context.Cause(ctx), err)
		}
	}()
	involved := a.involved(documents)
	rests, err := InEachFor(ctx, left, involved, func(ctx context.Context, document engine.Document) (frameRest, error) {
		offers := len(documents) == 1 && a.maySkipTime()
		return Call(ctx, document, jsSettle(left.Milliseconds(), a.frames).Plus("patient", a.patient).
			Plus("offersSkip", offers).
			Plus("skips", offers && a.skips))
	})
	if err != nil {
		return frameRest{}, err
	}
	a.frames, a.skips = 0, false
	all := frameRest{Skippable: rests[0].Skippable, Skipped: rests[0].Skipped}
	if all.Skipped > 0 {
		a.tab.skippedIn = a.tab.document
	}
	for _, each := range rests {
		all.Waited = all.Waited || each.Waited && len(involved) > 1
		all.Downloads += each.Downloads
		for _, busy := range each.Busy {
			all.Busy = append(all.Busy, a.describeBusy(busy))
		}
	}
	now, err := a.Documents(ctx)
	all.Waited = all.Waited || !slices.Equal(now, documents)
	return all, err
}

// untilNavigation ends a wait on the present document once another is on its way, since
// calls to the old one then go unanswered.
func (a *action) untilNavigation(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for {
			state, changed := a.tab.State()
			if state.Navigating && !state.Committed {
				cancel(engine.ErrDocumentGone)
			}
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

// describeBusy quotes what came through the page's own world, where a page could forge it.
func (a *action) describeBusy(busy string) string {
	if address, ok := strings.CutPrefix(busy, "request "); ok {
		return "request " + relativeTo(a.state.URL, display.Address(address))
	}
	if strings.Trim(busy, "abcdefghijklmnopqrstuvwxyz0123456789 ") != "" {
		return display.QuoteBriefly(busy)
	}
	return display.Shorten(busy, 40)
}

// loading lists what only the browser sees: frames, scripts, styles, popups and downloads.
func (a *action) loading(state engine.TabState, expectedDownloads int) []string {
	var busy []string
	// A server may send a new route piece by piece, and that is no stream.
	isNewRoute := state.URL != a.state.URL && !a.isInNewDocument()
	for _, request := range state.Requests {
		awaited := request.Type == "script" || request.Type == "stylesheet"
		if request.Type == "fetch" || request.Type == "xhr" {
			// Until its answer begins, the page script knows better whose request it is.
			isDeclaredStream := strings.Contains(request.MIME, "stream") || strings.Contains(request.MIME, "ndjson")
			awaited = !request.Answered.IsZero() && !isDeclaredStream &&
				(time.Since(request.Answered) < streamAfter || isNewRoute)
		}
		if awaited && request.Started.After(a.started) && len(busy) < 3 {
			busy = append(busy, "request "+relativeTo(state.URL, display.Address(request.URL)))
		}
	}
	if slices.ContainsFunc(state.FramesNavigating, a.started.Before) {
		busy = append(busy, "a frame is loading")
	}
	a.browser.mu.Lock()
	popups := slices.DeleteFunc(slices.Clone(a.browser.tabs), func(each *tab) bool { return each.announced })
	if a.browser.downloads.runningSince(a.downloads) || a.browser.downloads.begun-a.downloads < expectedDownloads {
		busy = append(busy, "a download")
	}
	a.browser.mu.Unlock()
	for _, popup := range popups {
		if opening, _ := popup.State(); opening.Navigating && !opening.Committed {
			busy = append(busy, "tab "+popup.id+" is loading")
		}
	}
	return busy
}
