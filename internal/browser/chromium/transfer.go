package chromium

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/ring"
	"github.com/reins/reins/internal/browser/engine"
)

// transfer gathers the events of one request id, which redirects share. They come from several
// processes in no fixed order, and a frame's or a worker's first request even changes sessions.
type transfer struct {
	// heard is the target that sent its latest event.
	heard  *attachment
	loader string
	hops   []*hop
	// sent and received are the heads as on the wire, with cookies, which pages are not shown.
	sent     []engine.Headers
	received []wireHead
	// routed lists the addresses among the hops that a route took.
	routed []string
}

type wireHead struct {
	status  int
	headers engine.Headers
}

type hop struct {
	engine.Exchange
	// began is on Chrome's own clock, in seconds.
	began float64
	// offWire is true if no server was asked, so that none of the wire headers belong to this hop.
	offWire bool
}

// newTransfers keeps finished ones for a moment too, since a head may come after the end.
func newTransfers() *ring.Ring[network.RequestID, *transfer] {
	const finished, inFlight = 512 << 10, 4 << 20
	return ring.New[network.RequestID, *transfer](finished, inFlight)
}

func (t *transfer) Bytes() (bytes int) {
	for _, each := range t.hops {
		bytes += each.Bytes()
	}
	for _, each := range t.sent {
		bytes += each.Bytes()
	}
	for _, each := range t.received {
		bytes += each.headers.Bytes()
	}
	return bytes
}

func (t *transfer) Events() int { return len(t.hops) }

func (t *transfer) Vital() bool { return len(t.hops) > 0 && !t.hops[len(t.hops)-1].Ended }

// announce reports the hops from an index on to the listener, each with its wire headers.
func (t *transfer) announce(from int) {
	onWire := 0
	for i, each := range t.hops {
		exchange := each.Exchange
		if !each.offWire {
			if onWire < len(t.sent) {
				exchange.Sent = t.sent[onWire]
			}
			// A challenge for a password adds a head that belongs to no hop.
			later := t.received[min(onWire, len(t.received)):]
			if at := slices.IndexFunc(later, func(head wireHead) bool { return head.status == each.Status }); at >= 0 {
				exchange.Received = later[at].headers
			} else if len(later) > 0 && each.Status == 0 {
				// An answer that CORS kept from the page.
				exchange.Status, exchange.Received = later[0].status, later[0].headers
			} else if len(later) > 0 && later[0].status == http.StatusNotModified {
				exchange.Via = "cache"
			}
			onWire++
		}
		if slices.Contains(t.routed, each.URL) {
			exchange.Via = "route"
		}
		if i >= from {
			t.heard.browser.options.Listen(exchange)
		}
	}
}

func (h *hop) answered(response *responseHead) {
	h.Status, h.StatusText, h.Protocol, h.MIME, h.Address = response.Status, response.StatusText, response.Protocol,
		response.MIME, response.Address
	h.Received, h.Transferred = headersOf(response.Headers), int(response.Transferred)
	if response.FromWorker {
		h.Via = "service worker"
	} else if response.FromDisk {
		h.Via = "cache"
	}
	if timing := response.Timing; timing != nil && h.Via == "" {
		span := func(from, to float64) float64 { return max(to-max(from, 0), 0) }
		h.Phases = engine.Phases{
			DNS:     span(timing.DNSStart, timing.DNSEnd),
			Connect: span(timing.ConnectStart, timing.ConnectEnd),
			TLS:     span(timing.SslStart, timing.SslEnd),
			Send:    span(timing.SendStart, timing.SendEnd),
			Wait:    span(timing.SendEnd, timing.ReceiveHeadersEnd),
		}
		h.Phases.Blocked = max((timing.RequestTime-h.began)*1000+timing.SendStart-h.Phases.DNS-h.Phases.Connect, 0)
	}
}

// end marks the hop as ended at a time on Chrome's clock, or now if that is 0.
func (h *hop) end(at float64) {
	if h.Ended, h.Elapsed = true, time.Since(h.Started); at > 0 && h.began > 0 {
		h.Elapsed = time.Duration(max(at-h.began, 0) * float64(time.Second))
	}
}

// headersOf parts the values that Chrome joins with line ends, and keeps a bounded amount.
func headersOf(joined map[string]string) engine.Headers {
	headers := make(engine.Headers, 0, len(joined))
	for name, values := range joined {
		for value := range strings.SplitSeq(values, "\n") {
			headers = append(headers, engine.Header{
				Name: display.Shorten(name, longestHeader), Value: display.Shorten(value, longestHeader),
			})
		}
	}
	slices.SortStableFunc(headers, func(a, b engine.Header) int { return cmp.Compare(a.Name, b.Name) })
	room := longestHead
	for i := range headers {
		if room -= headers[i : i+1].Bytes(); room < 0 {
			return slices.Clone(headers[:i])
		}
	}
	return headers
}
