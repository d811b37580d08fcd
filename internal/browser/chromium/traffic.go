package chromium

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// What is kept of requests: bodies by Chrome, for each target, and the rest by reins.
const (
	bodiesRoom       = 16 << 20
	largestBody      = 4 << 20
	largestPosted    = 32 << 10
	longestHeader    = 8 << 10
	longestHead      = 32 << 10
	deepestInitiator = 20
)

var lastSerial atomic.Int64

// keepBodies has the network process keep a tab's bodies, since a renderer forgets them as it
// navigates. An older Chrome refuses, and goes without.
func keepBodies(session cdp.Session) {
	cdp.Send(session, network.ConfigureDurableMessages, network.ConfigureDurableMessagesParams{
		MaxTotalBufferSize: new(int64(bodiesRoom)), MaxResourceBufferSize: new(int64(largestBody)),
	})
}

func watchNetwork(session cdp.Session) cdp.Waiter {
	return cdp.Send(session, network.Enable, network.EnableParams{
		MaxTotalBufferSize:    new(int64(bodiesRoom)),
		MaxResourceBufferSize: new(int64(largestBody)),
		MaxPostDataSize:       new(int64(largestPosted)),
	})
}

// trafficEvent is the part of all network events that the log uses.
type trafficEvent struct {
	ID      network.RequestID `json:"requestId"`
	Loader  string            `json:"loaderId"`
	Frame   protocol.FrameID  `json:"frameId"`
	Type    string            `json:"type"`
	Time    float64           `json:"timestamp"`
	URL     string            `json:"url"`
	Request struct {
		Method  string            `json:"method"`
		URL     string            `json:"url"`
		Headers map[string]string `json:"headers"`
		HasBody bool              `json:"hasPostData"`
		Parts   []struct {
			Bytes []byte `json:"bytes"`
		} `json:"postDataEntries"`
	} `json:"request"`
	Initiator struct {
		Stack *runtime.StackTrace `json:"stack"`
	} `json:"initiator"`
	Redirect       *responseHead     `json:"redirectResponse"`
	RedirectOnWire bool              `json:"redirectHasExtraInfo"`
	Response       *responseHead     `json:"response"`
	Headers        map[string]string `json:"headers"`
	Status         int               `json:"statusCode"`
	Transferred    float64           `json:"encodedDataLength"`
	SocketError    string            `json:"errorMessage"`
}

type responseHead struct {
	Status      int                     `json:"status"`
	StatusText  string                  `json:"statusText"`
	Protocol    string                  `json:"protocol"`
	MIME        string                  `json:"mimeType"`
	Address     string                  `json:"remoteIPAddress"`
	Headers     map[string]string       `json:"headers"`
	FromDisk    bool                    `json:"fromDiskCache"`
	FromWorker  bool                    `json:"fromServiceWorker"`
	Transferred float64                 `json:"encodedDataLength"`
	Timing      *network.ResourceTiming `json:"timing"`
}

func (a *attachment) observeTraffic(event cdp.Event) {
	onLastHop := func(update func(trafficEvent, *hop)) {
		on(event, func(e trafficEvent) { a.updateLastHop(e.ID, func(last *hop) { update(e, last) }) })
	}
	switch event.Method {
	case network.RequestWillBeSent.Method:
		on(event, a.hopBegan)
	case network.WebSocketCreated.Method:
		on(event, func(e trafficEvent) {
			e.Type, e.Request.Method, e.Request.URL = "websocket", http.MethodGet, e.URL
			a.hopBegan(e)
		})
	case network.RequestWillBeSentExtraInfo.Method:
		on(event, func(e trafficEvent) {
			a.updateTransfer(e.ID, func(t *transfer) { t.sent = append(t.sent, headersOf(e.Headers)) })
		})
	case network.ResponseReceivedExtraInfo.Method:
		on(event, func(e trafficEvent) {
			a.updateTransfer(e.ID,
				func(t *transfer) { t.received = append(t.received, wireHead{e.Status, headersOf(e.Headers)}) })
		})
	case network.RequestServedFromCache.Method:
		onLastHop(func(_ trafficEvent, last *hop) { last.Via = "cache" })
	case network.ResponseReceived.Method:
		onLastHop(func(e trafficEvent, last *hop) {
			last.answered(e.Response)
			last.Type, last.Content = strings.ToLower(e.Type), responseBody(a.session, e.ID)
		})
	case network.WebSocketWillSendHandshakeRequest.Method:
		onLastHop(func(e trafficEvent, last *hop) {
			last.Sent = headersOf(e.Request.Headers)
			a.noteHotSocket(e.ID, last)
		})
	case network.WebSocketFrameReceived.Method:
		if a.hotSocket != "" {
			on(event, a.buildReported)
		}
	case network.WebSocketHandshakeResponseReceived.Method:
		onLastHop(func(e trafficEvent, last *hop) { last.answered(e.Response); last.end(0) })
	case network.WebSocketFrameError.Method:
		onLastHop(func(e trafficEvent, last *hop) {
			last.Failure = cmp.Or(display.Shorten(e.SocketError, 200), "no connection")
			last.end(0)
		})
	case network.LoadingFinished.Method:
		onLastHop(func(e trafficEvent, last *hop) {
			last.Transferred, last.Content, last.Cancelled = int(e.Transferred), responseBody(a.session, e.ID), false
			last.end(e.Time)
		})
	case network.LoadingFailed.Method:
		on(event, a.hopFailed)
	case page.FrameNavigated.Method:
		// Chrome says no more of the requests of a page whose process it has left.
		on(event, func(e page.EventFrameNavigated) {
			if a.kind == tabTarget && e.Frame.ParentID == "" {
				a.browser.abandon(func(t *transfer) bool {
					return t.heard == a && t.loader != string(e.Frame.LoaderID) && t.hops[0].Type != "document"
				})
			}
		})
	}
}

func (a *attachment) updateTransfer(id network.RequestID, update func(*transfer)) {
	known, found := a.browser.transfers.Get(id)
	if !found {
		known = &transfer{heard: a}
	}
	update(known)
	a.browser.transfers.Put(id, known)
	known.announce(0)
}

func (a *attachment) updateLastHop(id network.RequestID, update func(*hop)) {
	if known, found := a.browser.transfers.Get(id); found && len(known.hops) > 0 {
		known.heard = a
		update(known.hops[len(known.hops)-1])
		a.browser.transfers.Put(id, known)
		known.announce(len(known.hops) - 1)
	}
}

func (a *attachment) hopBegan(e trafficEvent) {
	if strings.HasPrefix(e.Request.URL, "data:") {
		return
	}
	next := &hop{began: e.Time, Exchange: engine.Exchange{
		Source: a.source(), Serial: lastSerial.Add(1), Started: time.Now(), Type: cmp.Or(strings.ToLower(e.Type), "other"),
		Method: display.Shorten(e.Request.Method, 40), URL: display.Shorten(e.Request.URL, longestHeader),
		Sent: headersOf(e.Request.Headers),
	}}
	next.Top = next.Type == "document" && a.tab != nil && e.Frame == a.tab.top.id
	if next.Type == "fetch" || next.Type == "xhr" || next.Type == "ping" {
		calls := callSites(e.Initiator.Stack)
		for _, call := range calls[:min(len(calls), deepestInitiator)] {
			call.Function, call.URL = display.Shorten(call.Function, 80), display.Shorten(call.URL, 500)
			next.Initiator = append(next.Initiator, call)
		}
	}
	for _, part := range e.Request.Parts {
		next.Posted = append(next.Posted, part.Bytes...)
		if len(part.Bytes) == 0 || len(next.Posted) > largestPosted {
			next.Posted = nil
			break
		}
	}
	if e.Request.HasBody && next.Posted == nil {
		next.PostedLater = bodyFrom(a.session, network.GetRequestPostData, network.GetRequestPostDataParams{RequestID: e.ID},
			func(answer network.GetRequestPostDataResult) []byte { return answer.PostData })
	}
	a.updateTransfer(e.ID, func(t *transfer) {
		if len(t.hops) > 0 {
			last := t.hops[len(t.hops)-1]
			if e.Redirect == nil {
				// This is the same request, retried or reported by a second target.
				return
			}
			last.answered(e.Redirect)
			last.end(e.Time)
			last.offWire, last.PostedLater = !e.RedirectOnWire, nil
		}
		t.heard, t.loader, t.hops = a, e.Loader, append(t.hops, next)
	})
}

func (a *attachment) hopFailed(e network.EventLoadingFailed) {
	a.updateLastHop(e.RequestID, func(last *hop) {
		if last.end(0); !e.Canceled && e.ErrorText != statusFailure {
			last.Failure = failureOf(e)
		}
		// Chrome also calls it cancelled when it has no use for the body, as of a 204 or a missing script.
		last.Cancelled = e.Canceled && last.Status == 0
	})
}

// abandon ends the transfers in flight of which nothing more will be heard.
func (b *Browser) abandon(matches func(*transfer) bool) {
	for id, each := range b.transfers.All() {
		if each.Vital() && matches(each) {
			each.heard.updateLastHop(id, func(last *hop) { last.Cancelled = last.Status == 0; last.end(0) })
		}
	}
}

func responseBody(session cdp.Session, id network.RequestID) engine.Body {
	return bodyFrom(session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: id},
		func(answer network.GetResponseBodyResult) []byte { return answer.Body })
}

func bodyFrom[P, R any](
	session cdp.Session, command protocol.Command[P, R], params P, bodyOf func(R) []byte,
) engine.Body {
	return func(ctx context.Context) ([]byte, error) {
		answer, err := cdp.Call(ctx, session, command, params)
		if _, refused := errors.AsType[*cdp.Error](err); refused || errors.Is(err, cdp.ErrDetached) {
			return nil, engine.ErrBodyGone
		}
		return bodyOf(answer), translate(err)
	}
}
