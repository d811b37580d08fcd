package webdriver

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/reins/reins/internal/browser/engine"
)

const blank = "about:blank"

// tab's fields are written in a turn and under the mutex, so either is enough to read them.
type tab struct {
	browser *Browser
	handle  string

	mu      sync.Mutex
	changed chan struct{}
	top     *document
	// frames are the other documents, as they were last listed.
	frames     []*document
	url, title string
	// shown is the address in the driver's spelling.
	shown     string
	commits   int
	pending   *navigation
	parsing   bool
	loadError *engine.LoadError
	dialog    *engine.Dialog
	lost      error
	// entries is the length of the history now, and firstEntries that on the first page.
	entries, firstEntries int
	// entered is the frame that the driver last went into, until the focus has been given back. The turn guards it.
	entered *document
	// stalled is true if the driver holds its answers back, as ChromeDriver does until the next page comes.
	stalled bool
	// loading has the scripts and stylesheets on their way. Only the mutex guards it and the fields below.
	loading       map[string]engine.Request
	scriptsLoaded int
	// Only BiDi tells these: the type of the last dialog, and that a navigation has become a download.
	lastPrompt       string
	turnedToDownload bool
}

// noteLoading and noteLoaded are called under the mutex.
func (t *tab) noteLoading(key string, request engine.Request) {
	if _, known := t.loading[key]; !known && len(t.loading) < mostLoading {
		t.loading[key] = request
	}
}

func (t *tab) noteLoaded(key string) {
	delete(t.loading, key)
	t.scriptsLoaded++
}

func (t *tab) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	close(t.changed)
	t.changed = make(chan struct{})
}

func (t *tab) lose(why error) {
	if t != nil {
		t.update(func() { t.lost = why })
	}
}

func (t *tab) State() (engine.TabState, <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	leaving := t.pending != nil || t.stalled
	state := engine.TabState{
		URL: t.url, Commits: t.commits, Navigating: leaving || t.parsing, Committed: t.parsing && !leaving,
		LoadError: t.loadError, Dialog: t.dialog, Lost: t.lost,
		Requests: slices.Collect(maps.Values(t.loading)), ScriptsLoaded: t.scriptsLoaded,
	}
	for _, frame := range t.frames {
		if !frame.loadingSince.IsZero() {
			state.FramesNavigating = append(state.FramesNavigating, frame.loadingSince)
		}
	}
	return state, t.changed
}

func (t *tab) Addresses() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	addresses := []string{""}
	if t.top != nil {
		addresses[0] = t.top.address()
	}
	for _, frame := range t.frames {
		addresses = append(addresses, frame.address())
	}
	return addresses
}

// Title is the one last heard, since a driver would ask the page.
func (t *tab) Title(context.Context) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.title, nil
}

func (t *tab) Activate(ctx context.Context) error {
	return t.browser.inTurn(ctx, func(u turn) error { return u.enterWindow(t) })
}

func (t *tab) Close(ctx context.Context) error {
	return t.browser.inTurnWithTimeout(ctx, func(u turn) error {
		if u.bidi != nil && len(u.openTabs()) > 1 {
			_, err := u.command("browsingContext.close", object{"context": t.handle})
			if err == nil {
				u.forget(t)
			}
			return err
		}
		err := u.enterWindow(t)
		if err == nil && t.dialog != nil {
			err = u.post("alert/dismiss", nil)
		}
		if err == nil {
			err = u.send(http.MethodDelete, "window", nil, nil)
		}
		if err == nil {
			u.forget(t)
		}
		return err
	})
}

// catchUp learns what input has led to. Only a dialog or a lost tab is an error.
func (t *tab) catchUp(ctx context.Context) error {
	const stalledAfter = 500 * time.Millisecond
	b := t.browser
	learn := func(ctx context.Context) {
		_ = b.inTurn(ctx, func(u turn) error { return errors.Join(u.collectFrameEvents(t), u.look(t), u.listTabs()) })
	}
	if !b.isChrome() {
		learn(ctx)
	} else {
		learnt := make(chan struct{})
		go func() {
			learn(b.life)
			t.update(func() { t.stalled = false; close(learnt) })
		}()
		select {
		case <-learnt:
		case <-time.After(stalledAfter):
			t.update(func() { t.stalled = !isClosed(learnt) })
		}
	}
	state, _ := t.State()
	if state.Lost == nil && state.Dialog != nil {
		return engine.ErrDialog
	}
	return state.Lost
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

// inPage takes a turn in the top document.
func (t *tab) inPage(ctx context.Context, work func(turn) error) error {
	return t.browser.inTurn(ctx, func(u turn) error {
		return u.inPage(t, func() error {
			if err := u.enterTop(t); err != nil {
				return err
			}
			return work(u)
		})
	})
}

func (b *Browser) remember(origin string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if origin != "" {
		b.origins = append(slices.DeleteFunc(b.origins, func(each string) bool { return each == origin }), origin)
		b.origins = b.origins[max(len(b.origins)-engine.MostOrigins, 0):]
	}
}
