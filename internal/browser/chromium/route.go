package chromium

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// setCache turns the cache off while there are routes, since what comes from it is never paused.
func (a *attachment) setCache() cdp.Waiter {
	return cdp.Send(a.session, network.SetCacheDisabled,
		network.SetCacheDisabledParams{CacheDisabled: len(a.browser.emulation.Routes) > 0})
}

// route gives a request to the latest route that matches it, and tells whether there was one.
func (a *attachment) route(e pausedRequest) bool {
	for _, route := range slices.Backward(a.browser.emulation.Routes) {
		if !route.Matches(e.Request.URL) {
			continue
		}
		asked := headersOf(e.Request.Headers)
		if e.Request.Method == http.MethodOptions && asked.Get("Access-Control-Request-Method") != "" {
			// A preflight passes, so that the route meets the request itself.
			if route.Status == 0 && !route.Abort {
				return false
			}
			a.fulfil(e, engine.Route{Status: http.StatusNoContent})
			return true
		}
		if e.Network != "" {
			a.updateTransfer(e.Network, func(t *transfer) {
				t.routed = append(t.routed, display.Shorten(e.Request.URL, longestHeader))
			})
		}
		time.AfterFunc(route.Delay, func() {
			a.browser.mu.Lock()
			defer a.browser.mu.Unlock()
			a.follow(route, e)
		})
		return true
	}
	return false
}

func (a *attachment) follow(route engine.Route, e pausedRequest) {
	switch {
	case a.browser.targets[a.session.ID] == nil:
	case route.Abort:
		cdp.Send(a.session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.ID, ErrorReason: "Failed"})
	case route.Status != 0:
		a.fulfil(e, route)
	default:
		a.continueRequest(e)
	}
}

// fulfil lets any origin read the answer, which is the caller's own and not a server's.
func (a *attachment) fulfil(e pausedRequest, route engine.Route) {
	asked := headersOf(e.Request.Headers)
	headers := []*fetch.HeaderEntry{{Name: "Cache-Control", Value: "no-store"}}
	add := func(name, value string) {
		if value != "" {
			headers = append(headers, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	add("Content-Type", route.ContentType)
	if origin := asked.Get("Origin"); origin != "" {
		add("Access-Control-Allow-Origin", origin)
		add("Access-Control-Allow-Credentials", "true")
		add("Access-Control-Allow-Methods", asked.Get("Access-Control-Request-Method"))
		add("Access-Control-Allow-Headers", asked.Get("Access-Control-Request-Headers"))
	}
	cdp.Send(a.session, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID: e.ID, ResponseCode: int64(route.Status), ResponsePhrase: cmp.Or(http.StatusText(route.Status), "Unknown"),
		ResponseHeaders: headers, Body: []byte(route.Body),
	})
}
