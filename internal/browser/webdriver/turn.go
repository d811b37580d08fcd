package webdriver

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// longestCommand bounds a command whose caller has stopped waiting.
const longestCommand = 5 * time.Minute

// turn is exclusive use of the driver for a few commands.
type turn struct {
	*Browser
	ctx context.Context //nolint:containedctx // A turn lasts no longer than the call that took it.
}

// place is the window and the frame that the driver's commands apply to.
type place struct {
	tab *tab
	// frame is nil for the top one.
	frame *document
	// frameUnknown is true if the driver's current frame is unknown.
	frameUnknown bool
}

func (b *Browser) inTurn(ctx context.Context, work func(turn) error) error {
	select {
	case b.turns <- struct{}{}:
		defer func() { <-b.turns }()
		return work(turn{b, ctx})
	case <-b.done:
		return engine.ErrBrowserGone
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// inTurnWithTimeout is inTurn with a timeout, for work on windows, whose callers set none.
func (b *Browser) inTurnWithTimeout(ctx context.Context, work func(turn) error) error {
	const timeout = 15 * time.Second
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := b.inTurn(limited, work)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return fault.New(fault.Timeout, "the driver did not answer in %s; a stuck page holds up all its commands", timeout).
			WithHint("`reins close`, and start again")
	}
	return err
}

func (u turn) get(path string, result any) error { return u.send(http.MethodGet, path, nil, result) }

func (u turn) post(path string, body any) error { return u.send(http.MethodPost, path, body, nil) }

func (u turn) execute(result any, script string, args ...any) error {
	return u.send(http.MethodPost, "execute/sync", object{"script": script, "args": append([]any{}, args...)}, result)
}

// send leaves a command running when its caller gives up, since no driver can take one back.
func (u turn) send(method, path string, body, result any) error {
	if u.ctx.Err() != nil {
		return context.Cause(u.ctx)
	}
	var value json.RawMessage
	answered := make(chan error, 1)
	u.unanswered.Add(1)
	go func() {
		ctx, cancel := context.WithTimeout(u.life, longestCommand)
		defer cancel()
		err := u.session.do(ctx, method, path, body, &value)
		u.unanswered.Add(-1)
		answered <- err
	}()
	select {
	case err := <-answered:
		if err != nil || result == nil {
			return u.translate(err)
		}
		return json.Unmarshal(value, result)
	case <-u.ctx.Done():
		if u.at.frameUnknown = true; path == "window" {
			u.at.tab = nil
		}
		return context.Cause(u.ctx)
	}
}

// Drivers have no code for a document that went away under a script, only these phrases.
var gonePhrases = []string{"unload", "navigat", "detached", "context", "no such frame", "frame does not"}

func (u turn) translate(err error) error {
	refused, ok := errors.AsType[*refusal](err)
	if err == nil {
		return nil
	}
	if u.life.Err() != nil || errors.Is(err, engine.ErrBrowserGone) || isRefusal(err, "invalid session id") ||
		ok && strings.Contains(refused.Message, "not connected to DevTools") {
		u.lose()
		return engine.ErrBrowserGone
	}
	if !ok || refused.Code == "unexpected alert open" || refused.Code == "no such alert" {
		return err
	}
	u.at.frameUnknown = true
	switch refused.Code {
	case "no such window":
		return u.windowMissing()
	case "tab crashed":
		u.at.tab.lose(engine.ErrTabCrashed)
		return engine.ErrTabCrashed
	case "no such frame",
		"stale element reference",
		"no such element",
		"aborted by navigation",
		"no such execution context":
		return engine.ErrDocumentGone
	case "script timeout":
		return context.DeadlineExceeded
	}
	for _, phrase := range gonePhrases {
		if strings.Contains(strings.ToLower(refused.Message), phrase) {
			return engine.ErrDocumentGone
		}
	}
	return err
}

// windowMissing tells a closed tab from a frame that has gone, for which drivers use the same code.
func (u turn) windowMissing() error {
	was := u.at.tab
	if u.at.tab = nil; was == nil {
		return engine.ErrTabClosed
	}
	if err := u.listTabs(); err != nil {
		return err
	}
	if state, _ := was.State(); state.Lost != nil {
		return state.Lost
	}
	return engine.ErrDocumentGone
}

func (u turn) enterWindow(t *tab) error {
	if u.at.tab == t {
		return nil
	}
	u.at = place{tab: t}
	err := u.post("window", object{"handle": t.handle})
	if err != nil {
		u.at.tab = nil
	}
	return err
}

// enter goes to a frame's document, or with nil to the top one.
func (u turn) enter(t *tab, frame *document) error {
	if frame != nil && frame.parent == nil {
		frame = nil
	}
	if err := u.enterWindow(t); err != nil || u.at.frame == frame && !u.at.frameUnknown {
		return err
	}
	var element any
	if frame != nil {
		if err := u.enter(t, frame.parent); err != nil {
			return err
		}
		element, t.entered = frame.element, frame
	}
	err := u.post("frame", object{"id": element})
	if err == nil {
		u.at.frame, u.at.frameUnknown = frame, false
	}
	return err
}

// inPage runs work that a dialog would stop. An alert is accepted, and the work is begun again.
func (u turn) inPage(t *tab, work func() error) error {
	for {
		if state, _ := t.State(); state.Lost != nil {
			return state.Lost
		} else if state.Dialog != nil {
			return engine.ErrDialog
		}
		err := work()
		if !isRefusal(err, "unexpected alert open") && !errors.Is(err, errInterrupted) {
			return err
		}
		open, dialogErr := u.handleDialog(t)
		if dialogErr != nil {
			return dialogErr
		}
		if !open && errors.Is(err, errInterrupted) {
			return engine.ErrDocumentGone
		}
	}
}
