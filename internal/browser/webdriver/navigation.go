package webdriver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/browser/engine"
)

// No driver reports that a navigation was abandoned, as one to a download is. WebKit's shows the pending URL, which
// is no help if that is the page's own. These limit the wait for a sign of the navigation.
const (
	startGrace = 500 * time.Millisecond
	leaveGrace = 2 * time.Second
	// reloadGrace is for a navigation that is known to go to the page's own address.
	reloadGrace = 10 * time.Minute
)

// navigation is a new top document that has not come yet.
type navigation struct {
	since time.Time
	wait  time.Duration
	// seen is true if the driver has shown its address.
	seen    bool
	givenUp bool
}

// look brings the tab's state up to date.
func (u turn) look(t *tab) error {
	_, err := u.visit(t, nil, job{})
	pending := t.pending
	if err != nil || pending == nil {
		return err
	}
	var shown string
	if err := u.get("url", &shown); err != nil {
		return err
	}
	if shown != t.shown && shown != t.url && shown != "" && !u.isChrome() {
		pending.seen = true
		return nil
	}
	t.mu.Lock()
	pending.seen, t.turnedToDownload = pending.seen || t.turnedToDownload, false
	t.mu.Unlock()
	if !pending.seen && time.Since(pending.since) < pending.wait {
		return nil
	}
	// The page may have come in the meantime.
	if _, err := u.visit(t, nil, job{document: t.top.id, serial: u.lastJob.Add(1), body: "link.stay()"}); err != nil ||
		t.pending != pending {
		return err
	}
	t.update(func() { t.pending, pending.givenUp = nil, true })
	return nil
}

// follow updates the tab from the state that its top document reports.
func (u turn) follow(t *tab, heard documentState) error {
	fresh := t.top == nil || t.top.id != heard.ID
	// ChromeDriver's blank page has an address of its own.
	url := heard.URL
	if heard.URL == "data:," {
		url = blank
	}
	moved := fresh || url != t.top.url || heard.Routes != t.top.routes
	shown := t.shown
	if moved {
		if err := u.get("url", &shown); err != nil {
			return err
		}
		u.remember(engine.Origin(url))
	}
	t.update(func() {
		// The blank page that a tab begins with is not the one that it waits for.
		arrived := moved && (t.top != nil || url != blank || heard.Failure != "" && !isBlank(shown))
		if fresh {
			t.top, t.frames, t.loadError, t.turnedToDownload = &document{tab: t, id: heard.ID}, nil, nil, false
		}
		if moved {
			t.top.url, t.top.routes, t.url = url, heard.Routes, url
			if !heard.Leaving && (arrived || t.pending == nil) {
				t.shown = shown
			}
		}
		if fresh && heard.Failure != "" && !isBlank(shown) {
			if t.url = shown; !strings.Contains(heard.Failure, "HTTP ERROR") {
				t.loadError = &engine.LoadError{URL: shown, Reason: reasonOf(u.session.Observer.explain(shown, heard.Failure))}
			}
		}
		if arrived {
			if t.commits++; fresh || !heard.Leaving {
				t.pending = nil
			}
		}
		t.noteElements(heard.Loading)
		if t.entries = heard.Entries; url != blank {
			t.firstEntries = cmp.Or(t.firstEntries, t.entries)
		}
		if t.title, t.parsing = heard.Title, heard.Parsing; heard.Leaving {
			t.pending = cmp.Or(t.pending, &navigation{since: time.Now(), wait: startGrace})
			if !u.isChrome() {
				grace := leaveGrace
				if heard.Reloading {
					grace = reloadGrace
				}
				t.pending.wait = max(t.pending.wait, grace)
			}
		}
	})
	if heard.Leaving || heard.Parsing {
		u.pollSoon()
	}
	return nil
}

// noteElements keeps what a top document's elements are loading, by address. The caller holds the mutex.
func (t *tab) noteElements(addresses []string) {
	for key, request := range t.loading {
		if key == request.URL && !slices.Contains(addresses, key) {
			t.noteLoaded(key)
		}
	}
	for _, url := range addresses {
		t.noteLoading(url, engine.Request{URL: url, Type: "script", Started: time.Now()})
	}
}

func isBlank(url string) bool { return url == blank || url == "" || url == "data:," }

// reasonOf maps an error page's text to Chrome's error code, for the causes that have a hint.
func reasonOf(text string) string {
	for phrase, code := range map[string]string{
		"connection refused": "CONNECTION_REFUSED", "error resolving": "NAME_NOT_RESOLVED", "no such file": "FILE_NOT_FOUND",
		"too many redirects": "TOO_MANY_REDIRECTS", "tls certificate": "CERT_INVALID",
		"connectionfailure": "CONNECTION_REFUSED", "dnsnotfound": "NAME_NOT_RESOLVED", "filenotfound": "FILE_NOT_FOUND",
		"redirectloop": "TOO_MANY_REDIRECTS", "nssbadcert": "CERT_INVALID", "no such host": "NAME_NOT_RESOLVED",
	} {
		if strings.Contains(strings.ToLower(text), phrase) {
			return code
		}
	}
	return strings.Map(printable, text)
}

// start sends a command that navigates, and tells whether a page or a route came of it.
func (t *tab) start(ctx context.Context, wait time.Duration, path string, body any) (arrived bool, err error) {
	begun := &navigation{wait: wait}
	err = t.inPage(ctx, func(u turn) error {
		// Without this the page that is being left could pass for the new one.
		if t.top == nil {
			if _, err := u.visit(t, nil, job{}); err != nil {
				return err
			}
		}
		err := u.post(path, body)
		if err == nil {
			begun.since = time.Now()
			t.update(func() { t.pending = begun })
		}
		return err
	})
	for t.browser.pollSoon(); err == nil; {
		state, changed := t.State()
		t.mu.Lock()
		waiting, givenUp := t.pending == begun, begun.givenUp
		t.mu.Unlock()
		if !waiting || state.Dialog != nil || state.Lost != nil {
			return !givenUp, state.Lost
		}
		select {
		case <-changed:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return false, err
}

func (t *tab) Navigate(ctx context.Context, url string) error {
	state, _ := t.State()
	same, wait := strings.TrimSuffix(state.URL, "/") == strings.TrimSuffix(url, "/"), leaveGrace
	stays := same && (strings.Contains(url, "#") || url == blank)
	if stays {
		wait = 0
	} else if same {
		wait = reloadGrace
	}
	arrived, err := t.start(ctx, wait, "url", object{"url": url})
	if refused, ok := errors.AsType[*refusal](err); ok {
		return &engine.LoadError{URL: url, Reason: refused.Error()}
	}
	if err == nil && !arrived && !stays {
		return &engine.LoadError{URL: url, Reason: "ABORTED"}
	}
	return err
}

func (t *tab) Traverse(ctx context.Context, delta int) error {
	t.mu.Lock()
	onFirstPage := t.entries == t.firstEntries || t.firstEntries == 0
	t.mu.Unlock()
	if onFirstPage {
		return engine.ErrNoHistory
	}
	direction := "forward"
	if delta < 0 {
		direction = "back"
	}
	arrived, err := t.start(ctx, startGrace, direction, nil)
	if state, _ := t.State(); err == nil && arrived && delta < 0 && state.URL == blank {
		// The blank page that every tab starts on is not somewhere the caller has been.
		arrived = false
		_, err = t.start(ctx, startGrace, "forward", nil)
	}
	if err == nil && !arrived {
		return engine.ErrNoHistory
	}
	return err
}

func (t *tab) Reload(ctx context.Context) error {
	_, err := t.start(ctx, reloadGrace, "refresh", nil)
	return err
}

func (t *tab) StopLoading(ctx context.Context) error {
	return t.inPage(ctx, func(u turn) error {
		t.update(func() { t.pending = nil })
		return u.execute(nil, "stop(); "+linkOfDocument+"?.stay()")
	})
}
