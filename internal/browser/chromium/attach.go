package chromium

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

const (
	worldName       = "reins"
	noteBinding     = "reinsNote"
	passwordBinding = "reinsPassword"
)

// enableWebAuthn puts an environment without authenticators or prompts in the place of the real one.
var enableWebAuthn = protocol.Command[protocol.Empty, protocol.Empty]{Method: "WebAuthn.enable"}

func autoAttach(session cdp.Session) cdp.Waiter {
	return cdp.Send(session, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true),
	})
}

// attachment is one target that reins is attached to.
type attachment struct {
	browser *Browser
	session cdp.Session
	id      target.ID
	kind    targetKind
	// tab is nil for a target that belongs to none.
	tab *tab
	// via is the tab through which a service worker is reached in a browser that reins did not start.
	via *tab
	// answered lists the latest requests that were given the password.
	answered []fetch.RequestID
	// worker names the kind of worker, as in engine.Source.
	worker string
	// released is when Chrome was last told to let go of logged objects.
	released time.Time
	// debug and sheets are set while a command examines the target's scripts or styles.
	debug  *debugState
	sheets map[string]*sheetHeader
	// counted is nil unless the session has coverage, under which debug and sheets are always set.
	counted *counted
	pauses  int
	// hotSocket is the socket that brings hot updates, and buildError the start of the error that it last brought.
	hotSocket  network.RequestID
	buildError string
}

type targetKind int

const (
	tabTarget targetKind = iota
	frameTarget
	workerTarget
	// serviceTarget is a service worker or a shared worker.
	serviceTarget
	scratchTarget
)

// attached is the one path by which tabs, popups, frames and workers get the session's
// settings. The target is paused, and is resumed last.
func (c *connection) attached(parent *attachment, e target.EventAttachedToTarget) {
	if parent == nil && c.guest != nil && !c.admits(e) {
		return
	}
	info, running := e.TargetInfo, c.guest != nil && !e.WaitingForDebugger
	session := cdp.Session{Conn: c.root.Conn, ID: string(e.SessionID)}
	defer cdp.Send(session, runtime.RunIfWaitingForDebugger, none)
	b := cmp.Or(c.contexts[info.BrowserContextID], c.contexts[""])
	a := &attachment{browser: b, session: session, id: info.TargetID}
	if parent != nil {
		b, a.browser, a.tab = parent.browser, parent.browser, parent.tab
	}
	switch {
	case c.dialect != nil && info.Type == "page" && parent == nil:
		info.URL = ""
		a.kind, a.tab = tabTarget, newTab(b, session, info)
		b.tabs[info.TargetID] = a.tab
		a.prepare(false, a.preparePlainly)
		b.options.Listen(engine.TabOpened{Tab: a.tab})
	case info.Type == "page" && parent == nil && a.claimScratch(info):
		a.kind = scratchTarget
	case info.Type == "page" && parent == nil && info.Subtype == "":
		a.kind, a.tab = tabTarget, newTab(b, session, info)
		b.tabs[info.TargetID] = a.tab
		c.receive(a.tab)
		a.tab.bare = c.guest == nil && info.OpenerID == "" && a.tab.url == "about:blank"
		a.prepare(running, func() []cdp.Waiter {
			defer keepBodies(session)
			return slices.Concat(b.prepareDocuments(session, a.tab.bare), a.prepareTab(), a.emulate(nil))
		})
		b.options.Listen(engine.TabOpened{Tab: a.tab})
		b.popupBegan()
	case info.Type == "iframe" && a.tab != nil:
		a.kind = frameTarget
		a.tab.addFrame(protocol.FrameID(info.TargetID), info.ParentFrameID)
		a.prepare(running, func() []cdp.Waiter { return append(b.prepareDocuments(session, false), a.emulate(nil)...) })
	case info.Type == "worker" && parent != nil:
		a.kind, a.worker = workerTarget, info.Type
		prepareScripts(session)
		a.emulate(nil)
	case (info.Type == "service_worker" || info.Type == "shared_worker") && parent == nil,
		// In a shared browser, reins knows its own service workers by the pages that use them.
		info.Type == "service_worker" && c.guest != nil && !c.drives(info.TargetID):
		a.kind, a.worker, a.tab, a.via = serviceTarget, strings.ReplaceAll(info.Type, "_", " "), nil, a.tab
		watch(session)
		a.emulate(nil)
	default:
		return
	}
	c.targets[session.ID] = a
	a.cover(info.OpenerID != "" && info.CanAccessOpener)
}

func watch(session cdp.Session) []cdp.Waiter {
	return []cdp.Waiter{
		cdp.Send(session, runtime.Enable, none), cdp.Send(session, log.Enable, none), watchNetwork(session),
	}
}

func prepareScripts(session cdp.Session) []cdp.Waiter {
	return append(watch(session), autoAttach(session))
}

func (b *Browser) prepareDocuments(session cdp.Session, bare bool) []cdp.Waiter {
	calls := []cdp.Waiter{cdp.Send(session, page.Enable, page.EnableParams{})}
	calls = append(calls, prepareScripts(session)...)
	for _, name := range []string{noteBinding, passwordBinding} {
		calls = append(calls,
			cdp.Send(session, runtime.AddBinding, runtime.AddBindingParams{Name: name, ExecutionContextName: b.world}))
	}
	for _, script := range b.scripts(!bare) {
		calls = append(calls, cdp.Send(session, page.AddScriptToEvaluateOnNewDocument, script))
	}
	return slices.Concat(calls, []cdp.Waiter{catchChoosers(session, !b.options.Headed)}, b.addInitScripts(session))
}

func (a *attachment) prepareTab() []cdp.Waiter {
	session := a.session
	if a.browser.guest != nil {
		// A prerendered page would take the tab's place without having been prepared.
		cdp.Send(session, page.SetPrerenderingAllowed, page.SetPrerenderingAllowedParams{})
	}
	if !a.browser.options.Headed {
		// Nobody could answer Chrome's own passkey prompt, which would keep all input from the page.
		cdp.Send(session, enableWebAuthn, none)
	}
	return []cdp.Waiter{
		cdp.Send(session, inspector.Enable, none),
		// Without it a tab behind a popup loses focus, and its timers are slowed.
		cdp.Send(session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}),
	}
}

func (c *connection) detached(e target.EventDetachedFromTarget) {
	id := string(e.SessionID)
	defer c.root.Conn.Detach(id)
	gone := c.targets[id]
	if gone == nil {
		return
	}
	delete(c.targets, id)
	if gone.counted != nil {
		gone.browser.enqueue(func(context.Context) { gone.browser.handOver(gone.counted.isolate, gone) })
	}
	gone.browser.abandon(func(each *transfer) bool {
		return each.heard == gone || gone.kind == tabTarget && each.heard.tab == gone.tab
	})
	if owner := gone.tab; gone.kind == tabTarget {
		delete(gone.browser.tabs, owner.id)
		if c.guest != nil {
			c.guest.lastClosed = owner.id
		}
		c.forgetTargets(func(each *attachment) bool { return each.tab == owner || each.via == owner })
		owner.lose(c.whyGone())
		gone.browser.options.Listen(engine.TabClosed{Tab: owner})
	} else if owner != nil {
		owner.forgetSession(id)
	}
	gone.browser.renewRegion()
}

// forgetTargets also fails their calls, since Chrome does not announce the end of a target's children.
func (c *connection) forgetTargets(matches func(*attachment) bool) {
	for id, each := range c.targets {
		if matches(each) {
			delete(c.targets, id)
			c.root.Conn.Detach(id)
		}
	}
}
