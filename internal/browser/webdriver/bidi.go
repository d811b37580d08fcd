package webdriver

import (
	"context"
	"encoding/json"
	"net"
	"net/url"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

const mostLoading = 1000

// bidiMessage is an answer or a network event of WebDriver BiDi.
type bidiMessage struct {
	ID                    int
	Type, Method, Message string
	Params                struct {
		Context string
		Request struct{ Request, URL, Method, Destination string }
	}
}

// listen uses the BiDi socket of a local Firefox for two things that classic WebDriver lacks: running the page script
// before a page's own, and seeing the scripts that are on their way.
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
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	events := []string{"network.beforeRequestSent", "network.responseCompleted", "network.fetchError"}
	for _, command := range []object{
		{"id": 1, "method": "script.addPreloadScript", "params": object{"functionDeclaration": "() => {" + b.installer() + "}"}},
		{"id": 2, "method": "session.subscribe", "params": object{"events": events}},
	} {
		encoded, _ := json.Marshal(command) // It holds only plain values.
		var answer bidiMessage
		for err = socket.Write(encoded); err == nil && answer.ID != command["id"]; {
			answer, err = readBiDi(socket)
		}
		if err != nil {
			return err
		} else if answer.Type == "error" {
			return fault.New(fault.Launch, "Firefox refused %s: %.200q", command["method"], answer.Message).
				WithHint("update Firefox")
		}
	}
	go func() {
		for event, err := readBiDi(socket); err == nil; event, err = readBiDi(socket) {
			b.noteScript(event)
		}
	}()
	return nil
}

func readBiDi(socket *cdp.Socket) (message bidiMessage, err error) {
	encoded, err := socket.Read()
	_ = json.Unmarshal(encoded, &message) // A message of another shape is of no interest.
	return message, err
}

// noteScript keeps the scripts that a top document is loading. Firefox names such a document by its window's handle.
func (b *Browser) noteScript(event bidiMessage) {
	request := event.Params.Request
	for _, t := range b.openTabs() {
		if t.handle != event.Params.Context || request.Destination != "script" {
			continue
		}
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
