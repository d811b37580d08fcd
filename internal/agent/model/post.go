package model

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/reins/reins/internal/base/retry"
)

const (
	retries      = 2
	replyTimeout = 10 * time.Minute
	largestReply = 8 << 20
)

// post retries as the vendors' own clients do.
func (c *Client) post(ctx context.Context, endpoint string, body []byte) (reply []byte, refused *rejection) {
	err := retry.Policy{
		Retries: retries,
		MayPass: func(error) (bool, http.Header) { return refused.mayPass(), refused.header },
		Waiting: func(_ error, wait time.Duration) {
			if c.Waiting != nil {
				c.Waiting(fmt.Sprintf("%s; trying again in %s", c.explain(refused).Message, wait.Round(time.Millisecond)))
			}
		},
	}.Do(ctx, func() error {
		if reply, refused = c.postOnce(ctx, endpoint, body); refused != nil {
			return errors.New(refused.message)
		}
		return nil
	})
	if err != nil {
		refused.message = err.Error()
	}
	return reply, refused
}

func (c *Client) postOnce(ctx context.Context, endpoint string, body []byte) ([]byte, *rejection) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, bytes.NewReader(body))
	if err != nil {
		return nil, networkRejection(err)
	}
	request.Header = c.header.Clone()
	// A redirect would take the key to a host that nobody named.
	client := http.Client{
		Timeout: replyTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, networkRejection(err)
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, largestReply+1))
	switch {
	case err != nil:
		return nil, networkRejection(err)
	case len(reply) > largestReply:
		return nil, &rejection{
			status: response.StatusCode, message: fmt.Sprintf("the reply is larger than the limit of %d bytes", largestReply),
		}
	case response.StatusCode == http.StatusOK:
		return reply, nil
	}
	refused := rejectionOf(response.StatusCode, reply)
	refused.header = response.Header
	return nil, refused
}

// networkRejection describes a network error without the URL, whose query may hold a key.
func networkRejection(err error) *rejection {
	if onURL, ok := errors.AsType[*url.Error](err); ok {
		err = onURL.Err
	}
	return &rejection{message: err.Error()}
}

func (r *rejection) mayPass() bool {
	if said := r.header.Get("X-Should-Retry"); said == "true" || said == "false" {
		return said == "true"
	}
	switch r.status {
	case 0, http.StatusRequestTimeout, http.StatusConflict:
		return true
	case http.StatusTooManyRequests:
		return !r.mentions("insufficient_quota")
	}
	return r.status >= http.StatusInternalServerError
}
