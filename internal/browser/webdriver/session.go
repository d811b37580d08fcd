// Package webdriver is the engine for any browser behind a W3C WebDriver endpoint.
//
// The protocol has no events, no isolated world and no script that runs before a page's own, and it
// works in one frame of one window at a time. So commands take turns, the page script is put into
// each document when that is first seen, and link.js keeps what has happened until it is asked.
package webdriver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

const largestAnswer = 256 << 20

// Session is a session of a driver.
type Session struct {
	// Granted is what the driver says of the browser.
	Granted struct {
		Browser  string `json:"browserName"`
		Version  string `json:"browserVersion"`
		Platform string `json:"platformName"`
		// CDP is the socket through which a Selenium Grid offers Chrome's own protocol.
		CDP string `json:"se:cdp"`
		// BiDi is the address of the WebDriver BiDi socket. Some drivers only repeat the wish for one.
		BiDi any `json:"webSocketUrl"`
		// Profile is Firefox's folder.
		Profile string `json:"moz:profile"`
	}
	// Observer is set if the browser's plain HTTP passes a proxy of ours.
	Observer *Observer
	// Ended, if set, runs once the session is over.
	Ended   func()
	address *url.URL
}

// refusal is an error that the driver returned.
type refusal struct {
	Code    string `json:"error"`
	Message string `json:"message"`
}

func (r *refusal) Error() string {
	line, _, _ := strings.Cut(strings.TrimPrefix(r.Message, r.Code+": "), "\n")
	return strings.Trim(strings.Map(printable, r.Code+": "+line[:min(len(line), 500)]), ": ")
}

func printable(r rune) rune {
	if r < ' ' || r >= 0x7f && r <= 0x9f {
		return -1
	}
	return r
}

func isRefusal(err error, codes ...string) bool {
	refused, ok := errors.AsType[*refusal](err)
	return ok && slices.Contains(codes, refused.Code)
}

// Open asks a driver for a browser. Wanted are capabilities.
func Open(ctx context.Context, endpoint *url.URL, wanted map[string]any) (*Session, error) {
	// reins waits for pages and answers dialogs itself.
	capabilities := map[string]any{}
	maps.Copy(capabilities, wanted)
	capabilities["pageLoadStrategy"], capabilities["unhandledPromptBehavior"] = "none", "ignore"
	if capabilities["webSocketUrl"] == true {
		capabilities["unhandledPromptBehavior"] = object{"default": "ignore", "beforeUnload": "ignore"}
	}
	session := &Session{address: endpoint}
	created := struct {
		ID           string `json:"sessionId"`
		Capabilities any    `json:"capabilities"`
	}{Capabilities: &session.Granted}
	err := session.do(ctx, http.MethodPost, "session", object{"capabilities": object{"alwaysMatch": capabilities}},
		&created)
	if err == nil && created.ID == "" {
		err = errors.New("its answer has no session")
	}
	if err != nil {
		return nil, err
	}
	session.address = endpoint.JoinPath("session", created.ID)
	return session, nil
}

// End quits the browser. A driver that does not answer is left to its own timeout.
func (s *Session) End() {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_ = s.do(ctx, http.MethodDelete, "", nil, nil)
	if s.Ended != nil {
		s.Ended()
	}
}

// Hold keeps a grid from ending a session as idle while it is driven over CDP. release ends the session.
func (s *Session) Hold(ctx context.Context) (release func()) {
	const interval = 20 * time.Second
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		for ctx.Err() == nil {
			select {
			case <-time.After(interval):
				_ = s.do(ctx, http.MethodGet, "timeouts", nil, nil) // A lost session closes its socket too.
			case <-ctx.Done():
			}
		}
	}()
	return func() {
		cancel()
		s.End()
	}
}

// IsChrome reports whether the browser is based on Chromium.
func (s *Session) IsChrome() bool {
	name := strings.ToLower(s.Granted.Browser)
	return strings.Contains(name, "chrom") || strings.Contains(name, "edge")
}

type object = map[string]any

func (s *Session) do(ctx context.Context, method, path string, body, result any) error {
	var sent io.Reader
	if method == http.MethodPost {
		if body == nil {
			body = object{}
		}
		encoded, err := json.Marshal(body)
		if err != nil {
			return err
		}
		sent = bytes.NewReader(encoded)
	}
	request, err := http.NewRequestWithContext(ctx, method, s.address.JoinPath(path).String(), sent)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return cmp.Or(ctx.Err(), s.unreachable(err))
	}
	defer response.Body.Close()
	var answer struct {
		Value json.RawMessage `json:"value"`
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, largestAnswer)).Decode(&answer); err != nil ||
		answer.Value == nil {
		return cmp.Or[error](
			ctx.Err(),
			fault.New(fault.Connection, "%s answered with status %d, and not as a WebDriver does", s.address.Host,
				response.StatusCode).
				WithHint("check the address; some grids need /wd/hub after it, or a user name and key before it"),
		)
	}
	if response.StatusCode >= http.StatusBadRequest {
		refused := &refusal{Code: http.StatusText(response.StatusCode)}
		_ = json.Unmarshal(answer.Value, refused) // The status says enough.
		return refused
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(answer.Value, result)
}

// unreachable leaves the address out, since it may hold a key.
func (s *Session) unreachable(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	failure := fault.New(fault.Connection, "cannot reach the WebDriver at %s: %s", s.address.Host, err).
		WithHint("check that the driver is running there")
	if network, ok := errors.AsType[*net.OpError](err); ok && network.Op == "dial" {
		return errors.Join(failure, engine.ErrBrowserGone)
	}
	return failure
}
