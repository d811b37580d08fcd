package live

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"strconv"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/reins/reins/internal/browser/engine"
)

const (
	largestFrame = 64 << 20
	// longestSilence is three of the extension's pings.
	longestSilence = time.Minute
	turnedAway     = 4000
)

// notice is what either side says on channel 0. The other channels carry a session's protocol calls.
type notice struct {
	Type      string   `json:"type"`
	Channel   int      `json:"channel,omitempty"`
	Addresses []string `json:"addresses,omitempty"`
	ID        string   `json:"id,omitempty"`
	By        string   `json:"by,omitempty"`
	Text      string   `json:"text,omitempty"`
	State     string   `json:"state,omitempty"`
	Problem   string   `json:"problem,omitempty"`
	Done      bool     `json:"done,omitempty"`
}

// peer is one browser's extension.
type peer struct {
	conn    *websocket.Conn
	writing sync.Mutex

	// Guarded by Hub.mu.
	shared   []string
	reported bool

	mu      sync.Mutex
	channel *channel
	gone    bool
}

func newPeer(conn *websocket.Conn) *peer {
	conn.SetReadLimit(largestFrame)
	return &peer{conn: conn}
}

func (p *peer) refuseExtension(reason string) {
	_ = p.conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(turnedAway, reason),
		time.Now().Add(time.Second))
	_ = p.conn.Close()
}

func (p *peer) write(number int, message []byte) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	_ = p.conn.SetWriteDeadline(time.Now().Add(longestSilence))
	return p.conn.WriteMessage(websocket.TextMessage, append([]byte(strconv.Itoa(number)+" "), message...))
}

// tell sends a notice. It returns no error, since listen reports a lost connection.
func (p *peer) tell(said notice) {
	encoded, _ := json.Marshal(said) // It holds only plain values.
	_ = p.write(0, encoded)
}

// listen returns when the connection has ended.
func (p *peer) listen(shares func(addresses []string)) {
	defer p.hangUp()
	for {
		_ = p.conn.SetReadDeadline(time.Now().Add(longestSilence))
		_, frame, err := p.conn.ReadMessage()
		if err != nil {
			return
		}
		head, message, _ := bytes.Cut(frame, []byte(" "))
		number, err := strconv.Atoi(string(head))
		var said notice
		if err != nil || number == 0 && json.Unmarshal(message, &said) != nil {
			return
		}
		p.mu.Lock()
		open := p.channel
		p.mu.Unlock()
		switch {
		case said.Type == "tabs":
			shares(said.Addresses)
		case open == nil:
		case number == open.number:
			open.deliver(message)
		case said.Type == "end" && said.Channel == open.number:
			shares(nil)
			open.end()
		case said.Type == "answer":
			select {
			case open.answers <- said:
			default:
			}
		}
	}
}

func (p *peer) hangUp() {
	_ = p.conn.Close()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.gone = true; p.channel != nil {
		p.channel.end()
	}
}

// begin opens a channel that replaces the last one. Channels are numbered, so that late answers do not
// reach a later session.
func (p *peer) begin() *channel {
	next := &channel{peer: p, number: 1, messages: make(chan []byte), answers: make(chan notice, 4)}
	next.open, next.end = context.WithCancel(context.Background())
	p.mu.Lock()
	if p.channel != nil {
		next.number = p.channel.number + 1
		p.channel.end()
	}
	if p.channel = next; p.gone {
		next.end()
	}
	p.mu.Unlock()
	p.tell(notice{Type: "begin", Channel: next.number})
	return next
}

// channel is the cdp.Transport of one session.
type channel struct {
	peer     *peer
	number   int
	messages chan []byte
	answers  chan notice
	open     context.Context
	end      context.CancelFunc
}

func (c *channel) deliver(message []byte) {
	select {
	case c.messages <- message:
	case <-c.open.Done():
	}
}

func (c *channel) Read() ([]byte, error) {
	select {
	case message := <-c.messages:
		return message, nil
	case <-c.open.Done():
		return nil, io.EOF
	}
}

func (c *channel) Write(message []byte) error { return c.peer.write(c.number, message) }

// Close has the extension undo all that the session has set in the person's tabs.
func (c *channel) Close() error {
	c.end()
	c.peer.tell(notice{Type: "end", Channel: c.number})
	return nil
}

// ask puts a request in the panel until the person answers it.
func (c *channel) ask(ctx context.Context, id, message string) (done bool, err error) {
	c.peer.tell(notice{Type: "ask", ID: id, Text: message})
	defer c.peer.tell(notice{Type: "withdraw", ID: id})
	for {
		select {
		case answer := <-c.answers:
			if answer.ID == id {
				return answer.Done, nil
			}
		case <-c.open.Done():
			return false, engine.ErrBrowserGone
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
}
