package chromium

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

const (
	maxRequestsInFlight = 2000
	maxURL              = 2000
)

// requestOf gives a navigation's own request, which Chrome names after its loader.
func requestOf(loader protocol.LoaderID) network.RequestID { return network.RequestID(loader) }

// requestEvent is the part of the network events that settling and problem reports need.
type requestEvent struct {
	ID      network.RequestID `json:"requestId"`
	Loader  string            `json:"loaderId"`
	Type    string            `json:"type"`
	Request struct {
		Method string `json:"method"`
		URL    string `json:"url"`
	} `json:"request"`
	Response struct {
		Status int    `json:"status"`
		MIME   string `json:"mimeType"`
	} `json:"response"`
}

func (t *tab) handleNetwork(session cdp.Session, event cdp.Event) bool {
	switch event.Method {
	case network.RequestWillBeSent.Method:
		on(event, t.requestSent)
	case network.ResponseReceived.Method:
		on(event, func(e requestEvent) { t.requestAnswered(session, e) })
	case network.LoadingFinished.Method:
		on(event, t.requestFinished)
	case network.LoadingFailed.Method:
		on(event, t.requestFailed)
	default:
		return false
	}
	return true
}

func (t *tab) requestSent(e requestEvent) {
	if len(t.requests) >= maxRequestsInFlight && e.Type != "Document" || strings.HasPrefix(e.Request.URL, "data:") {
		return
	}
	// The request for a worker's own script ends in the worker, which reins may not be attached to.
	if e.Loader == "" && e.Type == "Script" {
		return
	}
	t.requests[e.ID] = &engine.Request{
		Method:  e.Request.Method,
		URL:     strings.Clone(e.Request.URL[:min(len(e.Request.URL), maxURL)]),
		Type:    strings.ToLower(e.Type),
		Started: time.Now(),
	}
}

func (t *tab) requestAnswered(session cdp.Session, e requestEvent) {
	request := t.requests[e.ID]
	if request == nil {
		return
	}
	request.Answered, request.Status, request.MIME = time.Now(), e.Response.Status, e.Response.MIME
	if e.Response.Status < http.StatusBadRequest {
		return
	}
	failed := engine.RequestFailed{Tab: t, Method: request.Method, URL: request.URL, Status: e.Response.Status}
	isText := strings.HasPrefix(request.MIME, "text/") || strings.HasSuffix(request.MIME, "json") ||
		strings.HasSuffix(request.MIME, "xml")
	if isText && (request.Type == "fetch" || request.Type == "xhr") {
		failed.Body = responseBody(session, e.ID)
	}
	t.browser.options.Listen(failed)
}

func (t *tab) requestFinished(e network.EventLoadingFinished) {
	if request := t.requests[e.RequestID]; request != nil && request.Type == "script" {
		t.scriptsLoaded++
	}
	delete(t.requests, e.RequestID)
}

func (t *tab) requestFailed(e network.EventLoadingFailed) {
	request := t.requests[e.RequestID]
	delete(t.requests, e.RequestID)
	for _, each := range t.frames {
		if requestOf(each.loader) != e.RequestID {
			continue
		}
		// A cancelled navigation (a 204, a download) leaves the page as it is. Any other failure commits an error page.
		if e.Canceled {
			each.endNavigation()
			if request != nil && request.Status == http.StatusOK && t.browser.lastPopup.Before(request.Started) {
				t.expectPopup()
			}
		} else if each == t.top {
			t.lastFailure = e.ErrorText
			return
		}
	}
	if request == nil || e.Canceled || e.ErrorText == statusFailure {
		return
	}
	t.browser.options.Listen(engine.RequestFailed{Tab: t, Method: request.Method, URL: request.URL, Reason: failureOf(e)})
}

func failureOf(e network.EventLoadingFailed) string {
	if e.CorsErrorStatus != nil {
		return "CORS:" + string(e.CorsErrorStatus.CorsError)
	}
	return cmp.Or(e.ErrorText, "blocked:"+string(e.BlockedReason))
}
