package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/reins/reins/internal/base/fault"
)

const (
	longestQueue = 256
	// shortestWait outlasts an ordinary command, whatever the waiting one's own timeout.
	shortestWait = 5 * time.Second
)

// queue gives commands their turns in the order of arrival.
type queue struct {
	mu sync.Mutex
	// The first of the tickets has the turn.
	tickets []*ticket
	moved   chan struct{}
}

type ticket struct{ name string }

// take waits for the turn. It gives up when one command ahead has outlasted the timeout, so a long queue that
// keeps moving fails nobody.
func (q *queue) take(ctx context.Context, name string, timeout time.Duration) (release func(), err error) {
	own := &ticket{name}
	q.mu.Lock()
	if len(q.tickets) >= longestQueue {
		q.mu.Unlock()
		return nil, fault.New(fault.Timeout, "%d commands are waiting in this session already", longestQueue).
			WithHint("use another --session for work in parallel")
	}
	q.tickets = append(q.tickets, own)
	q.mu.Unlock()
	release = func() { q.leave(own) }
	for {
		head, moved := q.head()
		if head == own {
			return release, nil
		}
		select {
		case <-moved:
		case <-ctx.Done():
			release()
			return nil, ctx.Err()
		case <-time.After(max(timeout, shortestWait)):
			release()
			return nil, fault.New(fault.Timeout, "the session is still busy with `%s`, so `%s` did not run", head.name, name).
				WithHint("wait for it, raise --timeout, or use another --session")
		}
	}
}

func (q *queue) head() (*ticket, <-chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.tickets) == 0 {
		return nil, nil
	}
	if q.moved == nil {
		q.moved = make(chan struct{})
	}
	return q.tickets[0], q.moved
}

func (q *queue) leave(own *ticket) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.tickets[0] == own && q.moved != nil {
		close(q.moved)
		q.moved = nil
	}
	q.tickets = slices.DeleteFunc(q.tickets, func(each *ticket) bool { return each == own })
}

// running names the command that has the turn, if any.
func (q *queue) running() string {
	if head, _ := q.head(); head != nil {
		return head.name
	}
	return ""
}
