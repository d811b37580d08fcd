package chromium

import (
	"cmp"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/fetch"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

func (b *Browser) allowDownloads() cdp.Waiter {
	params := browser.SetDownloadBehaviorParams{
		Behavior: "allowAndName", DownloadPath: b.options.Downloads, EventsEnabled: new(true), BrowserContextID: b.id,
	}
	// The setting applies to every tab, and the user's own downloads must go to their usual folder.
	if b.attended() && b.id == "" {
		params.Behavior, params.DownloadPath = "default", ""
	}
	return cdp.Send(b.root, browser.SetDownloadBehavior, params)
}

// renewDownloads undoes the reset that Chrome makes whenever another of its clients leaves.
func (b *Browser) renewDownloads() {
	if b.shared() && !b.attended() && !b.invited() && b.id == "" {
		b.allowDownloads()
	}
}

// saveIfFile turns the answer to a navigation into a download, unless it is a web page.
func (a *attachment) saveIfFile(e pausedRequest) {
	headers := http.Header{}
	for _, each := range e.Headers {
		headers.Add(each.Name, each.Value)
	}
	kind := strings.ToLower(headers.Get("Content-Type"))
	if e.Status != http.StatusOK || kind == "" || strings.Contains(kind, "html") || string(e.Frame) != string(a.id) {
		cdp.Send(a.session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.ID})
		return
	}
	_, name, _ := strings.Cut(headers.Get("Content-Disposition"), ";")
	others := slices.DeleteFunc(e.Headers, func(each *fetch.HeaderEntry) bool {
		return strings.EqualFold(each.Name, "Content-Disposition")
	})
	cdp.Send(a.session, fetch.ContinueResponse, fetch.ContinueResponseParams{
		RequestID: e.ID, ResponseCode: e.Status,
		ResponseHeaders: append(others, &fetch.HeaderEntry{Name: "Content-Disposition", Value: "attachment;" + name}),
	})
}

// downloadBegan finds the context by the frame, which is all that Chrome names.
func (c *connection) downloadBegan(e browser.EventDownloadWillBegin) {
	owner, from, known := c.contexts[""], e.URL, false
	for _, each := range c.targets {
		if each.kind == tabTarget && each.tab.frames[e.FrameID] != nil {
			owner, from, known = each.browser, cmp.Or(each.tab.frames[e.FrameID].address(), from), true
		}
	}
	if !known && c.shared() && !c.guest.wasOwn(e.FrameID) {
		return
	}
	c.downloads[e.GUID] = owner
	owner.options.Listen(engine.DownloadBegan{ID: e.GUID, Name: e.SuggestedFilename, From: from, Cancel: func() {
		cdp.Send(c.root, browser.CancelDownload, browser.CancelDownloadParams{GUID: e.GUID, BrowserContextID: owner.id})
	}})
	owner.popupBegan()
}

func (c *connection) downloadProgressed(e browser.EventDownloadProgress) {
	owner := c.downloads[e.GUID]
	if owner == nil || e.State == browser.DownloadProgressStateInProgress {
		return
	}
	delete(c.downloads, e.GUID)
	ended := engine.DownloadEnded{ID: e.GUID}
	if e.State == browser.DownloadProgressStateCompleted && c.invited() {
		ended.Failure = fault.New(fault.Unsupported, "the browser saved it among the person's own downloads, out of reach").
			WithHint("ask the person for the file")
	} else if e.State == browser.DownloadProgressStateCompleted {
		ended.Path = filepath.Join(owner.options.Downloads, filepath.Base(e.GUID))
	}
	if ended.Path != "" && c.guest != nil {
		if c.guest.Remote {
			e.FilePath = ""
		}
		ended.Path, ended.Failure = findDownload(ended.Path, e)
	}
	owner.options.Listen(ended)
}

// findDownload looks for a download at the path that an attached browser reports. The browser may be a stranger's, so
// the path is trusted only if the file was just written and has the reported size.
func findDownload(expected string, e browser.EventDownloadProgress) (string, error) {
	const fresh = 10 * time.Second
	if _, err := os.Stat(expected); err == nil {
		return expected, nil
	}
	if info, err := os.Lstat(e.FilePath); err == nil && info.Mode().IsRegular() && info.Size() == int64(e.ReceivedBytes) &&
		time.Since(info.ModTime()) < fresh {
		return e.FilePath, nil
	}
	return "", fault.New(fault.Unsupported,
		"the browser has saved the file on its own machine, from which reins cannot fetch it").
		WithHint("use a browser on this machine, or read the file's address with `eval` and fetch()")
}
