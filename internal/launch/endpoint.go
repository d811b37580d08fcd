package launch

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/fault"
)

// ParseEndpoint reads a port, HOST:PORT, or an http, https, ws or wss address. Its error never quotes one, which may hold a token.
func ParseEndpoint(text string) (*url.URL, error) {
	if strings.Trim(text, "0123456789") == "" {
		text = "127.0.0.1:" + cmp.Or(text, "0")
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	if parsed, err := url.Parse(text); err == nil && parsed.Hostname() != "" {
		port, err := strconv.ParseUint(cmp.Or(parsed.Port(), "80"), 10, 16)
		if err == nil && port > 0 && (parsed.Scheme == "http" || parsed.Scheme == "https" || parsed.Scheme == "ws" || parsed.Scheme == "wss") {
			return parsed, nil
		}
	}
	return nil, fault.New(fault.Usage, "this is neither a port from 1 to 65535 nor an http, https, ws or wss address").
		WithHint("write it as 9222, http://127.0.0.1:9222 or wss://host/path")
}

// DialEndpoint opens a browser's socket, and first asks an http address where that is. Its error names no host, path or query.
func DialEndpoint(ctx context.Context, endpoint url.URL, header http.Header) (*cdp.Socket, error) {
	headers := http.Header{}
	for name, values := range header {
		headers[name] = values
	}
	if user := endpoint.User; user != nil {
		password, _ := user.Password()
		headers.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
		endpoint.User = nil
	}
	var err error
	if strings.HasPrefix(endpoint.Scheme, "http") {
		if endpoint, err = discover(ctx, endpoint, headers); err != nil {
			return nil, WithoutAddress(err, endpoint.Hostname())
		}
	}
	socket, err := cdp.Dial(ctx, endpoint.String(), headers)
	return socket, WithoutAddress(err, endpoint.Hostname())
}

// discover takes only the path from the answer: a browser in a container or behind a tunnel does not know its outer address.
func discover(ctx context.Context, base url.URL, headers http.Header) (url.URL, error) {
	socket := base
	socket.Scheme = strings.Replace(base.Scheme, "http", "ws", 1)
	base.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"), "/json/version") + "/json/version"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base.String(), nil)
	if err != nil {
		return socket, err
	}
	request.Header, request.Host, request.Close = headers, headers.Get("Host"), true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return socket, err
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // A part is no JSON.
	var about struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	switch status := response.StatusCode; {
	case status == http.StatusNotFound:
		// So answers a Chrome in approval mode.
		socket.Path = "/devtools/browser"
		return socket, nil
	case strings.HasPrefix(string(body), "Host header is specified") && headers.Get("Host") == "":
		// Chrome answers only to an IP address or localhost, and a container is reached by name.
		headers.Set("Host", "localhost")
		return discover(ctx, base, headers)
	case status != http.StatusOK:
		return socket, &cdp.HandshakeError{Status: status, Header: response.Header}
	case json.Unmarshal(body, &about) != nil || about.Socket == "":
		return socket, errors.New("what answers there is not a browser's debugging port")
	}
	told, err := url.Parse(about.Socket)
	if err != nil {
		return socket, errors.New("the address that it gave for its socket is malformed")
	}
	socket.Path, socket.RawQuery = told.Path, cmp.Or(told.RawQuery, socket.RawQuery)
	return socket, nil
}

// WithoutAddress keeps the cause of a network error. Providers put tokens in queries, paths and even host names.
func WithoutAddress(err error, host string) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Errorf("its host name cannot be looked up: %s", lookup.Err)
	}
	if wrapped, ok := errors.AsType[*net.OpError](err); ok {
		err = wrapped.Err
	}
	if err != nil && host != "" && strings.Contains(err.Error(), host) {
		return errors.New(strings.ReplaceAll(err.Error(), host, "its host"))
	}
	return err
}
