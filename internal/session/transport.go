package session

import (
	"crypto/tls"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// Transport sends a request from this process the way that the browser would: through the session's proxy, and with
// its trust in certificates.
func (s *Session) Transport() http.RoundTripper {
	options := s.config.Launch
	route := httpproxy.Config{
		HTTPProxy: options.Route.HTTP, HTTPSProxy: options.Route.HTTPS, NoProxy: strings.Join(options.Route.Bypass, ","),
	}
	return &http.Transport{
		Proxy:             func(request *http.Request) (*url.URL, error) { return route.ProxyFunc()(request.URL) },
		TLSClientConfig:   &tls.Config{InsecureSkipVerify: options.IgnoreHTTPSErrors},
		DisableKeepAlives: true,
	}
}
