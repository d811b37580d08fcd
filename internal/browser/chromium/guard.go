package chromium

import (
	"cmp"
	"context"
	"errors"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/guard/policy"
)

// Guard pauses requests at the browser target, which sees every request and redirect of every context and worker. It
// does not see WebSockets, so a list of allowed hosts needs a sealed browser.
func (b *Browser) Guard(ctx context.Context, guards *policy.Guards) error {
	if b.dialect != nil {
		return errors.New("it cannot stop every request")
	}
	if guards.Reachable != nil && !b.options.Sealed {
		return errors.New("reins did not start it, and so cannot stop its WebSockets")
	}
	b.mu.Lock()
	guarded := b.guards != nil
	b.guards = guards
	b.mu.Unlock()
	if guarded {
		return nil
	}
	patterns := []*fetch.RequestPattern{{URLPattern: "*"}}
	if b.guest != nil {
		// Without a list of hosts nothing else is refused, and other people's tabs should not wait for reins.
		patterns = []*fetch.RequestPattern{
			{URLPattern: "*", ResourceType: network.ResourceTypeDocument}, {URLPattern: "file:*"},
		}
	}
	_, err := cdp.Call(ctx, b.root, fetch.Enable, fetch.EnableParams{Patterns: patterns})
	return translate(err)
}

// guardedRequest is the part of a paused request that decides on it.
type guardedRequest struct {
	ID      fetch.RequestID  `json:"requestId"`
	Frame   protocol.FrameID `json:"frameId"`
	Type    string           `json:"resourceType"`
	Request struct {
		Method string `json:"method"`
		URL    string `json:"url"`
	} `json:"request"`
}

// handleGuard takes the browser's paused requests, and notes the sockets that a target opens.
func (c *connection) handleGuard(source *attachment, event cdp.Event) bool {
	switch {
	case c.guards == nil:
	case event.Session == "" && event.Method == fetch.RequestPaused.Method:
		on(event, c.judgeIfOwn)
		return true
	case source != nil &&
		(event.Method == network.WebSocketCreated.Method || event.Method == network.WebTransportCreated.Method):
		on(event, func(e struct {
			URL string `json:"url"`
		}) {
			if reason := c.guards.RefuseRequest(e.URL, policy.ForResource); reason != "" {
				source.report(engine.Blocked{Method: "GET", URL: e.URL, Reason: reason})
			}
		})
	}
	return false
}

func (c *connection) ownerOf(id protocol.FrameID) (owner *attachment) {
	for _, each := range c.targets {
		if string(each.id) == string(id) || each.kind == tabTarget && each.tab.frames[id] != nil {
			owner = each
		}
	}
	return owner
}

// judgeIfOwn applies the guards to the session's requests, and lets those of other tabs pass. A frame's first
// request may arrive before the frame's own event, so a request counts as foreign only once every page of the
// session has caught up.
func (c *connection) judgeIfOwn(e guardedRequest) {
	if !c.shared() || c.ownerOf(e.Frame) != nil || c.guards.RefuseRequest(e.Request.URL, policy.ForPage) == "" {
		c.judge(e)
		return
	}
	var calls []cdp.Waiter
	for _, each := range c.targets {
		if each.kind == tabTarget || each.kind == frameTarget {
			calls = append(calls, cdp.Send(each.session, page.GetFrameTree, none))
		}
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), wakeTimeout)
		defer cancel()
		about, err := cdp.Call(ctx, c.root, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: target.ID(e.Frame)})
		if isTab := err == nil && about.TargetInfo.Type == "page"; !isTab {
			_ = cdp.WaitAll(ctx, calls...) // A page that is gone has no frames.
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.ownerOf(e.Frame) != nil || ctx.Err() != nil {
			c.judge(e)
		} else {
			cdp.Send(c.root, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.ID})
		}
	}()
}

func (c *connection) judge(e guardedRequest) {
	source := cmp.Or(c.ownerOf(e.Frame), &attachment{browser: c.contexts[""]})
	destination := policy.ForResource
	if e.Type == "Document" {
		if destination = policy.ForPage; source.tab != nil && source.tab.top.id != e.Frame {
			destination = policy.ForFrame
		}
	}
	reason := c.guards.RefuseRequest(e.Request.URL, destination)
	if reason == "" || source.browser.isProxySignIn(e.Request.URL) {
		cdp.Send(c.root, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.ID})
		return
	}
	// An aborted navigation leaves the page where it is, and any other failure would replace it.
	failure := fetch.FailRequestParams{RequestID: e.ID, ErrorReason: network.ErrorReasonBlockedByClient}
	if destination == policy.ForPage {
		failure.ErrorReason = network.ErrorReasonAborted
	}
	source.report(
		engine.Blocked{Method: e.Request.Method, URL: e.Request.URL, Reason: reason, Page: destination == policy.ForPage})
	cdp.Send(c.root, fetch.FailRequest, failure)
}

func (a *attachment) report(blocked engine.Blocked) {
	if blocked.URL = strings.Clone(blocked.URL[:min(len(blocked.URL), maxURL)]); a.tab != nil {
		blocked.Tab = a.tab
	}
	a.browser.options.Listen(blocked)
}

// address is what a frame's content is judged by. A blank or blob document has its creator's
// origin, and a sandboxed one only its address.
func (f *frame) address() string {
	own := engine.Origin(f.origin)
	switch scheme, _, _ := strings.Cut(f.url, ":"); {
	case own != "" && own != engine.Origin(f.url):
		return own
	case scheme == "about" || scheme == "chrome-error":
		return ""
	case scheme == "blob":
		return strings.TrimPrefix(f.url, "blob:")
	default:
		return f.url
	}
}

func (d *document) Address() string {
	d.tab.browser.mu.Lock()
	defer d.tab.browser.mu.Unlock()
	return d.frame.address()
}

func (t *tab) Addresses() []string {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	addresses := []string{t.top.address()}
	for _, inner := range t.frames {
		if inner != t.top {
			addresses = append(addresses, inner.address())
		}
	}
	return addresses
}
