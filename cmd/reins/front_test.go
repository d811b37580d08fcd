package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"sync"

	"github.com/gorilla/websocket"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/dev/testkit"
)

// call is a message on its way to the browser.
type call struct {
	ID      int64          `json:"id"`
	Session string         `json:"sessionId,omitempty"`
	Method  string         `json:"method"`
	Params  map[string]any `json:"params"`
}

// front is a proxy between a CDP client and a real Chromium.
type front struct {
	// onCall may change a call, or answer it in the browser's place with "result" or "error" and its value.
	onCall func(c *call) (answer string)
	// onMessage may change what the browser says, and make calls of its own.
	onMessage func(message []byte, browser func(call)) []byte
}

func (f front) serve(w http.ResponseWriter, r *http.Request, browser *testkit.Debuggable) {
	upstream, err := browser.Dial()
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer upstream.Close()
	conn, err := (&websocket.Upgrader{}).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	client := cdp.NewSocket(conn)
	var toClient, toBrowser sync.Mutex
	write := func(mu *sync.Mutex, to *cdp.Socket, message []byte) {
		mu.Lock()
		defer mu.Unlock()
		_ = to.Write(message)
	}
	send := func(c call) {
		encoded, _ := json.Marshal(c)
		write(&toBrowser, upstream, encoded)
	}
	go func() {
		defer client.Close()
		for message, err := upstream.Read(); err == nil; message, err = upstream.Read() {
			if f.onMessage != nil {
				message = f.onMessage(message, send)
			}
			write(&toClient, client, message)
		}
	}()
	for message, err := client.Read(); err == nil; message, err = client.Read() {
		var c call
		_ = json.Unmarshal(message, &c)
		if answer := f.onCall(&c); answer != "" {
			write(&toClient, client, fmt.Appendf(nil, `{"id":%d,"sessionId":%q,%s}`, c.ID, c.Session, answer))
		} else {
			send(c)
		}
	}
}

// onAnotherDisk has a browser find none of the client's files, and keep its downloads to itself.
func onAnotherDisk(c *call, disk string) {
	if paths, ok := c.Params["files"].([]any); ok {
		for i, path := range paths {
			paths[i] = filepath.Join(disk, fmt.Sprint(path))
		}
	}
	if c.Method == "Browser.setDownloadBehavior" {
		c.Params["behavior"], c.Params["downloadPath"] = "allowAndName", disk
	}
}
