package page

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// Open goes to an address and prints the page. It is also the way out of a tab that is stuck or lost.
func (p *Page) Open(ctx context.Context, url string) (Acted, error) {
	remark, err := p.revive(ctx)
	if err == nil {
		err = p.bindNextOrigin(ctx, url)
	}
	if err != nil {
		return Acted{}, err
	}
	result, err := p.navigate(ctx, false, func(ctx context.Context) error { return p.tab.Navigate(ctx, url) })
	// The next question may have come only just now.
	if errors.Is(err, engine.ErrDialog) && p.tab.keepsAsking() {
		return p.Open(ctx, url)
	}
	if remark != "" {
		result.ProblemLines = append(result.ProblemLines, remark)
	}
	return result, err
}

// Traverse goes back or forward in the tab's history.
func (p *Page) Traverse(ctx context.Context, delta int) (Acted, error) {
	result, err := p.navigate(ctx, false, func(ctx context.Context) error { return p.tab.Traverse(ctx, delta) })
	if errors.Is(err, engine.ErrNoHistory) {
		which := "later"
		if delta < 0 {
			which = "earlier"
		}
		return result, fault.New(fault.Navigation, "tab %s has no %s page", p.tab.id, which).WithHint("use `open URL`")
	}
	return result, err
}

// Reload loads the page again.
func (p *Page) Reload(ctx context.Context) (Acted, error) {
	return p.navigate(ctx, true, p.tab.Reload)
}

func (p *Page) navigate(ctx context.Context, unfolded bool, start func(context.Context) error) (Acted, error) {
	return p.act(ctx, func(a *action) error {
		a.showsPage, a.unfolded = true, unfolded
		// Watching the old page matters only if it stays, for a route of its own, so it gets little time.
		brief, cancel := context.WithTimeout(ctx, stuckAfter)
		defer cancel()
		if err := a.watch(brief); err != nil && !FrameFailed(ctx, err) {
			return err
		}
		limited, cancel := context.WithTimeout(ctx, p.options.Navigation)
		defer cancel()
		err := start(limited)
		if limited.Err() != nil && err != nil {
			state, _ := p.tab.State()
			if stopped := p.giveUpNavigation(ctx, state); ctx.Err() == nil {
				return stopped
			}
		}
		return err
	})
}

// watch arms the top document alone, without capturing it.
func (a *action) watch(ctx context.Context) error {
	if a.state.Navigating && !a.state.Committed || a.tab.isUnused() {
		return nil
	}
	documents, err := a.Documents(ctx)
	if err != nil {
		return err
	}
	a.documents, a.armed = documents, documents[:1:1]
	_, err = Call(ctx, documents[0], jsArmWithoutTarget(a.serial))
	return err
}

// isUnused tells a new tab whose blank page nothing has touched, so that it can neither be stuck nor stay.
func (t *tab) isUnused() bool {
	state, _ := t.State()
	return t.document == "" && state.URL == "about:blank"
}

// keepsAsking is true if a page has opened another dialog after an answer, and so may never stop.
func (t *tab) keepsAsking() bool {
	state, _ := t.State()
	answered := t.answeredIn.Load()
	return state.Dialog != nil && state.Dialog.Type != "beforeunload" && answered != nil && *answered == state.Commits
}

// stuckAfter is how long a page that is about to be left may take to answer.
const stuckAfter = 2 * time.Second

// revive puts a new tab in the place of one that has crashed, was closed or does not answer.
func (p *Page) revive(ctx context.Context) (remark string, err error) {
	old := p.tab
	state, _ := old.State()
	switch {
	case errors.Is(state.Lost, engine.ErrTabClosed):
		if p.tab, err = p.browser.newTab(ctx); err != nil {
			p.tab = old
			return "", err
		}
		p.browser.makeCurrent(p.tab)
		return "tab " + old.id + " had been closed, so this is tab " + p.tab.id, nil
	case errors.Is(state.Lost, engine.ErrTabCrashed):
		remark = "the tab had crashed and was replaced; its history is lost"
	case old.keepsAsking():
		remark = "the page kept asking, so the tab was replaced; its history is lost"
	case state.Lost != nil || state.Dialog != nil || state.Navigating && !state.Committed || old.isUnused() ||
		p.answers(ctx):
		return "", nil
	default:
		remark = "the tab did not answer and was replaced; its history is lost"
	}
	// The old tab goes first, so that the new page cannot be given its stuck process.
	fresh, err := p.browser.newTab(ctx)
	if err != nil {
		return "", err
	}
	p.browser.mu.Lock()
	if fresh.id == p.browser.lastTabID() {
		p.browser.lastTab--
	}
	fresh.id, old.id, p.tab = old.id, "", fresh
	p.browser.mu.Unlock()
	p.browser.makeCurrent(fresh)
	// A tab that was taken from a person stays open.
	if err := old.Close(ctx); err != nil && !fault.Is(err, fault.Rejected) {
		return remark, err
	}
	return remark, nil
}

func (p *Page) answers(ctx context.Context) bool {
	probe, cancel := context.WithTimeout(ctx, stuckAfter)
	defer cancel()
	documents, err := p.Documents(probe)
	if err == nil {
		_, err = Call(probe, documents[0], jsPing())
	}
	return !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil
}

// loadCauses puts the commonest network errors into words.
var loadCauses = []struct{ code, cause, hint string }{
	{"CONNECTION_REFUSED", "the connection was refused", "check that the server is running on that port"},
	{"NAME_NOT_RESOLVED", "the host name is unknown", "check the spelling; a local file needs ./ or its full path"},
	{"FILE_NOT_FOUND", "there is no such file", "check the path"},
	{"TOO_MANY_REDIRECTS", "it redirects in a loop", "a missing cookie is the usual cause"},
	{"UNSAFE_PORT", "Chrome refuses that port", "serve the page on another port"},
	{"SSL_PROTOCOL_ERROR", "the server does not speak TLS", "try http:// for https://"},
	{
		"CERT_", "its certificate is not trusted",
		"trust the certificate, or for a test server start the session with --ignore-https-errors",
	},
	{"PROXY_CONNECTION_FAILED", "the proxy cannot be reached", "check --proxy and $HTTPS_PROXY; --proxy off uses none"},
	{"PROXY", "the proxy refused", "check its user name and password in --proxy"},
	{
		"TUNNEL_CONNECTION_FAILED", "the proxy made no connection to it",
		"check the host, and the address, user name and password in --proxy",
	},
	{
		"EMPTY_RESPONSE", "the connection was closed without an answer",
		"check the server; with --proxy, also its address, user name and password",
	},
	{"INTERNET_DISCONNECTED", "the browser is offline", "check the network, or `set offline off`"},
	{
		"INVALID_AUTH_CREDENTIALS", "it asks for a user name and password",
		"give them with `set credentials USER PASSWORD --origin URL`",
	},
	{"ABORTED", "it answered without a page", "the tab keeps the page that it had"},
}

func explainLoad(failed *engine.LoadError) *fault.Error {
	address := display.Address(failed.URL)
	for _, known := range loadCauses {
		if strings.Contains(failed.Reason, known.code) {
			return fault.New(fault.Navigation, "cannot load %s: %s (%s)", address, known.cause, failed.Reason).
				WithHint("%s", known.hint)
		}
	}
	return fault.New(fault.Navigation, "cannot load %s: %s", address, failed.Reason).
		WithHint("check the address and the server")
}
