package page

import (
	"context"
	"errors"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/page/locator"
)

// withoutWebRTC runs before any script of a page. The browser's flags stop the packets; this tells the page so.
const withoutWebRTC = `;for (const name of Object.getOwnPropertyNames(globalThis)) if (/^(webkit)?RTC[A-Z]/.test(name)) delete globalThis[name];`

// Guard binds the browser. It is called before Setup.
func (b *Browser) Guard(guards *policy.Guards) { b.guards = guards }

func (b *Browser) guardHook() string {
	if b.guards.Reachable != nil {
		return withoutWebRTC
	}
	return ""
}

// Permitting returns the page for a command that must ask before it uses an element of the frame at an address.
func (p *Page) Permitting(permit func(address string) error) *Page {
	asking := *p
	asking.permit = permit
	return &asking
}

// Where gives the tab's id and URL, and what its frames are judged by, the top one first. It asks nothing of the page.
func (p *Page) Where() (tab, url string, addresses []string) {
	state, _ := p.tab.State()
	p.browser.mu.Lock()
	tab = p.tab.id
	p.browser.mu.Unlock()
	return tab, state.URL, p.tab.Addresses()
}

// Name says which element a target means just now, without waiting for one.
func (p *Page) Name(ctx context.Context, target locator.Target) (string, error) {
	ctx, cancel := p.Bounded(ctx)
	defer cancel()
	found, err := p.Resolve(ctx, target, Lookup{})
	if err != nil {
		return "", err
	}
	return p.Describe(found.Node), nil
}

// noteBlocked reports a blocked request in the current tab, where the caller will see it.
func (b *Browser) noteBlocked(e engine.Blocked) {
	e.URL = b.credentials.Hide(e.URL)
	if own := b.tabOf(e.Tab); own != nil && own == b.current && e.Page {
		own.blocked = &e
	} else if b.current != nil {
		_, entry := problemOf(e)
		b.current.problems.add(entry)
	}
	b.problems.note(e)
}

// isBlocked tells the failure of a request that has been reported as blocked.
func (b *Browser) isBlocked(event engine.Event) bool {
	failed, ok := event.(engine.RequestFailed)
	return ok && failed.Status == 0 && b.guards.WatchesRequests() &&
		b.guards.RefuseRequest(failed.URL, policy.ForFrame) != "" &&
		(b.guards.RefuseRequest(failed.URL, policy.ForResource) != "" || failed.Reason == "net::ERR_BLOCKED_BY_CLIENT")
}

// reportBlocked turns a navigation that was blocked between two commands into a problem.
func (t *tab) reportBlocked() {
	if t.blocked != nil {
		_, entry := problemOf(*t.blocked)
		t.problems.add(entry)
		t.blocked = nil
	}
}

// unlessBlocked fails an action whose navigation the guards stopped.
func (a *action) unlessBlocked(err error) error {
	if _, aborted := errors.AsType[*engine.LoadError](err); err != nil && !aborted {
		return err
	}
	a.browser.mu.Lock()
	defer a.browser.mu.Unlock()
	blocked := a.tab.blocked
	if blocked == nil {
		return err
	}
	a.tab.blocked = nil
	return fault.New(fault.Denied, "blocked the navigation to %s: %s", display.Address(blocked.URL), blocked.Reason).
		WithHint("the tab keeps the page that it had; %s", policy.Fixed)
}

// refuseDownload stops a download that a page began unasked, unless the policy allows any.
func (b *Browser) refuseDownload(e engine.DownloadBegan) bool {
	decision := b.guards.Decide(policy.Act{Command: "download", Effect: policy.Download, Address: e.From})
	if decision.Verdict == policy.Allow || b.downloads.wanted != "" {
		return false
	}
	e.Cancel()
	// The action that expects it must not wait on.
	b.downloads.begun++
	if b.current != nil {
		b.current.problems.add(
			problem{before: "blocked download " + display.QuoteBriefly(e.Name) + " (" + decision.Reason + ")", vital: true})
	}
	return true
}
