package webdriver

import (
	"cmp"
	"context"
	"encoding/json"
	"net"
	"net/url"
	"path/filepath"
	"sync"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// bidi is a socket of WebDriver BiDi. The turn guards last.
type bidi struct {
	socket  *cdp.Socket
	answers chan bidiMessage
	last    int
	// refused has the downloads that the policy forbids.
	refused sync.Map
}

// bidiMessage is an answer or an event of WebDriver BiDi.
type bidiMessage struct {
	ID                    int
	Type, Method, Message string
	Result                bidiResult
	Params                bidiEvent
}

type bidiResult struct {
	Context string
	Data    []byte
}

// listen uses the BiDi socket of a local Firefox for what classic WebDriver lacks, such as running the page script
// before a page's own, and events.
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
				b.noteEvent(message.Method, message.Params)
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
		_, preloadErr := u.command("script.addPreloadScript", object{"functionDeclaration": "() => {" + b.installer() + "}"})
		_, err := u.command("session.subscribe", object{"events": []string{
			"network.beforeRequestSent", "network.responseCompleted", "network.fetchError",
			"browsingContext.userPromptOpened",
		}})
		// The driver deletes its profile at the end. An older Firefox refuses these, and then cannot download.
		_, unheard := u.command("session.subscribe",
			object{"events": []string{"browsingContext.downloadWillBegin", "browsingContext.downloadEnd"}})
		_, refused := u.command("browser.setDownloadBehavior", object{"downloadBehavior": object{
			"type": "allowed", "destinationFolder": filepath.Join(b.session.Granted.Profile, "downloads"),
		}})
		b.savesDownloads = cmp.Or(unheard, refused) == nil
		return cmp.Or(preloadErr, err)
	})
}

// command sends a BiDi command, and waits for its answer.
func (u turn) command(method string, params object) (none bidiResult, err error) {
	u.bidi.last++
	encoded, _ := json.Marshal(object{"id": u.bidi.last, "method": method, "params": params}) // All are plain values.
	if err := u.bidi.socket.Write(encoded); err != nil {
		return none, engine.ErrBrowserGone
	}
	for {
		select {
		case answer, open := <-u.bidi.answers:
			switch {
			case !open:
				return none, engine.ErrBrowserGone
			case answer.ID != u.bidi.last:
			case answer.Type == "error":
				return none, fault.New(fault.Unsupported, "Firefox refused %s: %.200q", method, answer.Message)
			default:
				return answer.Result, nil
			}
		case <-u.ctx.Done():
			return none, context.Cause(u.ctx)
		}
	}
}

// flush returns once the events that Firefox has sent so far have been read. They come on another connection than the
// answers of classic WebDriver, which could overtake them.
func (u turn) flush() (err error) {
	if u.bidi != nil {
		_, err = u.command("session.status", object{})
	}
	return err
}

// setViewport can go below the narrowest window.
func (u turn) setViewport(handle string, size engine.Device) error {
	_, err := u.command("browsingContext.setViewport",
		object{"context": handle, "viewport": object{"width": size.Width, "height": size.Height}})
	return err
}

func readBiDi(socket *cdp.Socket) (message bidiMessage, err error) {
	encoded, err := socket.Read()
	_ = json.Unmarshal(encoded, &message) // A message of another shape is of no interest.
	return message, err
}
