// Package server offers the commands over HTTP and MCP to callers who hold a key.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/session/host"
)

// Config is what a server is made of.
type Config struct {
	Listen string
	// PublicURL is the address in links, by default the one listened on.
	PublicURL string
	TLS       *tls.Config
	// BehindProxy is true if a proxy in front provides TLS.
	BehindProxy bool
	LinkLife    time.Duration
	// ReadTimeout is how long a request may take to arrive whole. By default it is 30 s.
	ReadTimeout time.Duration

	Keys keys.Store
	// Host is the process, whose settings and guards every caller gets.
	Host *host.Host
}

// Server is a listening server. Other packages add their routes before Serve.
type Server struct {
	Config
	// Live, if set, gives the runner for the tabs that people share.
	Live func(caller keys.Key) (runner command.Runner, folder string, err error)

	listener net.Listener
	public   *url.URL
	routes   *http.ServeMux
	failures failures
	links    links
	sessions sessions
}

// New checks the configuration and listens.
func New(config Config) (*Server, error) {
	s := &Server{Config: config, routes: http.NewServeMux()}
	if !strings.Contains(s.Listen, ":") {
		s.Listen = "127.0.0.1:" + s.Listen
	}
	name, _, err := net.SplitHostPort(s.Listen)
	switch {
	case err != nil:
		return nil, fault.New(fault.Usage, "--listen %q is not a host and a port", config.Listen).
			WithHint("write it as 127.0.0.1:7346")
	case !host.IsLoopback(name) && s.TLS == nil && !s.BehindProxy:
		return nil, fault.New(fault.Usage, "%s is not a loopback address, and keys would travel in the clear", s.Listen).
			WithHint("give --tls-cert and --tls-key, or --behind-proxy if a proxy in front provides TLS")
	case s.PublicURL == "" && (s.BehindProxy || name == "" || net.ParseIP(name).IsUnspecified()):
		return nil, fault.New(fault.Usage, "links need the address by which callers reach the server").
			WithHint("give it as --public-url https://reins.example.com")
	}
	if s.listener, err = net.Listen("tcp", s.Listen); err != nil {
		return nil, fault.New(fault.Failed, "%s", err).WithHint("choose another with --listen")
	}
	_, port, _ := net.SplitHostPort(s.listener.Addr().String())
	scheme := "https://"
	if s.TLS == nil {
		scheme = "http://"
	}
	own := scheme + net.JoinHostPort(name, port)
	s.PublicURL = strings.TrimSuffix(cmp.Or(s.PublicURL, own), "/")
	if s.public, err = url.Parse(s.PublicURL); err != nil || s.public.Host == "" ||
		s.public.Scheme != "http" && s.public.Scheme != "https" || strings.ContainsAny(s.PublicURL, "?#@\"' ") {
		return nil, errors.Join(
			fault.New(fault.Usage, "--public-url %q is not a plain http or https address", config.PublicURL).
				WithHint("write it as https://reins.example.com"),
			s.listener.Close(),
		)
	}
	s.routes.HandleFunc("GET /{$}", s.manual)
	s.routes.HandleFunc("GET /openapi.json", s.openAPI)
	s.routes.HandleFunc("GET /pictures/{token}", s.screenshot)
	s.routes.Handle("GET /ui/", webPage())
	s.Handle("/v1/{command...}", s.runCommand)
	s.Handle("/mcp", s.serveMCP)
	s.routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		Fail(w, http.StatusNotFound, fault.New(fault.NotFound, "there is no such route").WithHint("GET / lists them"))
	})
	return s, nil
}

// Address is the one listened on, with its actual port.
func (s *Server) Address() string { return s.listener.Addr().String() }

// Serve answers until the context ends, and then closes its sessions.
func (s *Server) Serve(ctx context.Context) error {
	const timeout = 30 * time.Second
	server := &http.Server{
		Handler:     s.checkHostAndOrigin(s.routes),
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    log.New(io.Discard, "", 0),
		// The deadline is lifted once a body has been read, so it does not bound a command or a stream.
		ReadTimeout:    cmp.Or(s.ReadTimeout, timeout),
		IdleTimeout:    4 * timeout,
		MaxHeaderBytes: 32 << 10,
	}
	listener := s.listener
	if s.TLS != nil {
		listener = tls.NewListener(listener, s.TLS)
	}
	defer s.links.sweep(time.Now().Add(s.LinkLife))
	defer s.closeSessions(func(*ownSession) bool { return true })
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	go s.dropExpired(ctx)
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}

// dropExpired ends what has expired: links, idle sessions, and the sessions of keys that are gone.
func (s *Server) dropExpired(ctx context.Context) {
	const idle = time.Hour
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-time.After(2 * time.Second):
			s.links.sweep(now)
			s.closeSessions(func(own *ownSession) bool {
				return own.running == 0 && now.Sub(own.used) > idle || !s.Keys.Holds(own.key)
			})
		}
	}
}
