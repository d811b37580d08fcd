package server

import (
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/session/host"
)

// largestBody holds any command's text.
const largestBody = 4 << 20

// ExtensionRoute is the only one that an extension's origin may call.
const ExtensionRoute = "/extension"

// checkHostAndOrigin refuses what a web page could send through a user's browser: a request with a foreign Host (DNS
// rebinding), or one from another origin.
func (s *Server) checkHostAndOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-store")
		header.Set("Content-Security-Policy",
			"default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		origin := r.Header.Get("Origin")
		from, _ := url.Parse(origin)
		ownOrigin := from != nil && (from.Host == r.Host || from.Scheme == s.public.Scheme && from.Host == s.public.Host)
		switch {
		case !s.isOwnHost(r.Host):
			Fail(
				w,
				http.StatusForbidden,
				fault.New(fault.Denied, "this server does not go by the name %.100q", r.Host).
					WithHint("use %s, or start it with another --public-url", s.PublicURL),
			)
		case origin != "" && !ownOrigin &&
			(r.URL.Path != ExtensionRoute || !strings.HasPrefix(origin, "chrome-extension://")):
			Fail(w, http.StatusForbidden,
				fault.New(fault.Denied, "a page of another origin may not call this server").WithHint("call it from a program"))
		case r.ContentLength > largestBody:
			Fail(w, http.StatusRequestEntityTooLarge, tooLarge())
		default:
			r.Body = http.MaxBytesReader(w, r.Body, largestBody)
			next.ServeHTTP(w, r)
		}
	})
}

func tooLarge() error {
	return fault.New(fault.TooLarge, "a body may have at most %d bytes", largestBody).WithHint("send less")
}

func (s *Server) isOwnHost(hostAndPort string) bool {
	name := strings.ToLower((&url.URL{Host: hostAndPort}).Hostname())
	return host.IsLoopback(name) || name == strings.ToLower(s.public.Hostname()) ||
		net.ParseIP(name) != nil && s.listener.Addr().String() == hostAndPort
}
