package launch

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/fault"
)

// ParseEndpoint reads a port, HOST:PORT, or an http, https, ws or wss address. Its error never quotes one, which may
// hold a token.
func ParseEndpoint(text string) (*url.URL, error) {
	if strings.Trim(text, "0123456789") == "" {
		text = "127.0.0.1:" + cmp.Or(text, "0")
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	if parsed, err := url.Parse(text); err == nil && parsed.Hostname() != "" {
		port, err := strconv.ParseUint(cmp.Or(parsed.Port(), "80"), 10, 16)
		if err == nil && port > 0 &&
			(parsed.Scheme == "http" || parsed.Scheme == "https" || parsed.Scheme == "ws" || parsed.Scheme == "wss") {
			return parsed, nil
		}
	}
	return nil, fault.New(fault.Usage, "this is neither a port from 1 to 65535 nor an http, https, ws or wss address").
		WithHint("write it as 9222, http://127.0.0.1:9222 or wss://host/path")
}
