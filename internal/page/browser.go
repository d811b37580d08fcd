// Package page is what a caller can do with a browser: name elements, act on them, wait
// for the consequences and learn what changed. It is written once, above the engine.
package page

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reins/reins/internal/artifact/coverage"
	"github.com/reins/reins/internal/artifact/har"
	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/artifact/video"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/guard/secret"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/script"
	"github.com/reins/reins/internal/page/snapshot"
)

// Browser is a session's tabs and refs. It outlives any one engine, so that no id or
// ref is used twice after a crash.
//
// Commands run one at a time and own the refs and the tabs' page memory. The mutex guards
// what engine events touch, and is never held across a call into the engine.
type Browser struct {
	refs        refTable
	kept        *keptSnapshot
	lastAction  int
	skipping    Skipping
	guards      *policy.Guards
	emulation   engine.Emulation
	secrets     secret.Set
	passwords   secret.Set
	credentials secret.Set
	// forNextOrigin are the headers and credentials that were set before any origin was opened.
	forNextOrigin []func(origin string) Change

	// sawDialog is true if a page has shown a dialog, of its own or the browser's.
	sawDialog atomic.Bool

	// requestedAt is when a page last asked for something other than a picture or a font, in nanoseconds.
	requestedAt atomic.Int64

	console   *logs.Console
	requests  *logs.Requests
	archive   atomic.Pointer[har.Recorder]
	recording atomic.Pointer[video.Recorder]
	trace     *runningTrace
	sources   sourceCache
	coverage  *coverage.Collector

	mu        sync.Mutex
	engine    engine.Browser
	tabs      []*tab
	current   *tab
	visited   []*tab
	lastTab   int
	downloads downloads
	problems  sessionProblems
	outcomes  outcomes
	// changed is closed and replaced at each event.
	changed chan struct{}
}

type tab struct {
	engine.Tab
	id     string
	opened time.Time

	// Guarded by Browser.mu.
	announced bool
	problems  problemLog
	note      string
	chooser   *engine.ChooserOpened
	// blocked is a navigation that the guards stopped, until it is reported.
	blocked      *engine.Blocked
	compileError *CompileError

	// What the caller has seen of the page.
	document  string
	landmarks snapshot.Landmarks
	beneath   *snapshot.Capture
	last      *snapshot.Capture
	seen      snapshot.Seen
	// skippedIn is the last document in which settling has skipped time.
	skippedIn string
	// starting is true from a navigation until the first input after it.
	starting bool
	// wasBusy is true if the last action, which began at actedAt, reached the cap on settling.
	wasBusy bool
	actedAt time.Time
	// answeredIn is the tab's count of commits when a dialog was answered, if no input has come since.
	answeredIn atomic.Pointer[int]
	// interrupted is the action that an open dialog has cut short.
	interrupted *action

	pointer   engine.Point
	button    string
	modifiers engine.Modifiers
	// lastHeld is the code of the key that went down last, while it is down. Only that one repeats.
	lastHeld string
}

// NewBrowser keeps finished downloads in the given folder.
func NewBrowser(downloadFolder string) *Browser {
	return &Browser{
		guards: &policy.Guards{}, changed: make(chan struct{}), downloads: downloads{folder: downloadFolder},
		console: logs.NewConsole(), requests: logs.NewRequests(),
	}
}

// Setup is what an engine needs to serve this browser.
func (b *Browser) Setup() engine.Setup {
	setup := engine.Setup{Script: script.Main, Hook: script.Hook + b.guardHook(), Listen: b.listen}
	if b.coverage != nil {
		setup.Coverage, setup.Hook = b.coverage, setup.Hook+";performance.dispatchEvent(new Event('reins:counted'));"
	}
	return setup
}

// Attach starts using an engine, with one blank tab. Tabs of an earlier engine are forgotten,
// and its emulation is carried over.
func (b *Browser) Attach(ctx context.Context, running engine.Browser) error {
	b.mu.Lock()
	b.engine, b.tabs, b.visited = running, nil, nil
	b.mu.Unlock()
	if emulator, err := engine.Emulating.In(running); err == nil {
		if err := emulator.Emulate(ctx, b.emulation); err != nil {
			return err
		}
	}
	opened, err := b.newTab(ctx)
	if err == nil {
		b.makeCurrent(opened)
	}
	return err
}

func (b *Browser) newTab(ctx context.Context) (*tab, error) {
	created, err := b.engine.NewTab(ctx)
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	opened := b.tabOf(created)
	if opened == nil {
		return nil, engine.ErrTabClosed
	}
	opened.announced = true
	return opened, nil
}

func (b *Browser) makeCurrent(next *tab) {
	b.mu.Lock()
	defer b.moveCamera(b.current, next)
	defer b.mu.Unlock()
	b.current = next
	b.visited = append(slices.DeleteFunc(b.visited, func(each *tab) bool { return each == next }), next)
}

func (b *Browser) tabOf(wanted engine.Tab) *tab {
	for _, each := range b.tabs {
		if each.Tab == wanted {
			return each
		}
	}
	return nil
}

// nextEvent returns a channel that is closed at the next event.
func (b *Browser) nextEvent() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.changed
}

func (b *Browser) notify() {
	close(b.changed)
	b.changed = make(chan struct{})
}

func (b *Browser) listen(event engine.Event) {
	if b.keepInLogs(event) {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	defer b.notify()
	in := func(source engine.Tab, update func(*tab)) {
		if known := b.tabOf(source); known != nil {
			update(known)
		}
	}
	switch e := event.(type) {
	case engine.TabOpened:
		b.lastTab++
		b.tabs = append(b.tabs, &tab{Tab: e.Tab, id: b.lastTabID(), opened: time.Now()})
	case engine.TabClosed:
		isClosed := func(each *tab) bool { return each.Tab == e.Tab }
		b.tabs, b.visited = slices.DeleteFunc(b.tabs, isClosed), slices.DeleteFunc(b.visited, isClosed)
	case engine.Note:
		if !b.outcomes.keepPersonsNote(e.Text) {
			in(e.Tab, func(t *tab) { t.note = e.Text })
		}
	case engine.DialogAnswered:
		note, _ := json.Marshal(map[string]any{"did": "answer", "answer": e}) // It is plain data.
		b.outcomes.keepPersonsNote("person " + string(note))
	case engine.ChooserOpened:
		in(e.Tab, func(t *tab) { t.chooser = &e })
	case engine.DownloadBegan:
		if !b.refuseDownload(e) {
			b.downloads.begin(e)
		}
	case engine.Blocked:
		b.noteBlocked(e)
	case engine.DownloadEnded:
		b.endDownload(e)
	default:
		if b.isBlocked(event) {
			return
		}
		b.problems.note(b.redacted(event))
		if source, entry := problemOf(b.redacted(event)); source != nil {
			in(source, func(t *tab) { t.problems.add(entry) })
		}
	}
}

// Options is how one command waits and reports.
type Options struct {
	// Timeout is how long a target may take to be ready.
	Timeout time.Duration `json:"timeout"`
	// Navigation is how long a new page may take to arrive.
	Navigation time.Duration `json:"navigation"`
	// Settle caps the wait for all other consequences.
	Settle time.Duration `json:"settle"`
	// RealTime has settling sit through timers and animations.
	RealTime bool `json:"real_time,omitempty"`
	// Budget bounds the reply, in bytes. 0 is no limit.
	Budget int  `json:"budget"`
	Quiet  bool `json:"quiet,omitempty"`
	// Why asks an action to say which code ran.
	Why bool `json:"why,omitempty"`
	// Folder is the caller's, in which the project's files are looked for.
	Folder string `json:"folder,omitempty"`
	// In and Nth narrow the command's targets. Nth counts from 1.
	In  locator.Target `json:"in,omitempty"`
	Nth int            `json:"nth,omitempty"`
}

// Defaults are the contract's.
var Defaults = Options{Timeout: 10 * time.Second, Navigation: 30 * time.Second, Settle: 3 * time.Second, Budget: 8000}

// Page is the current tab, as one command sees it.
type Page struct {
	browser    *Browser
	tab        *tab
	options    Options
	watchers   []Watcher
	piggybacks []piggyback
	// acting is true during an action, which does not wait for a page that nothing could change.
	acting bool
	// permit, if set, is asked before an element of a frame is used.
	permit func(address string) error
}

// Page returns the current tab for one command.
func (b *Browser) Page(options Options) *Page {
	b.mu.Lock()
	defer b.mu.Unlock()
	return &Page{browser: b, tab: b.current, options: options}
}

// Unlimited returns the page without an output budget.
func (p *Page) Unlimited() *Page { return p.Budgeted(0) }

// Budgeted returns the page with another output budget.
func (p *Page) Budgeted(bytes int) *Page {
	other := *p
	other.options.Budget = bytes
	return &other
}

// Options are those of the command.
func (p *Page) Options() Options { return p.options }

// Within returns the page with another timeout.
func (p *Page) Within(timeout time.Duration) *Page {
	brief := *p
	brief.options.Timeout = timeout
	return &brief
}

// With returns the same tab with other options, and without the command's watchers.
func (p *Page) With(options Options) *Page {
	return &Page{browser: p.browser, tab: p.tab, options: options}
}

// Tab is the engine's view of the current tab.
func (p *Page) Tab() engine.Tab { return p.tab.Tab }

// LastURL is the tab's address as last reported, which asks nothing of the page.
func (p *Page) LastURL() string {
	state, _ := p.tab.State()
	return state.URL
}

// Quiet returns the page for steps whose replies are not printed.
func (p *Page) Quiet() *Page {
	quiet := *p
	quiet.options.Quiet = true
	return &quiet
}

// DocumentID tells the top document that was last seen from any other.
func (p *Page) DocumentID() string { return p.tab.document }
