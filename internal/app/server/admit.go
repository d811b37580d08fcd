package server

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
)

// Handler serves a caller whose key has been checked. The request's context ends if the key is revoked or expires.
type Handler func(w http.ResponseWriter, r *http.Request, key keys.Key)

// Handle adds a route for the keys that agents and extensions hold.
func (s *Server) Handle(pattern string, handler Handler) {
	s.routes.Handle(pattern, s.admit(false, handler))
}

// HandleReviewer adds a route for reviewers alone.
func (s *Server) HandleReviewer(pattern string, handler Handler) {
	s.routes.Handle(pattern, s.admit(true, handler))
}

// bearer also looks among a WebSocket's protocols, for "bearer.KEY", since a browser gives those no other header.
func bearer(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "bearer") {
		return strings.TrimSpace(token)
	}
	_, token, _ := strings.Cut(r.Header.Get("Sec-WebSocket-Protocol"), "bearer.")
	token, _, _ = strings.Cut(token, ",")
	return token
}

func (s *Server) admit(reviewers bool, handler Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		key, valid := s.Keys.Verify(bearer(r))
		switch {
		case !valid && s.failures.tooMany(r.RemoteAddr):
			w.Header().Set("Retry-After", "60")
			Fail(
				w,
				http.StatusTooManyRequests,
				fault.New(fault.Denied, "there were too many wrong keys from this address").
					WithHint("check the key, and wait a minute"),
			)
		case !valid:
			w.Header().Set("WWW-Authenticate", `Bearer realm="reins"`)
			Fail(w, http.StatusUnauthorized, fault.New(fault.Denied, "the key is missing, wrong, revoked or expired").
				WithHint("send `Authorization: Bearer KEY`; on the server, `reins key create NAME` makes one"))
		case reviewers && !key.Reviewer:
			Fail(w, http.StatusForbidden, fault.New(fault.Denied, "only a reviewer may do this, and no API key is one").
				WithHint("a person signs in with their own key, from `reins key create NAME --reviewer`"))
		case key.Reviewer && !reviewers:
			Fail(
				w,
				http.StatusForbidden,
				fault.New(fault.Denied, "a reviewer's key is for the review page alone").
					WithHint("`reins key create NAME` makes one for this"),
			)
		default:
			ctx, cancel := context.WithCancelCause(r.Context())
			defer cancel(nil)
			go s.watchKey(ctx, key, cancel)
			handler(w, r.WithContext(ctx), key)
		}
	}
}

var errRevoked = fault.New(fault.Denied, "the key was revoked or has expired").
	WithHint("the command may have been done in part")

func (s *Server) watchKey(ctx context.Context, key keys.Key, cancel context.CancelCauseFunc) {
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if !s.Keys.Holds(key) {
				cancel(errRevoked)
			}
		}
	}
}

// keyed runs a caller's commands only while the key is valid, and withholds the reply once it is not.
type keyed struct {
	command.Runner
	server *Server
	key    keys.Key
	// alive is the request's context, which the MCP library does not hand on.
	alive context.Context
}

func (k keyed) Do(ctx context.Context, request command.Request) command.Response {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(k.alive, cancel)()
	if !k.server.Keys.Holds(k.key) {
		return command.Failure(errRevoked)
	}
	response := k.Runner.Do(ctx, request)
	if !k.server.Keys.Holds(k.key) {
		return command.Failure(errRevoked)
	}
	return response
}

// failures counts wrong keys by address, for a minute at a time. A right key is never held up,
// since behind a proxy or on loopback all callers share one address.
type failures struct {
	mu     sync.Mutex
	since  time.Time
	counts map[string]int
}

func (f *failures) tooMany(remote string) bool {
	const most, mostAddresses = 10, 10_000
	host, _, _ := net.SplitHostPort(remote)
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.since) > time.Minute {
		f.since, f.counts = time.Now(), map[string]int{}
	}
	if len(f.counts) >= mostAddresses {
		return true
	}
	f.counts[cmp.Or(host, remote)]++
	return f.counts[cmp.Or(host, remote)] > most
}
