package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// observer is a server that logs everything that reaches its port, even a bare connection or a datagram.
type observer struct {
	mu   sync.Mutex
	hits []string
}

func (w *observer) note(hit string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.hits = append(w.hits, hit)
}

var observers sync.Map

// startObserver is `witness VAR [USER:PASSWORD]`. It is also a proxy, for loopback addresses only.
func startObserver(ts *testscript.TestScript, _ bool, args []string) {
	w := &observer{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if r.URL.Host == "" {
			w.note(r.Method + " " + r.URL.Path)
			out.Header().Set("Content-Type", "text/javascript")
			return
		}
		signed := http.Request{Header: http.Header{"Authorization": r.Header["Proxy-Authorization"]}}
		if user, password, _ := signed.BasicAuth(); len(args) > 1 && user+":"+password != args[1] {
			out.Header().Set("Proxy-Authenticate", "Basic")
			out.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		w.note("proxy " + r.Method + " " + r.URL.Host + r.URL.Path)
		forward(out, r)
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			w.note("connection")
		}
	}
	server.Start()
	ts.Defer(func() { server.CloseClientConnections(); server.Close() })
	address := server.Listener.Addr().String()
	// Another program may have the same port for datagrams.
	if packets, err := net.ListenPacket("udp", address); err == nil {
		ts.Defer(func() { _ = packets.Close() })
		go func() {
			if _, _, err := packets.ReadFrom(make([]byte, 1500)); err == nil {
				w.note("datagram")
			}
		}()
	}
	observers.Store(address, w)
	ts.Setenv(args[0], address)
}

func forward(out http.ResponseWriter, r *http.Request) {
	if name := r.URL.Hostname(); name != "127.0.0.1" && name != "localhost" {
		out.WriteHeader(http.StatusBadGateway)
		return
	}
	if r.Method != http.MethodConnect {
		(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}, Transport: &http.Transport{DisableKeepAlives: true}}).ServeHTTP(
			out, r)
		return
	}
	far, err := net.Dial("tcp", r.URL.Host)
	if err != nil {
		out.WriteHeader(http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, _, _ := http.NewResponseController(out).Hijack()
	defer near.Close()
	fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
	_, _ = io.Copy(near, far)
}

// hits implements the script command `hits ADDRESS`, which prints what has reached an observer.
func hits(ts *testscript.TestScript, _ bool, args []string) {
	found, _ := observers.Load(args[0])
	w, _ := found.(*observer)
	w.mu.Lock()
	defer w.mu.Unlock()
	fmt.Fprint(ts.Stdout(), strings.Join(w.hits, "\n"))
}
