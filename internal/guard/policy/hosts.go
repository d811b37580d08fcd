package policy

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/fault"
)

// Host is a pattern such as example.com, *.example.com or localhost:3000.
type Host struct {
	// Name is lower case. It begins with "*." for the subdomains of a name, and is "*" for any.
	Name string `json:"name"`
	// Port is empty for any port.
	Port string `json:"port,omitempty"`
}

// Hosts is a list of patterns.
type Hosts []Host

var usualPorts = map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"}

// ParseHosts reads patterns that commas or spaces separate.
func ParseHosts(text string) (Hosts, error) {
	const most = 500
	var hosts Hosts
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(", \t\r\n", r) }) {
		host, err := parseHost(word)
		if err != nil {
			return nil, err
		}
		if hosts = append(hosts, host); len(hosts) > most {
			return nil, fault.New(fault.TooLarge, "a list may have at most %d hosts", most).WithHint("*.example.com covers many")
		}
	}
	if len(hosts) == 0 {
		return nil, fault.New(fault.Usage, "no host is named").WithHint(hostHint)
	}
	return hosts, nil
}

const hostHint = "write hosts as example.com, *.example.com or localhost:3000; a name in another script goes in " +
	"its xn-- form"

func parseHost(word string) (Host, error) {
	text, usualPort := strings.TrimSuffix(strings.ToLower(word), "/"), ""
	if scheme, rest, found := strings.Cut(text, "://"); found && usualPorts[scheme] != "" {
		text, usualPort = rest, usualPorts[scheme]
	}
	name, port, err := net.SplitHostPort(text)
	if err != nil {
		name, port = strings.TrimSuffix(strings.TrimPrefix(text, "["), "]"), usualPort
	}
	number, portErr := strconv.ParseUint(cmp.Or(port, "0"), 10, 16)
	if port != "" {
		port = strconv.FormatUint(number, 10)
	}
	name = strings.TrimSuffix(name, ".")
	labels := strings.Split(strings.TrimPrefix(name, "*."), ".")
	isOdd := func(label string) bool {
		return label == "" || len(label) > 63 || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-_") != ""
	}
	if address := net.ParseIP(name); address != nil && portErr == nil {
		return Host{address.String(), port}, nil
	}
	if portErr != nil || name != "*" && slices.ContainsFunc(labels, isOdd) {
		return Host{}, fault.New(fault.Usage, "%q is not a host", word).WithHint(hostHint)
	}
	return Host{name, port}, nil
}

func (h Host) String() string {
	if h.Port != "" {
		return net.JoinHostPort(h.Name, h.Port)
	} else if strings.Contains(h.Name, ":") {
		return "[" + h.Name + "]"
	}
	return h.Name
}

func (h Host) coversName(name string) bool {
	suffix, isWild := strings.CutPrefix(h.Name, "*")
	return h.Name == name || isWild && strings.HasSuffix(name, suffix)
}

// HostOf gives the host and port of an HTTP or WebSocket address.
func HostOf(address string) (Host, bool) {
	scheme, rest, _ := strings.Cut(address, ":")
	usualPort := usualPorts[strings.ToLower(scheme)]
	// A browser reads any slashes here alike, and only the host is parsed because Go is stricter about paths.
	if rest = strings.TrimLeft(rest, `/\`); strings.ContainsAny(rest, `/\?#`) {
		rest = rest[:strings.IndexAny(rest, `/\?#`)]
	}
	parsed, err := url.Parse("http://" + rest[strings.LastIndexByte(rest, '@')+1:])
	if err != nil || usualPort == "" || parsed.Hostname() == "" {
		return Host{}, false
	}
	return Host{
		strings.TrimSuffix(strings.ToLower(parsed.Hostname()), "."), cmp.Or(strings.TrimLeft(parsed.Port(), "0"), usualPort),
	}, true
}

// Match reports whether an address is on one of the hosts.
func (h Hosts) Match(address string) bool {
	wanted, ok := HostOf(address)
	return ok && slices.ContainsFunc(h, func(each Host) bool {
		return each.coversName(wanted.Name) && cmp.Or(each.Port, wanted.Port) == wanted.Port
	})
}

// Within returns the intersection of two lists of patterns. It is never nil.
func (h Hosts) Within(other Hosts) Hosts {
	both := Hosts{}
	for _, a := range h {
		for _, b := range other {
			port := cmp.Or(a.Port, b.Port)
			switch {
			case port != cmp.Or(b.Port, port):
			case a.coversName(b.Name):
				both = append(both, Host{b.Name, port})
			case b.coversName(a.Name):
				both = append(both, Host{a.Name, port})
			}
		}
	}
	return both
}

// Strings spells the patterns.
func (h Hosts) Strings() []string {
	spelled := make([]string, len(h))
	for i, each := range h {
		spelled[i] = each.String()
	}
	return spelled
}
