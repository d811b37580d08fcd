package chromium

import (
	"context"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// startGrace is how long a requested navigation may take to start. Some never do (a
// mailto: link, one that a script intercepts), and Chrome does not say so.
const startGrace = 500 * time.Millisecond

// statusFailure is Chrome's word for an error status with an empty body.
const statusFailure = "net::ERR_HTTP_RESPONSE_CODE_FAILURE"

func (f *frame) navigating() bool { return f.expected || f.loader != "" }

func (f *frame) endNavigation() { f.expected, f.loader = false, "" }

func (t *tab) expectNavigation(f *frame) {
	start := time.Now()
	f.expected, f.navigationStart = true, start
	time.AfterFunc(startGrace, func() {
		t.browser.mu.Lock()
		defer t.browser.mu.Unlock()
		if f.expected && f.navigationStart.Equal(start) {
			f.expected, t.awaitsPopup = false, false
			t.notify()
		}
	})
}

// expectPopup keeps the tab in the navigating state until the popup or download that its navigation became is
// announced. Otherwise settling could end in the gap between the two.
func (t *tab) expectPopup() {
	t.awaitsPopup = true
	t.expectNavigation(t.top)
}

func (b *Browser) popupBegan() {
	b.lastPopup = time.Now()
	for _, each := range b.tabs {
		if each.awaitsPopup {
			each.awaitsPopup, each.top.expected = false, false
			each.notify()
		}
	}
}

func (t *tab) handleNavigation(event cdp.Event) bool {
	inFrame := func(id protocol.FrameID, update func(*frame)) {
		if known := t.frames[id]; known != nil {
			update(known)
		}
	}
	switch event.Method {
	case page.FrameRequestedNavigation.Method:
		on(event, func(e page.EventFrameRequestedNavigation) {
			if e.Disposition == page.ClientNavigationDispositionCurrentTab {
				inFrame(e.FrameID, t.expectNavigation)
			} else {
				t.expectPopup()
			}
		})
	case page.FrameStartedNavigating.Method:
		on(event, func(e page.EventFrameStartedNavigating) {
			inFrame(e.FrameID, func(f *frame) { f.expected, f.loader, f.navigationStart = false, e.LoaderID, time.Now() })
		})
	case page.FrameNavigated.Method:
		on(event, func(e page.EventFrameNavigated) {
			inFrame(e.Frame.ID, func(f *frame) { t.committed(f, e.Frame) })
			// Only a launch can turn that cache off. A restored page has no frames that reins knows of, and stale refs.
			if e.Type == page.NavigationTypeBackForwardCacheRestore && e.Frame.ID == t.top.id {
				t.expectNavigation(t.top)
				cdp.Send(t.session, page.Reload, page.ReloadParams{})
			}
		})
	case page.NavigatedWithinDocument.Method:
		on(event, func(e page.EventNavigatedWithinDocument) {
			inFrame(e.FrameID, func(f *frame) { t.routed(f, e) })
		})
	case page.FrameStoppedLoading.Method:
		on(event, func(e page.EventFrameStoppedLoading) {
			inFrame(e.FrameID, func(f *frame) { f.loader, t.parsing = "", t.parsing && f != t.top })
		})
	case page.DomContentEventFired.Method:
		t.parsing = t.parsing && event.Session != t.session.ID
	default:
		return false
	}
	return true
}

func (t *tab) committed(f *frame, now *protocol.Frame) {
	// A newer navigation may have started before this one's commit was reported.
	if f.loader == now.LoaderID || t.requests[requestOf(f.loader)] == nil {
		f.endNavigation()
	}
	t.removeChildren(f)
	f.url, f.origin = strings.Clone(now.URL[:min(len(now.URL), 2*maxURL)]), now.SecurityOrigin
	if f != t.top {
		return
	}
	t.commits++
	t.url, t.parsing, t.loadError = now.URL+now.URLFragment, true, nil
	if now.UnreachableURL != "" {
		t.url = now.UnreachableURL
		if t.lastFailure != statusFailure {
			t.loadError = &engine.LoadError{URL: t.url, Reason: t.lastFailure}
		}
	}
	for id := range t.requests {
		if id != requestOf(now.LoaderID) && id != requestOf(f.loader) {
			delete(t.requests, id)
		}
	}
}

func (t *tab) routed(f *frame, e page.EventNavigatedWithinDocument) {
	// A navigation with a request of its own goes on, whatever the old document does meanwhile.
	if t.requests[requestOf(f.loader)] == nil {
		f.loader = ""
	}
	if e.NavigationType != page.NavigatedWithinDocumentNavigationTypeHistoryAPI {
		f.expected = false
	}
	if f == t.top {
		t.commits++
		t.url = e.URL
	}
}

func (t *tab) Navigate(ctx context.Context, url string) error {
	before, _ := t.State()
	answer, err := ask(ctx, t, t.session, page.Navigate, page.NavigateParams{URL: url})
	switch {
	case err != nil:
		return err
	case answer.IsDownload:
		return nil
	// Only Chrome shows an error page, whose commit tells of the failure.
	case answer.ErrorText == "net::ERR_ABORTED", answer.ErrorText != "" && t.browser.dialect != nil:
		return &engine.LoadError{URL: url, Reason: answer.ErrorText}
	default:
		return t.awaitStart(ctx, before)
	}
}

// awaitStart covers the gap between Chrome's answer and the first sign of the navigation.
func (t *tab) awaitStart(ctx context.Context, before engine.TabState) error {
	grace, cancel := context.WithTimeout(ctx, startGrace)
	defer cancel()
	_ = t.await(grace, func(state engine.TabState) bool {
		return state.Navigating && !state.Committed || state.Commits != before.Commits || state.Dialog != nil
	})
	return ctx.Err()
}

func (t *tab) Traverse(ctx context.Context, delta int) error {
	before, _ := t.State()
	history, err := ask(ctx, t, t.session, page.GetNavigationHistory, none)
	if err != nil {
		return err
	}
	// The blank page that every tab starts on is not somewhere the caller has been.
	index := int(history.CurrentIndex) + delta
	if index < 0 || index >= len(history.Entries) || index == 0 && history.Entries[0].URL == "about:blank" {
		return engine.ErrNoHistory
	}
	params := page.NavigateToHistoryEntryParams{EntryID: history.Entries[index].ID}
	if _, err := ask(ctx, t, t.session, page.NavigateToHistoryEntry, params); err != nil {
		return err
	}
	return t.awaitStart(ctx, before)
}

func (t *tab) Reload(ctx context.Context) error {
	before, _ := t.State()
	if _, err := ask(ctx, t, t.session, page.Reload, page.ReloadParams{}); err != nil {
		return err
	}
	return t.awaitStart(ctx, before)
}

func (t *tab) StopLoading(ctx context.Context) error {
	_, err := ask(ctx, t, t.session, page.StopLoading, none)
	return err
}
