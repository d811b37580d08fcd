package cdp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

// pingEvery keeps gateways from dropping a connection on which no command comes.
const pingEvery = 20 * time.Second

// Socket carries messages over a WebSocket.
type Socket struct {
	conn    *websocket.Conn
	limit   int64
	closed  chan struct{}
	closing sync.Once
}

// HandshakeError is an HTTP answer in the place of a WebSocket.
type HandshakeError struct {
	Status int
	Header http.Header
}

func (e *HandshakeError) Error() string {
	return fmt.Sprintf("it answered %d %s", e.Status, http.StatusText(e.Status))
}

// Dial waits for the handshake as long as ctx allows, since Chrome may hold it while it asks a person.
func Dial(ctx context.Context, address string, header http.Header) (*Socket, error) {
	stop := func() bool { return true }
	dialer := websocket.Dialer{
		Proxy: http.ProxyFromEnvironment, ReadBufferSize: 64 << 10,
		// A larger message is sent in fragments, which not every server joins.
		WriteBufferSize: 1 << 20,
		// The library heeds a deadline during the handshake, but not a cancellation.
		NetDialContext: func(dialing context.Context, network, host string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(dialing, network, host)
			if err == nil {
				stop = context.AfterFunc(ctx, func() { _ = conn.Close() })
			}
			return conn, err
		},
	}
	conn, response, err := dialer.DialContext(ctx, address, header)
	switch inTime := stop(); {
	case !inTime:
		return nil, ctx.Err()
	case errors.Is(err, websocket.ErrBadHandshake) && response != nil:
		return nil, &HandshakeError{response.StatusCode, response.Header}
	case err != nil:
		return nil, err
	}
	return NewSocket(conn), nil
}

// NewSocket takes over either end of a WebSocket.
func NewSocket(conn *websocket.Conn) *Socket {
	s := &Socket{conn: conn, limit: MaxMessage, closed: make(chan struct{})}
	go s.keepAlive()
	return s
}

func (s *Socket) keepAlive() {
	for {
		select {
		case <-s.closed:
			return
		case <-time.After(pingEvery):
			_ = s.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(pingEvery)) // Read reports a dead connection.
		}
	}
}

// Read returns the next message, which the caller may keep.
func (s *Socket) Read() ([]byte, error) {
	_, reader, err := s.conn.NextReader()
	if err != nil {
		return nil, err
	}
	message, err := io.ReadAll(io.LimitReader(reader, s.limit+1))
	if err == nil && int64(len(message)) > s.limit {
		return nil, &OversizeError{Head: bytes.Clone(message[:min(headSize, len(message))])}
	}
	return message, err
}

// Write sends one message.
func (s *Socket) Write(message []byte) error {
	return s.conn.WriteMessage(websocket.TextMessage, message)
}

// Close hangs up, and leaves the browser running.
func (s *Socket) Close() error {
	s.closing.Do(func() {
		close(s.closed)
		goodbye := websocket.FormatCloseMessage(websocket.CloseNormalClosure, "")
		_ = s.conn.WriteControl(websocket.CloseMessage, goodbye, time.Now().Add(time.Second))
	})
	return s.conn.Close()
}
