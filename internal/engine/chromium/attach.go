package chromium

import (
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/engine"
)

const (
	worldName   = "reins"
	noteBinding = "reinsNote"
)

func autoAttach(session cdp.Session) cdp.Waiter {
	return cdp.Send(session, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true),
	})
}

// attached is the one path by which tabs, popups, frames and workers get the session's
// settings. The target is paused, and is resumed last.
func (b *Browser) attached(parent *tab, e target.EventAttachedToTarget) {
	session := cdp.Session{Conn: b.root.Conn, ID: string(e.SessionID)}
	info := e.TargetInfo
	switch {
	case info.Type == "page" && parent == nil && info.Subtype == "":
		opened := newTab(b, session, info)
		b.tabs[info.TargetID], b.sessions[session.ID] = opened, opened
		opened.setup = append(b.prepareDocuments(session), b.prepareTab(session)...)
		b.options.Listen(engine.TabOpened{Tab: opened})
		b.offshootBegan()
	case info.Type == "iframe" && parent != nil:
		b.sessions[session.ID] = parent
		parent.addFrame(protocol.FrameID(info.TargetID), info.ParentFrameID)
		b.prepareDocuments(session)
	case info.Type == "worker" && parent != nil:
		b.sessions[session.ID] = parent
		prepareScripts(session)
	}
	cdp.Send(session, runtime.RunIfWaitingForDebugger, none)
}

func prepareScripts(session cdp.Session) []cdp.Waiter {
	return []cdp.Waiter{
		cdp.Send(session, runtime.Enable, none),
		cdp.Send(session, network.Enable, network.EnableParams{
			MaxTotalBufferSize: new(int64(0)), MaxResourceBufferSize: new(int64(0)), MaxPostDataSize: new(int64(1)),
		}),
		autoAttach(session),
	}
}

func (b *Browser) prepareDocuments(session cdp.Session) []cdp.Waiter {
	calls := []cdp.Waiter{cdp.Send(session, page.Enable, page.EnableParams{})}
	calls = append(calls, prepareScripts(session)...)
	return append(calls,
		cdp.Send(session, runtime.AddBinding, runtime.AddBindingParams{Name: noteBinding, ExecutionContextName: worldName}),
		cdp.Send(session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
			Source: b.options.Script, WorldName: worldName, RunImmediately: new(true),
		}),
		cdp.Send(session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
			Source: b.options.Hook, RunImmediately: new(true),
		}),
		catchChoosers(session, !b.options.Headed),
	)
}

func (b *Browser) prepareTab(session cdp.Session) []cdp.Waiter {
	calls := []cdp.Waiter{
		cdp.Send(session, inspector.Enable, none),
		// Without it a tab behind a popup loses focus, and its timers are slowed.
		cdp.Send(session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}),
	}
	if !b.options.Headed {
		calls = append(calls, cdp.Send(session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
			Width: 1280, Height: 900, DeviceScaleFactor: 1, ScreenWidth: 1280, ScreenHeight: 900,
		}))
	}
	return calls
}

func (b *Browser) detached(e target.EventDetachedFromTarget) {
	id := string(e.SessionID)
	owner := b.sessions[id]
	delete(b.sessions, id)
	if owner != nil && owner.session.ID == id {
		delete(b.tabs, owner.id)
		for child, itsTab := range b.sessions {
			if itsTab == owner {
				delete(b.sessions, child)
			}
		}
		owner.lose(engine.ErrTabClosed)
		b.options.Listen(engine.TabClosed{Tab: owner})
	} else if owner != nil {
		owner.forgetSession(id)
	}
	b.root.Conn.Detach(id)
}
