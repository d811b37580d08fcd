package cloud

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/retry"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/guard/secret"
)

const (
	requestTimeout = time.Minute
	largestReply   = 1 << 20
	retries        = 4
)

// fields is a request's body. Empty texts and zeros are left out.
type fields map[string]any

// call makes one request. A refusal is a *cdp.HandshakeError, as that of a socket is.
func (a *Account) call(ctx context.Context, method, address string, with fields, reply any) error {
	var body []byte
	if with != nil {
		maps.DeleteFunc(with, func(_ string, value any) bool { return value == "" || value == int64(0) })
		body, _ = json.Marshal(with) // It is plain data.
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return cdp.WithoutAddress(err, "")
	}
	if request.Close = true; with != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if err := a.provider().authorize(a, request, body); err != nil {
		return err
	}
	// A redirect would take the key to a host that nobody named.
	client := http.Client{
		Timeout: requestTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return cdp.WithoutAddress(err, request.URL.Hostname())
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, largestReply))
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		return fmt.Errorf("%w%s", &cdp.HandshakeError{Status: response.StatusCode, Header: response.Header}, a.quote(answer))
	case reply != nil && (err != nil || json.Unmarshal(answer, reply) != nil):
		return errors.New("its answer is not the JSON that its API describes")
	}
	return nil
}

func (a *Account) secrets() *secret.Set {
	set := &secret.Set{}
	for _, each := range []string{a.Key, a.AWS.AccessKeyID, a.AWS.SecretAccessKey, a.AWS.SessionToken} {
		set.Keep(each)
	}
	return set
}

// quote gives the start of a provider's explanation, without keys and addresses.
func (a *Account) quote(answer []byte) string {
	text := string(answer)
	var parts map[string]any
	_ = json.Unmarshal(answer, &parts) // Otherwise it is quoted whole.
	for _, name := range []string{"error", "detail", "Message", "message"} {
		if part, ok := parts[name].(string); ok {
			text = part
		}
	}
	text = regexp.MustCompile(`(?i)\b(?:http|ws)s?:[^\s"']+|Signature=\w+`).ReplaceAllString(a.secrets().Hide(text), "…")
	if text = strings.Join(strings.Fields(text), " "); text == "" {
		return ""
	}
	return fmt.Sprintf(": %.200q", text)
}

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*cdp.HandshakeError](err); ok {
		return refusal.Status
	}
	return 0
}

// isBusy reports whether a provider refused without creating anything, so that a retry cannot rent two browsers.
func isBusy(err error) bool {
	return statusOf(err) == http.StatusTooManyRequests || statusOf(err) == http.StatusServiceUnavailable
}

// withRetries repeats try while it fails temporarily, and waits as long as the provider asks.
func withRetries(ctx context.Context, mayPass func(error) bool, try func() error) error {
	return retry.Policy{Retries: retries, MayPass: func(err error) (bool, http.Header) {
		if refusal, ok := errors.AsType[*cdp.HandshakeError](err); ok {
			return mayPass(err), refusal.Header
		}
		return mayPass(err), nil
	}}.Do(ctx, try)
}

func (a *Account) explain(code fault.Code, what string, err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	hint := "check the network, and the provider's status page"
	switch statusOf(err) {
	case http.StatusUnauthorized, http.StatusForbidden:
		hint = "check the account's keys and what they may do"
		if variables := a.provider().keyVariables; variables != nil {
			hint = "check " + variables[0] + ", and what its plan allows"
		}
	case http.StatusTooManyRequests, http.StatusPaymentRequired:
		hint = "the plan's limit is reached: close other sessions, use fewer --workers, or try later"
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		hint = "check --provider-timeout against the plan's limits"
	}
	return fault.New(code, "%s %s: %s", a.Provider, what, a.secrets().Hide(err.Error())).WithHint("%s", hint)
}
