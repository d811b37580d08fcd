package webdriver

import (
	"cmp"
	"context"
	"encoding/json"
	"net"
	"net/url"
	"slices"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

const mostLoading = 1000

// bidi is a socket of WebDriver BiDi. The turn guards last.
type bidi struct {
	socket  *cdp.Socket
	answers chan bidiMessage
	last    int
}

// bidiMessage is an answer or a network event of WebDriver BiDi.
type bidiMessage struct {
	ID                    int
	Type, Method, Message string
	Params                struct {
		Context string
		Request struct{ Request, URL, Method, Destination string }
	}
}

// listen uses the BiDi socket of a local Firefox for what classic WebDriver lacks: running the page script before a
// page's own, seeing the scripts that are on their way, and narrow viewports.
func (b *Browser) listen(ctx context.Context) error {
	address, _ := b.session.Granted.BiDi.(string)
	parsed, err := url.Parse(address)
	if err != nil || !b.isFirefox() || !b.options.Local || !net.ParseIP(parsed.Hostname()).IsLoopback() {
		return nil //nolint:nilerr // Classic WebDriver does without.
	}
	socket, err := cdp.Dial(ctx, address, nil)
	if err != nil {
		return err
	}
	context.AfterFunc(b.life, func() { _ = socket.Close() })
	b.bidi = &bidi{socket: socket, answers: make(chan bidiMessage, 1)}
	go func() {
		defer close(b.bidi.answers)
		for message, err := readBiDi(socket); err == nil; message, err = readBiDi(socket) {
			if message.ID == 0 {
				b.noteScript(message)
				continue
			}
			// An answer that nobody waited for gives way.
			select {
			case <-b.bidi.answers:
			default:
			}
			b.bidi.answers <- message
		}
	}()
	return b.inTurn(ctx, func(u turn) error {
		events := []string{"network.beforeRequestSent", "network.responseCompleted", "network.fetchError"}
		return cmp.Or(u.command("script.addPreloadScript", object{"functionDeclaration": "() => {" + b.installer() + "}"}),
			u.command("session.subscribe", object{"events": events}))
	})
}

// command sends a BiDi command, and waits for its answer.
func (u turn) command(method string, params object) error {
	u.bidi.last++
	encoded, _ := json.Marshal(object{"id": u.bidi.last, "method": method, "params": params}) // All are plain values.
	if err := u.bidi.socket.Write(encoded); err != nil {
		return engine.ErrBrowserGone
	}
	for {
		select {
		case answer, open := <-u.bidi.answers:
			switch {
			case !open:
				return engine.ErrBrowserGone
			case answer.ID != u.bidi.last:
			case answer.Type == "error":
				return fault.New(fault.Unsupported, "Firefox refused %s: %.200q", method, answer.Message)
			default:
				return nil
			}
		case <-u.ctx.Done():
			return context.Cause(u.ctx)
		}
	}
}

// setViewport can go below the narrowest window.
func (u turn) setViewport(size engine.Device) error {
	var handle string
	if err := u.get("window", &handle); err != nil {
		return err
	}
	return u.command("browsingContext.setViewport",
		object{"context": handle, "viewport": object{"width": size.Width, "height": size.Height}})
}

func readBiDi(socket *cdp.Socket) (message bidiMessage, err error) {
	encoded, err := socket.Read()
	_ = json.Unmarshal(encoded, &message) // A message of another shape is of no interest.
	return message, err
}

// noteScript keeps the scripts that are loading. Firefox names a top document by its window's handle, and does not
// tell which tab a frame is in, so a frame's script counts for every tab.
func (b *Browser) noteScript(event bidiMessage) {
	request := event.Params.Request
	if request.Destination != "script" {
		return
	}
	tabs := b.openTabs()
	if at := slices.IndexFunc(tabs, func(t *tab) bool { return t.handle == event.Params.Context }); at >= 0 {
		tabs = tabs[at : at+1]
	}
	for _, t := range tabs {
		t.update(func() {
			if event.Method != "network.beforeRequestSent" {
				delete(t.loading, request.Request)
				t.scriptsLoaded++
			} else if len(t.loading) < mostLoading {
				t.loading[request.Request] = engine.Request{
					Method: request.Method, URL: request.URL, Type: "script", Started: time.Now(),
				}
			}
		})
	}
}

// flush returns once the events that Firefox has sent so far have been read. They come on another connection than the
// answers of classic WebDriver, which could overtake them.
func (u turn) flush() error {
	if u.bidi == nil {
		return nil
	}
	return u.command("session.status", object{})
}
