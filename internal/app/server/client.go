package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

// replyHeader asks a command's route for a whole command.Response, with the words json or text, and bounded.
const replyHeader = "Reins-Reply"

// Client is the Runner of a session on another machine's server.
type Client struct{ address, key, session string }

// NewClient refuses an address to which the key would travel in the clear.
func NewClient(address, key, session string) (*Client, error) {
	if !strings.Contains(address, "://") {
		address = map[bool]string{true: "http://", false: "https://"}[isLoopback((&url.URL{Host: address}).Hostname())] + address
	}
	parsed, err := url.Parse(address)
	switch {
	case err != nil || parsed.Host == "" || strings.ContainsAny(address, "?#@") || parsed.Scheme != "http" && parsed.Scheme != "https":
		return nil, fault.New(fault.Usage, "--server is not a plain http or https address").WithHint("write it as https://reins.example.com")
	case parsed.Scheme == "http" && !isLoopback(parsed.Hostname()):
		return nil, fault.New(fault.Usage, "%s is not a loopback address, and the key would travel in the clear", parsed.Host).WithHint("use https")
	case strings.TrimSpace(key) == "":
		return nil, fault.New(fault.Usage, "--server needs a key in REINS_KEY").WithHint("on the server, `reins key create NAME --grant shared-tabs` makes one")
	}
	return &Client{strings.TrimSuffix(address, "/"), strings.TrimSpace(key), session}, nil
}

// Do sends one command, and never a second time.
func (c *Client) Do(ctx context.Context, request command.Request) command.Response {
	route := c.address + "/v1/" + strings.ReplaceAll(request.Command, " ", "_") + "?session=" + c.session
	sent, err := http.NewRequestWithContext(ctx, http.MethodPost, route, bytes.NewReader(argumentsOf(request)))
	if err != nil {
		return command.Failure(err)
	}
	sent.Header.Set("Authorization", "Bearer "+c.key)
	sent.Header.Set(replyHeader, map[bool]string{true: "json", false: "text"}[request.JSON]+map[bool]string{true: ", bounded"}[request.Bounded])
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := client.Do(sent)
	if ctx.Err() != nil {
		return command.Failure(ctx.Err())
	} else if err != nil {
		return command.Failure(fault.New(fault.Connection, "the server at %s did not answer: %s", c.address, errors.Unwrap(err)).WithHint("check --server, and that `reins serve` runs there"))
	}
	defer answer.Body.Close()
	const largestReply = 256 << 20
	var response command.Response
	err = json.NewDecoder(io.LimitReader(answer.Body, largestReply)).Decode(&response)
	if err != nil || response.Error == nil && answer.Header.Get(replyHeader) == "" {
		return command.Failure(fault.New(fault.Connection, "%s answered %d, and not as a reins server does", c.address, answer.StatusCode).WithHint("check --server"))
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

// replyToClient serves a Client, and tells whether the caller was one.
func replyToClient(w http.ResponseWriter, r *http.Request, runner command.Runner, request command.Request) bool {
	wanted := r.Header.Get(replyHeader)
	if wanted == "" {
		return false
	}
	request.JSON, request.Bounded = strings.Contains(wanted, "json"), strings.Contains(wanted, "bounded")
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set(replyHeader, wanted)
	encoded, _ := command.Marshal(runner.Do(r.Context(), request)) // Its data is JSON already.
	_, _ = w.Write(encoded)                                        // A caller who has left needs no answer.
	return true
}
