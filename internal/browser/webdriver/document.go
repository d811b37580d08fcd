package webdriver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// document's changing fields are guarded as the tab's are.
type document struct {
	tab    *tab
	parent *document
	id     string
	// frame is the id that the parent's link gave the frame's element, and element is the driver's.
	frame   string
	element json.RawMessage

	url          string
	routes       int
	loadingSince time.Time
	focusedAt    int64
	// lastEvent is guarded by the turn.
	lastEvent mark
}

func (d *document) ID() string    { return d.id }
func (d *document) Frame() string { return d.frame }

func (d *document) Parent() engine.Document {
	if d.parent == nil {
		return nil
	}
	return d.parent
}

func (d *document) Address() string {
	d.tab.mu.Lock()
	defer d.tab.mu.Unlock()
	return d.address()
}

func (d *document) address() string {
	switch {
	case !strings.HasPrefix(d.url, "about:"):
		return d.url
	case d.parent != nil:
		return d.parent.address()
	default:
		return ""
	}
}

// run releases the driver between polls, so that a script that waits blocks nothing else.
func (d *document) run(ctx context.Context, body string, args, result any) error {
	t := d.tab
	work := job{document: d.id, serial: t.browser.lastJob.Add(1), body: body, args: args}
	for {
		t.mu.Lock()
		stalled := t.stalled
		t.mu.Unlock()
		if stalled {
			return engine.ErrDocumentGone
		}
		var heard documentState
		err := t.browser.inTurn(ctx, func(u turn) (err error) {
			heard, err = u.visit(t, d, work)
			return err
		})
		switch {
		case err != nil:
			return err
		case heard.ID != d.id:
			return engine.ErrDocumentGone
		case heard.Outcome == nil:
			work.body, work.args = "", nil
		case heard.Outcome.Thrown != nil:
			return &engine.ScriptError{Message: *heard.Outcome.Thrown}
		case result == nil:
			return nil
		default:
			return cdp.Decode(heard.Outcome.Value, result)
		}
	}
}

func (d *document) Call(ctx context.Context, method string, args, result any) error {
	err := d.run(ctx, "return reins.call(...args)", []any{method, args}, result)
	if thrown, ok := errors.AsType[*engine.ScriptError](err); ok {
		return fmt.Errorf("the page script failed in %s: %q", method, thrown.Message)
	}
	return err
}

func (d *document) Load(ctx context.Context, body string) error {
	err := d.run(ctx, unhooked(body), nil, nil)
	if isRefusal(err, "javascript error") {
		return &engine.ScriptError{Message: err.Error()}
	}
	return err
}
