package chromium

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/reins/reins/internal/browser/cdp"
)

// Guest holds the options for a browser that reins did not start. There reins drives only the tabs that it opened or
// was told to take, and their popups. It detaches from all others at once.
type Guest struct {
	// Exclusive browsers were made for this session, so that nobody else's tabs are in them.
	Exclusive bool
	// Remote browsers are known to run on another machine, so that no path they name means a file of this one.
	Remote bool
	// Take names the tab to begin in, by its id or by part of its address or title.
	Take string
	// Invited is true for a browser that is reached through the extension, which announces only the shared tabs.
	Invited bool
}

// visit is the state kept for a browser that reins did not start. connection.mu guards it.
type visit struct {
	Guest
	// wanted are the pages that reins has asked for, and that have not arrived yet.
	wanted map[target.ID]bool
	// held lists new pages that are kept paused, since one may belong to a pending CreateTarget call.
	held      []target.EventAttachedToTarget
	creations int
	// lastClosed is the last of reins's tabs to close. A popup that turns into a download may close before
	// the download is announced.
	lastClosed target.ID
	// begun is true if the first tab has been chosen.
	begun bool
	// first is the tab that the extension announced first.
	first *tab
}

// closeTimeout is how long leaving waits for the browser to close reins's tabs.
const closeTimeout = 3 * time.Second

func (c *connection) initGuest(guest Guest) {
	c.guest = &visit{Guest: guest, wanted: map[target.ID]bool{}}
	// A tab that is taken may still have the world of an earlier session.
	c.world += "-" + rand.Text()[:8]
}

func (v *visit) wasOwn(top protocol.FrameID) bool { return string(top) == string(v.lastClosed) }

// shared is true if others may be using the browser.
func (c *connection) shared() bool { return c.guest != nil && !c.guest.Exclusive }

// attended is true if a person may be at work in the browser's windows.
func (b *Browser) attended() bool { return b.shared() && b.options.Headed }

// inspectAttached asks an attached browser for the facts that are known in advance of a launched one. It runs before
// any target is attached.
func (b *Browser) inspectAttached(ctx context.Context) error {
	about, err := cdp.Call(ctx, b.root, browser.GetVersion, none)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.options.Headed = b.dialect == nil &&
		(b.guest.Invited || !strings.Contains(about.Product+about.UserAgent, "Headless"))
	return err
}

// admits reports whether a target that has no parent is reins's to drive. Any other is held or dismissed.
func (c *connection) admits(e target.EventAttachedToTarget) bool {
	info, guest := e.TargetInfo, c.guest
	isPage := info.Type == "page"
	switch {
	case c.drives(info.TargetID):
	case guest.wanted[info.TargetID]:
		delete(guest.wanted, info.TargetID)
		return true
	case info.BrowserContextID != "" && c.contexts[info.BrowserContextID] != nil, isPage && c.drives(info.OpenerID):
		return true
	case guest.Invited, guest.Exclusive && e.WaitingForDebugger:
		return true
	case isPage && e.WaitingForDebugger && info.URL == "" && info.OpenerID == "" && c.mayHaveOpened():
		go c.claimIfRequested(e)
		return false
	case isPage && guest.creations > 0:
		guest.held = append(guest.held, e)
		return false
	}
	c.dismiss(e)
	return false
}

// mayHaveOpened is true if a tab of the session has just had input. A link that is opened in a new tab, by the middle
// button or a key, names no opener.
func (c *connection) mayHaveOpened() bool {
	return c.guest.creations == 0 && time.Since(time.UnixMilli(c.lastInput.Load())) < time.Second
}

// claimIfRequested claims a new page for the session only if one of its tabs asked to open one. That event may
// arrive after the page.
func (c *connection) claimIfRequested(e target.EventAttachedToTarget) {
	const step = 5 * time.Millisecond
	c.mu.Lock()
	defer c.mu.Unlock()
	for range startGrace / step / 2 {
		for _, each := range c.contexts[""].tabs {
			if each.awaitsPopup {
				c.guest.wanted[e.TargetInfo.TargetID] = true
				c.attached(nil, e)
				return
			}
		}
		c.mu.Unlock()
		time.Sleep(step)
		c.mu.Lock()
	}
	c.dismiss(e)
}

func (c *connection) drives(id target.ID) bool {
	for _, each := range c.targets {
		if each.id == id {
			return true
		}
	}
	return false
}

// dismiss detaches from a target. It sends nothing to a page that was already open, since that
// may be frozen or discarded.
func (c *connection) dismiss(e target.EventAttachedToTarget) {
	leave := func() {
		cdp.Send(c.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID})
	}
	if !e.WaitingForDebugger {
		leave()
		return
	}
	resumed := cdp.Send(cdp.Session{Conn: c.root.Conn, ID: string(e.SessionID)}, runtime.RunIfWaitingForDebugger, none)
	go func() {
		// A detach could overtake the call on its way to the page, and leave that paused.
		ctx, cancel := context.WithTimeout(context.Background(), contextTimeout)
		defer cancel()
		_ = resumed.Wait(ctx)
		leave()
	}()
}

// createPage returns once the new page is attached. Chrome announces that before it answers,
// so a guest holds all new pages until it knows which is its own.
func (b *Browser) createPage(ctx context.Context, params target.CreateTargetParams) (target.ID, error) {
	params.URL, params.BrowserContextID = "about:blank", b.id
	if b.guest == nil {
		created, err := cdp.Call(ctx, b.root, target.CreateTarget, params)
		return created.TargetID, err
	}
	b.mu.Lock()
	b.guest.creations++
	params.Background = cmp.Or(params.Background, new(b.attended()))
	b.mu.Unlock()
	// The call outlives ctx, since a tab whose id nobody learns would stay open for ever.
	detached, cancel := context.WithTimeout(context.WithoutCancel(ctx), contextTimeout)
	defer cancel()
	created, err := cdp.Call(detached, b.root, target.CreateTarget, params)
	b.mu.Lock()
	if b.guest.creations--; err == nil && !b.drives(created.TargetID) {
		b.guest.wanted[created.TargetID] = true
	}
	held := b.guest.held
	b.guest.held = nil
	for _, each := range held {
		b.attached(nil, each)
	}
	missing := b.guest.wanted[created.TargetID]
	b.mu.Unlock()
	if missing {
		err = b.attachTo(detached, created.TargetID)
	}
	return created.TargetID, err
}

func (c *connection) attachTo(ctx context.Context, id target.ID) error {
	_, err := cdp.Call(ctx, c.root, target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	return err
}

// leave closes the tabs that reins opened in a browser that goes on running.
func (b *Browser) leave() {
	var own []target.ID
	b.mu.Lock()
	for _, each := range b.targets {
		if isOwnTab := each.kind == tabTarget && !each.tab.taken; isOwnTab || each.kind == scratchTarget {
			own = append(own, each.id)
			cdp.Send(b.root, target.CloseTarget, target.CloseTargetParams{TargetID: each.id})
		}
	}
	b.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	// Chrome lists a tab for a moment after it has said that it is closed.
	for _, id := range own {
		for cdp.Send(b.root, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: id}).Wait(ctx) == nil {
			time.Sleep(5 * time.Millisecond)
		}
	}
}
