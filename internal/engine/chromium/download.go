package chromium

import (
	"cmp"
	"path/filepath"

	"github.com/chromedp/cdproto/browser"

	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/engine"
)

func (b *Browser) allowDownloads() cdp.Waiter {
	return cdp.Send(b.root, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: "allowAndName", DownloadPath: b.options.Downloads, EventsEnabled: new(true), BrowserContextID: b.id,
	})
}

// downloadBegan finds the context by the frame, which is all that Chrome names.
func (c *connection) downloadBegan(e browser.EventDownloadWillBegin) {
	owner, from := c.contexts[""], e.URL
	for _, each := range c.targets {
		if each.kind == tabTarget && each.tab.frames[e.FrameID] != nil {
			owner, from = each.browser, cmp.Or(each.tab.frames[e.FrameID].address(), from)
		}
	}
	c.downloads[e.GUID] = owner
	owner.options.Listen(engine.DownloadBegan{ID: e.GUID, Name: e.SuggestedFilename, URL: e.URL, From: from, Cancel: func() {
		cdp.Send(c.root, browser.CancelDownload, browser.CancelDownloadParams{GUID: e.GUID, BrowserContextID: owner.id})
	}})
	owner.offshootBegan()
}

func (c *connection) downloadProgressed(e browser.EventDownloadProgress) {
	owner := c.downloads[e.GUID]
	if owner == nil || e.State == browser.DownloadProgressStateInProgress {
		return
	}
	delete(c.downloads, e.GUID)
	ended := engine.DownloadEnded{ID: e.GUID}
	if e.State == browser.DownloadProgressStateCompleted && c.invited() {
		ended.Elsewhere = true
	} else if e.State == browser.DownloadProgressStateCompleted {
		ended.Path = filepath.Join(owner.options.Downloads, e.GUID)
	}
	owner.options.Listen(ended)
}
