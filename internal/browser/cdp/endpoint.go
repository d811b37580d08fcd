package cdp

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
	"strings"
)

// DialEndpoint opens a browser's WebSocket. Given an http address, it first asks there for the socket's path. Its
// error names no host, path or query.
func DialEndpoint(ctx context.Context, endpoint url.URL, header http.Header) (*Socket, error) {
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
	socket, err := Dial(ctx, endpoint.String(), headers)
	return socket, WithoutAddress(err, endpoint.Hostname())
}

// discover takes only the path from the answer: a browser in a container or behind a tunnel does not
// know its outer address.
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
		// This is how Chrome answers when it is in approval mode.
		socket.Path = "/devtools/browser"
		return socket, nil
	case strings.HasPrefix(string(body), "Host header is specified") && headers.Get("Host") == "":
		// Chrome answers only to an IP address or localhost, and a container is reached by name.
		headers.Set("Host", "localhost")
		return discover(ctx, base, headers)
	case status != http.StatusOK:
		return socket, &HandshakeError{Status: status, Header: response.Header}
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

// WithoutAddress reduces a network error to its cause, without the URL. Providers put tokens in queries, paths
// and even host names.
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
