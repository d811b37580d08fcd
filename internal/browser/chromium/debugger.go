package chromium

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// scriptsRoom bounds what is noted of a target's scripts, whose source maps may be part of their addresses.
const scriptsRoom = 256 << 20

// fields are the parameters of a call. The debugger's and the styles' calls are spelled by hand, because their
// generated packages are large and little of them is used.
type fields = map[string]any

func post[R any](session cdp.Session, method string, params fields) cdp.Pending[R] {
	if params == nil {
		params = fields{}
	}
	return cdp.Send(session, protocol.Command[fields, R]{Method: method}, params)
}

func tell(session cdp.Session, method string, params fields) cdp.Waiter {
	return post[struct{}](session, method, params)
}

func query[R any](ctx context.Context, t *tab, session cdp.Session, method string, params fields) (R, error) {
	result, err := ask(ctx, t, session, protocol.Command[fields, R]{Method: method}, params)
	return result, documentError(err)
}

// debugState is what a target's debugger has reported. Commands that skip the queue may share it.
type debugState struct {
	users   int
	enabled cdp.Waiter
	scripts map[int]engine.Script
	bytes   int
}

type debugger struct {
	tab     *tab
	targets []*attachment

	// Guarded by the browser's mutex.
	watched    map[string]engine.Function
	execution  engine.Execution
	exceptions int
}

func (t *tab) Debug(ctx context.Context) (engine.Debugger, error) {
	d := &debugger{tab: t, watched: map[string]engine.Function{}}
	err := t.race(ctx, func(ctx context.Context) error {
		var calls []cdp.Waiter
		t.browser.mu.Lock()
		for _, each := range t.browser.targets {
			if each.tab != t || each.kind != tabTarget && each.kind != frameTarget {
				continue
			}
			if each.debug == nil {
				each.debug = &debugState{scripts: map[int]engine.Script{}, enabled: tell(each.session, "Debugger.enable", nil)}
			}
			each.debug.users++
			d.targets, calls = append(d.targets, each), append(calls, each.debug.enabled)
		}
		t.browser.mu.Unlock()
		return cdp.WaitAll(ctx, calls...)
	})
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func (d *debugger) Close() {
	d.tab.browser.mu.Lock()
	defer d.tab.browser.mu.Unlock()
	recorded := d.tab.recorder.CompareAndSwap(d, nil)
	for _, each := range d.targets {
		each.debug.users--
		switch {
		case recorded && each.counted == nil:
			tell(each.session, "Profiler.disable", nil)
		case recorded:
			tell(each.session, "Debugger.setAsyncCallStackDepth", fields{"maxDepth": 0})
			for key := range d.watched {
				if id, isOwn := strings.CutPrefix(key, each.session.ID); isOwn {
					tell(each.session, "Debugger.removeBreakpoint", fields{"breakpointId": id})
				}
			}
		}
		if each.debug.users > 0 {
			continue
		}
		if tell(each.session, "Runtime.releaseObjectGroup", fields{"objectGroup": probeGroup}); each.counted == nil {
			each.debug = nil
			tell(each.session, "Debugger.disable", nil)
		}
	}
	d.targets = nil
}

func (d *debugger) Scripts() (scripts []engine.Script) {
	d.tab.browser.mu.Lock()
	defer d.tab.browser.mu.Unlock()
	for _, each := range d.targets {
		for _, id := range slices.Sorted(maps.Keys(each.debug.scripts)) {
			scripts = append(scripts, each.debug.scripts[id])
		}
	}
	return scripts
}

// position is a place in a script, from 0.
type position struct {
	Script string `json:"scriptId"`
	Line   int    `json:"lineNumber"`
	Column int    `json:"columnNumber"`
}

// scriptOf gives a script without a URL for reins's own, the hook among them.
func (a *attachment) scriptOf(id string) (script engine.Script) {
	if number, err := strconv.Atoi(id); err == nil && a.debug != nil {
		script = a.debug.scripts[number]
	}
	return script
}

func (a *attachment) siteOf(function string, at position) engine.CallSite {
	return engine.CallSite{Function: function, URL: a.scriptOf(at.Script).URL, Line: at.Line + 1, Column: at.Column + 1}
}

func (a *attachment) observeDebugger(event cdp.Event) {
	switch event.Method {
	case "Debugger.scriptParsed":
		on(event, a.scriptParsed)
	case "Debugger.paused":
		var e pause
		_ = cdp.Decode(event.Params, &e) // The page is resumed whatever the event holds.
		if a.tab != nil && a.tab.recorder.Load() != nil {
			a.tab.recorder.Load().paused(a, e)
		}
		if a.counted == nil || !a.pausedWhileCounting(e) {
			tell(a.session, "Debugger.resume", nil)
		}
	case "CSS.styleSheetRemoved":
		on(event, func(e sheetHeader) { delete(a.sheets, e.ID) })
	case "CSS.styleSheetAdded":
		if a.sheets != nil {
			on(event, func(e struct {
				Header sheetHeader `json:"header"`
			}) {
				a.sheets[e.Header.ID] = &e.Header
				a.countLoaded(e.Header.ID, a.scriptOfSheet(&e.Header), true)
			})
		}
	case runtime.ExecutionContextsCleared.Method:
		if a.identify(); a.debug != nil {
			a.debug.scripts, a.debug.bytes = map[int]engine.Script{}, 0
		}
	}
}

func (a *attachment) scriptParsed(e struct {
	ID     string `json:"scriptId"`
	URL    string `json:"url"`
	MapURL string `json:"sourceMapURL"`
	Hash   string `json:"hash"`
	Line   int    `json:"startLine"`
	Column int    `json:"startColumn"`
}) {
	const overhead = 256
	number, err := strconv.Atoi(e.ID)
	if err != nil || a.debug == nil || e.URL == "" {
		return
	}
	script := engine.Script{
		URL: e.URL, MapURL: e.MapURL, Hash: e.Hash, Line: e.Line, Column: e.Column,
		Text: a.textOf("Debugger.getScriptSource", fields{"scriptId": e.ID}),
	}
	if a.countLoaded(e.ID, script, false); a.debug.bytes <= scriptsRoom {
		a.debug.bytes += overhead + len(e.URL) + len(e.MapURL)
		a.debug.scripts[number] = script
	}
}

// textOf reads a script or a style sheet. A service worker has no tab whose dialog could freeze it.
func (a *attachment) textOf(method string, params fields) engine.Body {
	type answer struct {
		Script string `json:"scriptSource"`
		Sheet  string `json:"text"`
	}
	return func(ctx context.Context) (_ []byte, err error) {
		var text answer
		if a.tab == nil {
			text, err = post[answer](a.session, method, params).Result(ctx)
		} else {
			text, err = query[answer](ctx, a.tab, a.session, method, params)
		}
		return []byte(text.Script + text.Sheet), err
	}
}

func (t *tab) Download(ctx context.Context, url string, limit int) (body []byte, err error) {
	loaded, err := post[struct {
		Resource struct {
			Status float64 `json:"httpStatusCode"`
			Stream string  `json:"stream"`
		} `json:"resource"`
	}](t.session, "Network.loadNetworkResource", fields{
		"frameId": t.id, "url": url, "options": fields{"disableCache": true, "includeCredentials": true},
	}).Result(ctx)
	if err != nil {
		return nil, translate(err)
	}
	stream := fields{"handle": loaded.Resource.Stream}
	defer tell(t.session, "IO.close", stream)
	if loaded.Resource.Status != http.StatusOK {
		return nil, fmt.Errorf("the server answered %g", loaded.Resource.Status)
	}
	for len(body) <= limit {
		part, err := post[struct {
			Data    string `json:"data"`
			Encoded bool   `json:"base64Encoded"`
			Last    bool   `json:"eof"`
		}](t.session, "IO.read", stream).Result(ctx)
		if err == nil && part.Encoded {
			body, err = base64.StdEncoding.AppendDecode(body, []byte(part.Data))
		} else {
			body = append(body, part.Data...)
		}
		if err != nil || part.Last {
			return body, translate(err)
		}
	}
	return nil, fmt.Errorf("it has more than %d bytes", limit)
}

// outlastPause returns once the page runs again, since Chrome drops input that arrives while it is paused.
func (t *tab) outlastPause(ctx context.Context) {
	const patience = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	documents, _ := t.listDocuments()
	heard := map[string]bool{}
	for _, each := range documents {
		if !heard[each.session.ID] {
			heard[each.session.ID] = true
			// A paused page runs no task. The input that follows reports a page that is gone.
			_, _ = each.invoke(ctx, "() => scheduler.postTask(() => {})", "", nil)
		}
	}
}
