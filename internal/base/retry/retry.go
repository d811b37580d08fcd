// Package retry repeats a request after a temporary failure.
package retry

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// longestWait is the most that a server may ask a client to wait.
const longestWait = time.Minute

// Policy says which failures are retried, and how often.
type Policy struct {
	Retries uint
	// MayPass reports whether a failure is temporary, and returns the headers of its response, if there was one.
	MayPass func(err error) (bool, http.Header)
	// Waiting, if set, is told of each pause.
	Waiting func(err error, wait time.Duration)
}

// Do calls try until it succeeds. It waits as long as the server asks, or else twice as long each time.
// The error is that of the last try, with the wait that the server asked for if that was too long.
func (p Policy) Do(ctx context.Context, try func() error) (last error) {
	doubling := &backoff.ExponentialBackOff{
		InitialInterval: 500 * time.Millisecond, Multiplier: 2, RandomizationFactor: 0.2, MaxInterval: longestWait,
	}
	_, _ = backoff.Retry(ctx, func() (any, error) {
		if last = try(); last == nil {
			return nil, nil
		}
		mayPass, header := p.MayPass(last)
		wait, isAsked := askedWait(header)
		deadline, isLimited := ctx.Deadline()
		switch {
		case !mayPass:
		case !isAsked:
			return nil, last
		case wait <= longestWait && (!isLimited || wait < time.Until(deadline)):
			return nil, &backoff.RetryAfterError{Duration: wait}
		default:
			last = fmt.Errorf("%w, and asks for a wait of %s", last, wait.Round(time.Second))
		}
		return nil, backoff.Permanent(last)
	}, backoff.WithBackOff(doubling), backoff.WithMaxTries(p.Retries+1), backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(_ error, wait time.Duration) {
			if p.Waiting != nil {
				p.Waiting(last, wait)
			}
		}))
	return last
}

// askedWait is the wait that an answer's headers ask for, if they do.
func askedWait(header http.Header) (time.Duration, bool) {
	const absurd = 1e9
	if count, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && count >= 0 {
		return time.Duration(min(count, absurd) * float64(time.Millisecond)), true
	}
	if count, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && count >= 0 {
		return time.Duration(min(count, absurd) * float64(time.Second)), true
	}
	when, err := http.ParseTime(header.Get("Retry-After"))
	return max(time.Until(when), 0), err == nil
}
