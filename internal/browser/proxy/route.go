// Package proxy routes a browser's connections: through a proxy, directly, or nowhere.
package proxy

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/guard/policy"
)

// Route is how a browser reaches the network. The zero value leaves that to the browser.
type Route struct {
	// HTTP and HTTPS are the proxies for each scheme, with their credentials.
	HTTP  string `json:"http"`
	HTTPS string `json:"https"`
	// Bypass is in the form of NO_PROXY.
	Bypass []string `json:"bypass"`
	// Off overrules the system's proxy.
	Off bool `json:"off"`
	// Reachable, unless nil, are the only hosts to which a connection may be made.
	Reachable policy.Hosts `json:"reachable"`
}

// Choose reads --proxy and --proxy-bypass, or else the usual variables.
func Choose(given, bypass string, getenv func(string) string) (route Route, err error) {
	variable := func(name string) string { return cmp.Or(getenv(strings.ToLower(name)), getenv(name)) }
	if given == "" {
		bypass = cmp.Or(bypass, variable("NO_PROXY"))
	}
	route.Bypass = strings.FieldsFunc(bypass, func(r rune) bool { return r == ',' || r == ';' || r == ' ' })
	if slices.Contains([]string{"off", "none", "direct"}, strings.ToLower(given)) || slices.Contains(route.Bypass, "*") {
		return Route{Off: true}, nil
	}
	if given != "" {
		route.HTTP, err = complete(given, "--proxy")
		route.HTTPS = route.HTTP
		return route, err
	}
	// A machine's proxy cannot reach the machine's own servers.
	route.Bypass = append(route.Bypass, "localhost", "127.0.0.1", "[::1]")
	for name, address := range map[string]*string{"HTTP_PROXY": &route.HTTP, "HTTPS_PROXY": &route.HTTPS} {
		if variable(name) == "" {
			name = "ALL_PROXY"
		}
		if *address, err = complete(variable(name), name); err != nil {
			return route, err
		}
	}
	return route, nil
}

// complete gives a proxy's address its scheme and port. Its error never quotes a password.
func complete(address, place string) (string, error) {
	if address = strings.TrimSpace(address); address == "" {
		return "", nil
	} else if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err == nil && parsed.Hostname() != "" {
		parsed.Scheme, parsed.Path = strings.TrimSuffix(parsed.Scheme, "h"), ""
		if port := map[string]string{"http": "80", "https": "443", "socks5": "1080"}[parsed.Scheme]; port != "" {
			parsed.Host = strings.TrimSuffix(parsed.Host, ":"+parsed.Port()) + ":" + cmp.Or(parsed.Port(), port)
			return parsed.String(), nil
		}
	}
	return "", fault.New(fault.Usage, "%s is not the address of an http, https or socks5 proxy", place).
		WithHint("write it as http://user:password@host:3128, with signs in the password percent-encoded")
}

// nowhere is a proxy that cannot exist, since nothing can listen on port 0.
const nowhere = "socks5://127.0.0.1:0"

// HasPassword reports whether a proxy's address holds credentials.
func (r Route) HasPassword() bool { return strings.Contains(r.HTTP+r.HTTPS, "@") }

// Open returns Chrome's flags for the route, and a function to call when the browser has gone. If the route has a
// password, the browser must give the relay the one that is passed here.
func (r Route) Open(password string) (flags []string, stop func(), err error) {
	stop = func() {}
	var server string
	direct, proxied := r.direct(), r.HTTP != "" || r.HTTPS != ""
	switch {
	case proxied && (r.Reachable != nil || r.HasPassword()):
		if server, stop, err = r.relay(password, nil); err != nil {
			return nil, nil, err
		}
	case proxied:
		server = "http=" + cmp.Or(r.HTTP, "direct://") + ";https=" + cmp.Or(r.HTTPS, "direct://")
	case r.Reachable != nil:
		server, direct = nowhere, r.Reachable.Strings()
	case r.Off:
		return []string{"--no-proxy-server"}, stop, nil
	default:
		return nil, stop, nil
	}
	// Chrome would otherwise go straight to every loopback and link-local address.
	flags = []string{
		"--proxy-server=" + server, "--proxy-bypass-list=" + strings.Join(append([]string{"<-loopback>"}, direct...), ";"),
	}
	if r.Reachable != nil {
		// WebRTC's own packets pass no proxy.
		const proxiedOnly = "disable_non_proxied_udp"
		flags = append(flags, "--force-webrtc-ip-handling-policy="+proxiedOnly, "--webrtc-ip-handling-policy="+proxiedOnly)
	}
	return flags, stop, nil
}

// direct lists the hosts that bypass the proxy, as Chrome spells them.
func (r Route) direct() (spelled []string) {
	var hosts policy.Hosts
	for _, word := range r.Bypass {
		name := strings.TrimLeft(word, "*.")
		if parsed, err := policy.ParseHosts(name); err == nil {
			subdomains, _ := policy.ParseHosts("*." + name) // An IPv6 address has none.
			hosts = slices.Concat(hosts, parsed, subdomains)
		} else if r.Reachable == nil {
			spelled = append(spelled, word) // A range, such as 10.0.0.0/8.
		}
	}
	if r.Reachable != nil {
		hosts = hosts.Within(r.Reachable)
	}
	return append(spelled, hosts.Strings()...)
}

// Conflict names a flag among args that would undo the route's list of hosts.
func (r Route) Conflict(args []string) error {
	for _, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); r.Reachable != nil &&
			(strings.Contains(name, "proxy") || strings.Contains(name, "webrtc")) {
			return fault.New(fault.Usage, "--allowed-domains cannot be enforced with %s in --args", name).WithHint("use --proxy")
		}
	}
	return nil
}
