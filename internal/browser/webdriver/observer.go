package webdriver

import (
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// Observer hears of a session's requests from a proxy. Nothing else shows that WebKit is importing a module.
type Observer struct {
	browser atomic.Pointer[Browser]
	// failure is why the last page could not be reached, which WebKit does not learn through a proxy.
	failure atomic.Value
}

// Requested passes a request on as BiDi would announce it.
func (o *Observer) Requested(request *http.Request) (done func()) {
	b := o.browser.Load()
	if b == nil {
		return func() {}
	}
	var e bidiEvent
	e.Request.Request, e.Request.URL = strconv.FormatInt(lastExchange.Add(1), 10), request.URL.String()
	e.Request.Method, e.Request.Destination = request.Method, request.Header.Get("Sec-Fetch-Dest")
	b.noteEvent("network.beforeRequestSent", e)
	// The end of a body is still on its way through the browser's processes.
	const delivery = 150 * time.Millisecond
	return func() { time.AfterFunc(delivery, func() { b.noteEvent("network.responseCompleted", e) }) }
}

// Failed keeps the reason for a request that got no answer.
func (o *Observer) Failed(request *http.Request, err error) {
	o.failure.Store([2]string{request.URL.String(), err.Error()})
}

// explain gives the proxy's reason for a page that did not load, or else the browser's.
func (o *Observer) explain(url, shown string) string {
	if o != nil {
		if last, _ := o.failure.Load().([2]string); last[0] == strings.Split(url, "#")[0] {
			return last[1]
		}
	}
	return shown
}
