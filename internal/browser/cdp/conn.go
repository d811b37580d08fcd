// Package cdp is a small client for the Chrome DevTools Protocol that knows no transport.
package cdp

import (
	"errors"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto/cdp/jsonv2"
)

// Transport carries whole messages. Read and Write are each called from one goroutine.
type Transport interface {
	Read() ([]byte, error)
	Write(message []byte) error
	Close() error
}

// ErrClosed fails every call once the browser is gone.
var ErrClosed = errors.New("the connection to the browser is closed")

// ErrDetached fails the calls of a target that went away.
var ErrDetached = errors.New("the target is gone")

var errBacklog = errors.New("the browser has stopped reading commands")

// maxBacklog bounds the calls that have no answer yet.
const maxBacklog = 8192

// Error is the browser's refusal of one call.
type Error struct {
	Method  string `json:"-"`
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return fmt.Sprintf("the browser refused %s: %s", e.Method, e.Message) }

// Event is a message that answers no call.
type Event struct {
	Session string
	Method  string
	Params  jsonv2.Value
}

// Pages may hold lone surrogates, which strict JSON refuses.
var lenient = jsonv2.AllowInvalidUTF8(true)

// Decode reads a protocol value, ignoring the fields that a newer Chrome adds.
func Decode(raw []byte, into any) error { return jsonv2.Unmarshal(raw, into, lenient) }

// Conn is one connection to a browser.
type Conn struct {
	// Permit, if set before the first call, may keep a call from being sent.
	Permit func(method string) error

	transport Transport
	outbox    chan []byte
	done      chan struct{}
	closing   sync.Once

	mu      sync.Mutex
	lastID  int64
	pending map[int64]*call
}

// New prepares a connection. Nothing is read before Listen.
func New(transport Transport) *Conn {
	return &Conn{
		transport: transport,
		outbox:    make(chan []byte, maxBacklog),
		done:      make(chan struct{}),
		pending:   map[int64]*call{},
	}
}

// Listen starts the connection. Events and answers are delivered by one goroutine in the
// browser's order, so an answer never overtakes an event. For that reason handle may
// send calls but must not wait for them.
func (c *Conn) Listen(handle func(Event)) {
	if pipe, ok := c.transport.(*Pipe); ok {
		pipe.limitOf = c.limitOf
	}
	go c.write()
	go c.read(handle)
}

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Close ends the connection and fails every pending call.
func (c *Conn) Close() {
	c.closing.Do(func() {
		close(c.done)
		_ = c.transport.Close()
		c.fail(func(*call) bool { return true }, ErrClosed)
	})
}

// Detach fails the pending calls of a session, which Chrome may never answer.
func (c *Conn) Detach(session string) {
	c.fail(func(pending *call) bool { return pending.session == session }, ErrDetached)
}

func (c *Conn) fail(matches func(*call) bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, pending := range c.pending {
		if matches(pending) {
			delete(c.pending, id)
			pending.finish(nil, err)
		}
	}
}

type request struct {
	ID      int64  `json:"id"`
	Session string `json:"sessionId,omitempty"`
	Method  string `json:"method"`
	Params  any    `json:"params"`
}

func (c *Conn) send(session, method string, params any) *call {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	sent := &call{conn: c, id: c.lastID, session: session, method: method, done: make(chan struct{})}
	message, err := jsonv2.Marshal(request{sent.id, session, method, params}, lenient)
	select {
	case <-c.done:
		err = ErrClosed
	default:
	}
	if len(c.pending) >= maxBacklog || len(c.outbox) == cap(c.outbox) {
		err = errBacklog
	}
	if err == nil && c.Permit != nil {
		err = c.Permit(method)
	}
	if err != nil {
		sent.finish(nil, err)
		return sent
	}
	c.pending[sent.id] = sent
	c.outbox <- message
	return sent
}

func (c *Conn) take(id int64) *call {
	c.mu.Lock()
	defer c.mu.Unlock()
	pending := c.pending[id]
	delete(c.pending, id)
	return pending
}

func (c *Conn) write() {
	for {
		select {
		case message := <-c.outbox:
			if c.transport.Write(message) != nil {
				c.Close()
			}
		case <-c.done:
			return
		}
	}
}

func (c *Conn) read(handle func(Event)) {
	defer c.Close()
	for {
		raw, err := c.transport.Read()
		if oversize, ok := errors.AsType[*OversizeError](err); ok {
			if pending := c.take(idOf(oversize.Head)); pending != nil {
				pending.finish(nil, oversize)
			}
			continue
		}
		if err != nil {
			return
		}
		c.deliver(raw, handle)
	}
}

// idOf reads which call a message answers from its start. An event gives 0.
func idOf(head []byte) (id int64) {
	_, _ = fmt.Sscanf(string(head[:min(len(head), headSize)]), `{"id":%d`, &id)
	return id
}

func (c *Conn) limitOf(head []byte) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if pending := c.pending[idOf(head)]; pending != nil {
		return int(pending.limit.Load())
	}
	return 0
}

func (c *Conn) deliver(raw []byte, handle func(Event)) {
	var message struct {
		ID      int64        `json:"id"`
		Session string       `json:"sessionId"`
		Method  string       `json:"method"`
		Params  jsonv2.Value `json:"params"`
		Result  jsonv2.Value `json:"result"`
		Error   *Error       `json:"error"`
	}
	err := Decode(raw, &message)
	if err == nil && message.Method != "" {
		handle(Event{message.Session, message.Method, message.Params})
		return
	}
	pending := c.take(message.ID)
	if pending == nil {
		return
	}
	if message.Error != nil {
		message.Error.Method = pending.method
		err = message.Error
	}
	pending.finish(message.Result, err)
}
