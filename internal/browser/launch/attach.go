package launch

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// approvalTimeout is how long a person has to answer Chrome's question.
const approvalTimeout = time.Minute

// Attach says where a running browser may be.
type Attach struct {
	// Folders are profiles in which a browser may have noted its port. They are tried first.
	Folders  []string `json:"folders,omitempty"`
	Endpoint string   `json:"endpoint,omitempty"`
}

func (a *Attach) open(ctx context.Context, options Options, setup engine.Setup) (engine.Browser, error) {
	if err := options.RequireUnsealed("a browser that is already running"); err != nil {
		return nil, err
	}
	endpoints := activeEndpoints(a.Folders)
	if a.Endpoint != "" {
		endpoint, err := ParseEndpoint(a.Endpoint)
		if err != nil {
			return nil, err
		}
		endpoints = append(endpoints, *endpoint)
	}
	for _, endpoint := range endpoints {
		timeout, name := options.Timeout, "the browser at "+config.ShownEndpoint(endpoint.String())
		if isLocal(endpoint) {
			timeout = approvalTimeout
		}
		limited, cancel := context.WithTimeout(ctx, timeout)
		socket, err := cdp.DialEndpoint(limited, endpoint, nil)
		cancel()
		if err == nil {
			return Join(ctx, Host{Transport: socket, Remote: !isLocal(endpoint), BrowserInfo: BrowserInfo{Backend: name}},
				options, setup)
		}
		// A port file outlives its browser, so the next endpoint is tried, unless this one has asked
		// the user for approval.
		if failure, asked := explainDial(name, err, timeout); asked || a.Folders == nil {
			return nil, failure
		}
	}
	return nil, fault.New(fault.Connection, "no running Chrome allows debugging; reins looked in %s",
		strings.Join(a.Folders, ", ")).
		WithHint("in Chrome 144 or later switch it on at chrome://inspect/#remote-debugging, or name a port with --cdp")
}

func isLocal(endpoint url.URL) bool {
	host := endpoint.Hostname()
	return host == "localhost" || host == "127.0.0.1" || host == "::1"
}

func explainDial(name string, err error, timeout time.Duration) (failure *fault.Error, asked bool) {
	refusal, refused := errors.AsType[*cdp.HandshakeError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, os.ErrDeadlineExceeded):
		return fault.New(fault.Connection, "%s did not answer in %s", name, timeout).
			WithHint("if Chrome asks whether to allow debugging, choose Allow"), true
	case refused && (refusal.Status == http.StatusForbidden || refusal.Status == http.StatusUnauthorized):
		return fault.New(
			fault.Connection, "%s refused the connection: %s", name, err,
		).WithHint(
			"if Chrome asks whether to allow debugging, choose Allow; a service may need its token in the address"), true
	default:
		return fault.New(fault.Connection, "cannot connect to %s: %s", name, err).
			WithHint(
				"start Chrome with --remote-debugging-port=9222 and a --user-data-dir of its own, or use --auto-connect"), false
	}
}
