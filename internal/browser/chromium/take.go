package chromium

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// wakeTimeout is how long a page that was there before reins may take to answer.
const wakeTimeout = 5 * time.Second

// firstTab returns the existing tab in which a guest begins, or nil if it opens one.
func (b *Browser) firstTab(ctx context.Context) (*tab, error) {
	b.mu.Lock()
	guest := b.guest
	takes := guest != nil && b.dialect == nil && b.id == "" && !guest.begun &&
		(guest.Take != "" || guest.Exclusive || guest.Invited)
	if takes {
		guest.begun = true
	}
	b.mu.Unlock()
	if !takes {
		return nil, nil
	} else if guest.Invited {
		return b.firstInvited(ctx)
	}
	listed, err := cdp.Call(ctx, b.root, target.GetTargets, target.GetTargetsParams{})
	if err != nil {
		return nil, err
	}
	pages := slices.DeleteFunc(listed.TargetInfos,
		func(each *target.Info) bool { return each.Type != "page" || each.Subtype != "" })
	if guest.Take != "" {
		chosen, err := choosePage(pages, guest.Take)
		if err != nil {
			return nil, err
		}
		return b.take(ctx, chosen)
	}
	// A provider's live view shows the tab that its browser began with.
	if len(pages) == 1 && pages[0].URL == "about:blank" {
		return b.take(ctx, pages[0])
	}
	return nil, nil
}

func choosePage(pages []*target.Info, wanted string) (*target.Info, error) {
	var exact, partial []*target.Info
	for _, each := range pages {
		if strings.EqualFold(string(each.TargetID), wanted) || each.URL == wanted || strings.EqualFold(each.Title, wanted) {
			exact = append(exact, each)
		} else if strings.Contains(strings.ToLower(each.URL+"\n"+each.Title), strings.ToLower(wanted)) {
			partial = append(partial, each)
		}
	}
	if exact == nil {
		exact = partial
	}
	switch len(exact) {
	case 1:
		return exact[0], nil
	case 0:
		return nil, fault.New(fault.NotFound, "--take-tab: no tab has %q in its address or title", wanted).
			WithHint("the browser has:%s", listPages(pages))
	default:
		return nil, fault.New(fault.Ambiguous, "--take-tab: %d tabs match %q", len(exact), wanted).
			WithHint("name one by its id:%s", listPages(exact))
	}
}

// listPages leaves out queries, which may hold tokens.
func listPages(pages []*target.Info) (lines string) {
	const most = 20
	for _, each := range pages[:min(len(pages), most)] {
		address, _, _ := strings.Cut(strings.ReplaceAll(each.URL, "#", "?"), "?")
		lines += fmt.Sprintf("\n  %s %.60q %.100q", each.TargetID, each.Title, address)
	}
	if len(pages) > most {
		lines += fmt.Sprintf("\n  and %d more", len(pages)-most)
	}
	return lines
}

func (b *Browser) take(ctx context.Context, info *target.Info) (*tab, error) {
	b.mu.Lock()
	b.guest.wanted[info.TargetID] = true
	b.mu.Unlock()
	if err := b.attachTo(ctx, info.TargetID); err != nil {
		return nil, err
	}
	b.mu.Lock()
	taken := b.tabs[info.TargetID]
	if taken != nil {
		taken.taken = b.shared()
	}
	b.mu.Unlock()
	if taken == nil {
		return nil, cdp.ErrDetached
	}
	brief, cancel := context.WithTimeout(ctx, wakeTimeout)
	defer cancel()
	cdp.Send(taken.session, page.SetWebLifecycleState, page.SetWebLifecycleStateParams{State: "active"})
	err := taken.ready(brief)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.Connection, "the tab %.60q does not answer", info.Title).
			WithHint("it may be discarded, stuck or showing a dialog: go to it in the browser, and try again")
	}
	return taken, err
}

// prepare gives a tab or a frame the session's settings. A target that is already running has frames that no event
// will announce, and those must be known before their documents arrive.
func (a *attachment) prepare(running bool, send func() []cdp.Waiter) {
	prepared := make(chan struct{})
	if a.kind == tabTarget {
		a.tab.prepared = prepared
	}
	finish := func() []cdp.Waiter {
		calls := send()
		if a.kind == tabTarget {
			a.tab.setup = calls
		}
		close(prepared)
		return calls
	}
	if !running {
		finish()
		return
	}
	cdp.Send(a.session, page.Enable, page.EnableParams{})
	asked := cdp.Send(a.session, page.GetFrameTree, none)
	joined := a.expectDocuments()
	go func() {
		answer, err := asked.Result(context.Background()) // A detach ends the wait.
		a.browser.mu.Lock()
		defer a.browser.mu.Unlock()
		if err == nil && answer.FrameTree != nil {
			a.tab.addFrames(answer.FrameTree)
			a.browser.origins.visit(engine.Origin(a.tab.url))
		}
		go joined(finish())
	}()
}

// expectDocuments has Documents wait for a frame that was there before reins, though not for a stuck one.
func (a *attachment) expectDocuments() (joined func(calls []cdp.Waiter)) {
	const timeout = 2 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	a.tab.joining++
	context.AfterFunc(ctx, func() {
		a.browser.mu.Lock()
		defer a.browser.mu.Unlock()
		a.tab.joining--
		a.tab.notify()
	})
	return func(calls []cdp.Waiter) {
		defer cancel()
		// This does not use ctx, whose end would also abandon the calls that ready waits for.
		_ = cdp.WaitAll(context.Background(), calls...)
	}
}

func (t *tab) isJoining() bool {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return t.joining > 0
}

func (t *tab) addFrames(tree *page.FrameTree) {
	t.addFrame(tree.Frame.ID, tree.Frame.ParentID)
	if known := t.frames[tree.Frame.ID]; known != nil {
		known.url, known.origin = display.Shorten(tree.Frame.URL, 2*maxURL), tree.Frame.SecurityOrigin
	}
	for _, child := range tree.ChildFrames {
		t.addFrames(child)
	}
}

// ready waits until the tab has the session's settings.
func (t *tab) ready(ctx context.Context) error {
	select {
	case <-t.prepared:
		return cdp.WaitAll(ctx, t.setup...)
	case <-ctx.Done():
		return ctx.Err()
	}
}
