// Package live lets sessions work in the tabs that a person shares through the extension.
// The extension decides what may be reached; this package only carries calls to it.
package live

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/reins/reins/internal/base/fault"
)

const (
	// protocol names the version of the messages between the extension and the hub.
	protocol     = "reins.1"
	mostBrowsers = 16
)

// Hub holds the extensions that are connected to one server.
type Hub struct {
	// addresses are the server's own, whose pages no extension will share.
	addresses []string

	mu    sync.Mutex
	peers []*peer
	// changed is closed and replaced when an extension tells what it shares.
	changed chan struct{}
}

// NewHub takes every address by which the server is known.
func NewHub(addresses ...string) *Hub {
	return &Hub{addresses: addresses, changed: make(chan struct{})}
}

// Admit serves an extension until it hangs up or the request's context ends. If refusal is set, it only sends that
// text over the socket, since a browser shows nothing of a failed handshake.
func (h *Hub) Admit(w http.ResponseWriter, r *http.Request, refusal string) {
	upgrader := websocket.Upgrader{
		Subprotocols: append([]string{protocol}, offeredVersions(r)...), ReadBufferSize: 64 << 10, WriteBufferSize: 64 << 10,
		CheckOrigin: func(r *http.Request) bool { return strings.HasPrefix(r.Header.Get("Origin"), "chrome-extension://") },
	}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // The upgrader has answered.
	}
	joined := newPeer(conn)
	if conn.Subprotocol() != protocol {
		refusal = "This extension does not fit the server. Run “reins extension unpack” again, and reload it."
	}
	h.mu.Lock()
	if len(h.peers) >= mostBrowsers {
		refusal = "Too many browsers are connected to this server."
	}
	if refusal == "" {
		h.peers = append(h.peers, joined)
	}
	h.mu.Unlock()
	if refusal != "" {
		joined.refuseExtension(refusal)
		return
	}
	defer context.AfterFunc(r.Context(), func() { _ = conn.Close() })()
	joined.tell(notice{Type: "hello", Addresses: h.addresses})
	joined.listen(func(addresses []string) { h.update(func() { joined.shared, joined.reported = addresses, true }) })
	h.update(func() { h.peers = slices.DeleteFunc(h.peers, func(each *peer) bool { return each == joined }) })
}

func offeredVersions(r *http.Request) []string {
	return slices.DeleteFunc(websocket.Subprotocols(r),
		func(each string) bool { return !strings.HasPrefix(each, "reins.") })
}

func (h *Hub) update(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
	close(h.changed)
	h.changed = make(chan struct{})
}

// Shares reports whether a tab is shared on the page at an address. A fragment makes no difference.
func (h *Hub) Shares(address string) bool {
	page := func(address string) string {
		address, _, _ = strings.Cut(address, "#")
		return strings.TrimSuffix(address, "/")
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.ContainsFunc(h.peers, func(each *peer) bool {
		return slices.ContainsFunc(each.shared, func(shared string) bool { return page(shared) == page(address) })
	})
}

// sharing returns the latest browser to connect of those that share a tab.
func (h *Hub) sharing(ctx context.Context) (*peer, error) {
	// An extension dials every 3 s, and announces a tab shortly after the user has shared it.
	const forDial, forNews = 4 * time.Second, 500 * time.Millisecond
	began := time.Now()
	for {
		var found *peer
		connected := false
		h.mu.Lock()
		for _, each := range h.peers {
			if connected = connected || each.reported; len(each.shared) > 0 {
				found = each
			}
		}
		changed := h.changed
		h.mu.Unlock()
		if found != nil {
			return found, nil
		}
		timeout, failure := forNews, errNotShared
		if !connected {
			timeout, failure = forDial, errNoExtension
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(timeout - time.Since(began)):
			return nil, failure
		}
	}
}

var (
	errNotShared = fault.New(fault.Denied, "no tab is shared").
			WithHint(`ask the person to switch on "Share this tab" in the reins panel`)
	errNoExtension = fault.New(fault.Connection, "no browser is connected to the server").
			WithHint(
			"ask the person to enter the server's address and a key in the reins panel; `reins extension unpack DIR` gives " +
				"the extension",
		)
)
