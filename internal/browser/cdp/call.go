package cdp

import (
	"context"
	"fmt"
	"sync/atomic"

	protocol "github.com/chromedp/cdproto/cdp"
)

// Session addresses one target. The empty ID is the browser itself.
type Session struct {
	Conn *Conn
	ID   string
}

type call struct {
	// limit is the size past which the answer is of no use, or 0.
	limit   atomic.Int64
	conn    *Conn
	id      int64
	session string
	method  string
	done    chan struct{}
	result  []byte
	err     error
}

func (c *call) finish(result []byte, err error) {
	c.result, c.err = result, err
	close(c.done)
}

// Wait waits for the answer and ignores its content.
func (c *call) Wait(ctx context.Context) error {
	if limit, ok := ctx.Value(limitKey{}).(int); ok {
		c.limit.Store(int64(limit))
	}
	select {
	case <-c.done:
		return c.err
	case <-ctx.Done():
		if c.conn.take(c.id) == nil {
			<-c.done
			return c.err
		}
		c.finish(nil, context.Cause(ctx))
		return c.err
	}
}

// Pending is a call that was sent.
type Pending[R any] struct{ *call }

// Waiter is any pending call.
type Waiter interface {
	Wait(ctx context.Context) error
}

// Send queues a call without waiting. Calls reach the browser in the order of sending.
func Send[P, R any](session Session, command protocol.Command[P, R], params P) Pending[R] {
	return Pending[R]{session.Conn.send(session.ID, command.Method, params)}
}

// Result waits for the answer and decodes it.
func (p Pending[R]) Result(ctx context.Context) (R, error) {
	var result R
	if err := p.Wait(ctx); err != nil {
		return result, err
	}
	if err := Decode(p.result, &result); err != nil {
		return result, fmt.Errorf("cannot read the answer to %s: %w", p.method, err)
	}
	return result, nil
}

// Call sends a call and waits for its answer.
func Call[P, R any](ctx context.Context, session Session, command protocol.Command[P, R], params P) (R, error) {
	return Send(session, command, params).Result(ctx)
}

// WaitAll waits for every call and returns the first failure.
func WaitAll(ctx context.Context, calls ...Waiter) error {
	var first error
	for _, pending := range calls {
		if err := pending.Wait(ctx); first == nil {
			first = err
		}
	}
	return first
}

type limitKey struct{}

// WithLimit lets answers of more than some bytes be skipped as they are read, with an OversizeError.
func WithLimit(ctx context.Context, bytes int) context.Context {
	return context.WithValue(ctx, limitKey{}, min(bytes, MaxMessage))
}
