package webdriver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/reins/reins/internal/browser/engine"
)

// errInterrupted is the error for a script that returned nothing, which is how a driver shows
// that a dialog opened meanwhile.
var errInterrupted = errors.New("the script was interrupted")

// label is the data that link.js puts before a dialog's message, since a driver reports only the message.
type label struct {
	Type    string `json:"type"`
	Default string `json:"default"`
	Note    string `json:"note"`
}

// readLabel decodes the invisible characters at the start of a message, each of which holds half a byte.
func readLabel(text string) (read label, message string) {
	const first, end = '\ufe00', "\u2063"
	// A dialog that opened before the page script came has none.
	read.Type = "unknown"
	hidden, message, found := strings.Cut(text, end)
	halves := []rune(hidden)
	encoded := make([]byte, len(halves)/2)
	for i := range encoded {
		encoded[i] = byte(halves[2*i]-first)<<4 | byte(halves[2*i+1]-first)
	}
	var decoded label
	if !found || json.Unmarshal(encoded, &decoded) != nil ||
		decoded.Type != "alert" && decoded.Type != "confirm" && decoded.Type != "prompt" {
		return read, text
	}
	return decoded, message
}

// handleDialog accepts an alert, and puts any other dialog into the tab's state.
func (u turn) handleDialog(t *tab) (open bool, err error) {
	var text string
	if err := u.enterWindow(t); err != nil {
		return false, err
	}
	if err := u.get("alert/text", &text); isRefusal(err, "no such alert") {
		t.update(func() { t.dialog = nil })
		return false, nil
	} else if err != nil {
		return false, err
	}
	read, message := readLabel(text)
	if read.Type == "unknown" && u.flush() == nil {
		t.mu.Lock()
		read.Type = cmp.Or(t.lastPrompt, read.Type)
		t.mu.Unlock()
	}
	if read.Note != "" {
		u.setup.Listen(engine.Note{Tab: t, Text: read.Note})
	}
	if read.Type == "alert" {
		u.setup.Listen(engine.Alerted{Tab: t, Message: message})
		return true, u.post("alert/accept", nil)
	}
	t.update(func() { t.dialog = &engine.Dialog{Type: read.Type, Message: message, Default: read.Default} })
	return true, nil
}

func (t *tab) AnswerDialog(ctx context.Context, accept bool, text string) error {
	err := t.browser.inTurn(ctx, func(u turn) error {
		err := u.enterWindow(t)
		if state, _ := t.State(); err == nil && accept && state.Dialog != nil && state.Dialog.Type == "prompt" {
			err = u.post("alert/text", object{"text": text})
		}
		if err == nil {
			route := "alert/dismiss"
			if accept {
				route = "alert/accept"
			}
			err = u.post(route, nil)
		}
		if err == nil {
			t.update(func() { t.dialog = nil })
		}
		return err
	})
	if err == nil {
		_ = t.catchUp(ctx) // What the answer led to is in the state.
	}
	return err
}
