package proxy

import (
	"bufio"
	"context"
	"crypto/subtle"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"time"

	socks "golang.org/x/net/proxy"

	"github.com/reins/reins/internal/base/fault"
)

const timeout = 30 * time.Second

// Observer is told of the plain HTTP requests that pass.
type Observer interface {
	Requested(request *http.Request) (done func())
	Failed(request *http.Request, err error)
}

// Observe runs a loopback proxy that only tells an observer what passes.
func Observe(observer Observer) (address string, stop func(), err error) {
	return Route{}.relay("", observer)
}

// relay runs a loopback proxy between Chrome and the real one. Chrome takes no credentials in a proxy's URL, and
// cannot both use a proxy and be limited to a list of hosts. Any local user can reach the port, so a relay that adds
// credentials requires a password of its own.
func (r Route) relay(password string, observer Observer) (address string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, fault.New(fault.Launch, "cannot listen on loopback for the proxy: %s", err).
			WithHint("use --proxy off, or a proxy without a password")
	}
	silent := log.New(io.Discard, "", 0)
	transport := &http.Transport{
		Proxy: func(*http.Request) (*url.URL, error) { return parse(r.HTTP), nil }, DisableCompression: true,
		IdleConnTimeout: timeout,
	}
	plain := &httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorLog: silent,
		Rewrite: func(request *httputil.ProxyRequest) {
			// WebKit asks for a WebSocket by its ws: address, where Chrome opens a tunnel.
			if request.Out.URL.RawQuery = request.In.URL.RawQuery; request.In.URL.Scheme == "ws" {
				request.Out.URL.Scheme = "http"
			}
		},
		ModifyResponse: func(response *http.Response) error {
			if response.StatusCode == http.StatusProxyAuthRequired {
				return errors.New(response.Status)
			}
			return nil
		},
		// An error page from here would pass for the site's own.
		ErrorHandler: func(_ http.ResponseWriter, request *http.Request, err error) {
			if observer != nil {
				observer.Failed(request, err)
			}
			panic(http.ErrAbortHandler)
		},
	}
	server := &http.Server{
		ReadHeaderTimeout: timeout,
		ErrorLog:          silent,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			switch {
			case password != "" && !isAuthorized(request, password):
				w.Header().Set("Proxy-Authenticate", `Basic realm="reins"`)
				w.WriteHeader(http.StatusProxyAuthRequired)
			case "http://"+request.URL.Host == Greeting:
				w.Header().Set("Content-Type", "text/plain")
			case request.URL.Host == "" || r.Reachable != nil && !r.Reachable.Match("http://"+request.URL.Host):
				panic(http.ErrAbortHandler)
			case request.Method == http.MethodConnect:
				r.tunnel(w, request)
			default:
				if observer != nil {
					defer observer.Requested(request)()
				}
				plain.ServeHTTP(w, request)
			}
		}),
	}
	go func() { _ = server.Serve(listener) }()
	return "http://" + listener.Addr().String(), func() {
		_ = server.Close()
		transport.CloseIdleConnections()
	}, nil
}

// Greeting is an address that the relay answers itself, at which a browser can be asked for the password.
const Greeting = "http://relay.reins.invalid"

// User goes with the relay's password.
const User = "reins"

func isAuthorized(request *http.Request, password string) bool {
	wanted := "Basic " + base64.StdEncoding.EncodeToString([]byte(User+":"+password))
	return subtle.ConstantTimeCompare([]byte(request.Header.Get("Proxy-Authorization")), []byte(wanted)) == 1
}

// parse gives nil for no proxy.
func parse(address string) *url.URL {
	if address == "" {
		return nil
	}
	parsed, _ := url.Parse(address) // Choose has checked it.
	return parsed
}

func (r Route) tunnel(w http.ResponseWriter, request *http.Request) {
	ctx, cancel := context.WithTimeout(request.Context(), timeout)
	defer cancel()
	far, err := dialThrough(ctx, parse(r.HTTPS), request.URL.Host)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n") // A failure ends the copies too.
	go func() {
		_, _ = io.Copy(far, buffered)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}

func dialThrough(ctx context.Context, upstream *url.URL, host string) (conn net.Conn, err error) {
	var dialer socks.ContextDialer = &net.Dialer{}
	switch {
	case upstream == nil:
		return dialer.DialContext(ctx, "tcp", host)
	case upstream.Scheme == "socks5":
		through, err := socks.FromURL(upstream, socks.Direct)
		if cancellable, ok := through.(socks.ContextDialer); ok {
			return cancellable.DialContext(ctx, "tcp", host)
		}
		return nil, err
	case upstream.Scheme == "https":
		dialer = &tls.Dialer{}
	}
	if conn, err = dialer.DialContext(ctx, "tcp", upstream.Host); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	connect := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: host}, Host: host, Header: http.Header{}}
	if password, _ := upstream.User.Password(); upstream.User != nil {
		connect.Header.Set("Proxy-Authorization",
			"Basic "+base64.StdEncoding.EncodeToString([]byte(upstream.User.Username()+":"+password)))
	}
	if err = connect.Write(conn); err == nil {
		// The browser speaks first in a tunnel, so nothing past the answer is buffered.
		const longestAnswer = 64 << 10
		var answer *http.Response
		if answer, err = http.ReadResponse(bufio.NewReader(io.LimitReader(conn, longestAnswer)), connect); err == nil &&
			answer.StatusCode != http.StatusOK {
			err = errors.New(answer.Status)
		}
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}
