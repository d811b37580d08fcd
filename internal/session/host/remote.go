package host

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

// ReplyHeader asks a command's route for a whole command.Response, with the words json or text, and bounded.
const ReplyHeader = "Reins-Reply"

// remoteClient is the Runner of a session on another machine's server.
type remoteClient struct{ address, key, session string }

// newRemoteClient refuses an address to which the key would travel in the clear.
func newRemoteClient(address, key, session string) (*remoteClient, error) {
	if !strings.Contains(address, "://") {
		scheme := "https://"
		if IsLoopback((&url.URL{Host: address}).Hostname()) {
			scheme = "http://"
		}
		address = scheme + address
	}
	parsed, err := url.Parse(address)
	switch {
	case err != nil || parsed.Host == "" || strings.ContainsAny(address, "?#@") ||
		parsed.Scheme != "http" && parsed.Scheme != "https":
		return nil, fault.New(fault.Usage, "--server is not a plain http or https address").
			WithHint("write it as https://reins.example.com")
	case parsed.Scheme == "http" && !IsLoopback(parsed.Hostname()):
		return nil, fault.New(fault.Usage, "%s is not a loopback address, and the key would travel in the clear",
			parsed.Host).
			WithHint("use https")
	case strings.TrimSpace(key) == "":
		return nil, fault.New(fault.Usage, "--server needs a key in REINS_KEY").
			WithHint("on the server, `reins key create NAME --grant shared-tabs` makes one")
	}
	return &remoteClient{strings.TrimSuffix(address, "/"), strings.TrimSpace(key), session}, nil
}

// Do sends one command, and never a second time.
func (c *remoteClient) Do(ctx context.Context, request command.Request) command.Response {
	route := c.address + "/v1/" + strings.ReplaceAll(request.Command, " ", "_") + "?session=" + c.session
	sent, err := http.NewRequestWithContext(ctx, http.MethodPost, route, bytes.NewReader(argumentsOf(request)))
	if err != nil {
		return command.Failure(err)
	}
	sent.Header.Set("Authorization", "Bearer "+c.key)
	wanted := "text"
	if request.JSON {
		wanted = "json"
	}
	if request.Bounded {
		wanted += ", bounded"
	}
	sent.Header.Set(ReplyHeader, wanted)
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := client.Do(sent)
	if ctx.Err() != nil {
		return command.Failure(ctx.Err())
	} else if err != nil {
		return command.Failure(
			fault.New(fault.Connection, "the server at %s did not answer: %s", c.address, errors.Unwrap(err)).
				WithHint("check --server, and that `reins serve` runs there"),
		)
	}
	defer answer.Body.Close()
	const largestReply = 256 << 20
	var response command.Response
	err = json.NewDecoder(io.LimitReader(answer.Body, largestReply)).Decode(&response)
	if err != nil || response.Error == nil && answer.Header.Get(ReplyHeader) == "" {
		return command.Failure(
			fault.New(fault.Connection, "%s answered %d, and not as a reins server does", c.address, answer.StatusCode).
				WithHint("check --server"),
		)
	}
	return response
}

// argumentsOf adds the options, which a route takes among the arguments.
func argumentsOf(request command.Request) []byte {
	options, given := request.Options, map[string]any{}
	add := func(name string, value any, isSet bool) {
		if isSet {
			given[name] = value
		}
	}
	add("timeout", options.Timeout.String(), options.Timeout == options.Navigation && options != page.Options{})
	add("settle", options.Settle.String(), options.Settle != page.Defaults.Settle)
	add("budget", options.Budget, options.Budget != page.Defaults.Budget && options.Budget > 0)
	add("quiet", true, options.Quiet)
	add("in", options.In, options.In != "")
	add("nth", options.Nth, options.Nth > 0)
	decoder := json.NewDecoder(bytes.NewReader(request.Args))
	decoder.UseNumber()
	_ = decoder.Decode(&given)        // A command may have no arguments.
	encoded, _ := json.Marshal(given) // It holds only plain values.
	return encoded
}

// IsLoopback reports whether a host name is this machine's.
func IsLoopback(name string) bool { return name == "localhost" || net.ParseIP(name).IsLoopback() }
