package webdriver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/reins/reins/internal/browser/engine"
)

// mostFrames bounds the frames of a tab that are looked into, since each takes several commands every time.
const mostFrames = 32

// frameEntry is a frame's element, as its document lists it.
type frameEntry struct {
	ID string `json:"id"`
	// Sourced is true if the frame is to get a page, so that a blank one is still loading.
	Sourced bool `json:"sourced"`
}

func (t *tab) Documents(ctx context.Context) ([]engine.Document, error) {
	for {
		var listed []engine.Document
		err := t.browser.inTurn(ctx, func(u turn) error {
			heard, err := u.visit(t, nil, job{})
			if err != nil {
				return err
			}
			top := t.top
			frames, err := u.listFrames(top, heard.Frames, nil)
			if err != nil {
				return err
			}
			t.update(func() { t.frames = frames })
			listed = append(listed, top)
			for _, frame := range frames {
				listed = append(listed, frame)
			}
			return cmp.Or(u.listTabs(), u.flush())
		})
		if !errors.Is(err, engine.ErrDocumentGone) || ctx.Err() != nil {
			return listed, err
		}
	}
}

func (u turn) listFrames(parent *document, entries []frameEntry, found []*document) ([]*document, error) {
	for _, entry := range entries {
		if len(found) == mostFrames {
			break
		}
		inner, heard, err := u.lookInto(parent, entry)
		if err == nil {
			found, err = u.listFrames(inner, heard.Frames, append(found, inner))
		}
		// A frame that has gone, or runs no script, is no failure of the tab.
		if _, refused := errors.AsType[*refusal](err); err != nil && !refused && !errors.Is(err, engine.ErrDocumentGone) {
			return nil, err
		}
	}
	return found, nil
}

func (u turn) lookInto(parent *document, entry frameEntry) (*document, documentState, error) {
	t := parent.tab
	inner := &document{tab: t, parent: parent, frame: entry.ID}
	if at := slices.IndexFunc(
		t.frames, func(each *document) bool { return each.parent == parent && each.frame == entry.ID },
	); at >= 0 {
		inner = t.frames[at]
	} else if err := u.inPage(
		t,
		func() error {
			if err := u.enter(t, parent); err != nil {
				return err
			}
			return u.execute(&inner.element, "return "+linkOfDocument+"?.frameElement(arguments[0])", entry.ID)
		},
	); err != nil {
		return nil, documentState{}, err
	}
	if string(inner.element) == "null" {
		return nil, documentState{}, engine.ErrDocumentGone
	}
	heard, err := u.visit(t, inner, job{})
	if err != nil {
		return nil, heard, err
	}
	if inner.id != heard.ID {
		inner = &document{
			tab: t, parent: parent, id: heard.ID, frame: entry.ID, element: inner.element, lastEvent: inner.lastEvent,
		}
		u.at.frame, t.entered = inner, inner
	}
	t.update(func() {
		inner.url, inner.focusedAt = heard.URL, heard.FocusedAt
		if loading := heard.Leaving || heard.URL == blank && entry.Sourced; !loading {
			inner.loadingSince = time.Time{}
		} else if inner.loadingSince.IsZero() {
			inner.loadingSince = time.Now()
		}
	})
	return inner, heard, nil
}

// collectFrameEvents collects the events of the frames that were last listed.
func (u turn) collectFrameEvents(t *tab) error {
	for _, frame := range t.frames {
		if _, err := u.visit(t, frame, job{}); errors.Is(err, engine.ErrDialog) || u.ctx.Err() != nil {
			return err
		}
	}
	return nil
}
