package chromium

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/cdproto/tracing"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

type tab struct {
	browser *Browser
	id      target.ID
	session cdp.Session
	// setup may be read once prepared is closed.
	setup    []cdp.Waiter
	prepared chan struct{}
	// taken is true for a tab that was open before the session. Such a tab is never closed.
	taken bool
	// joining counts the running targets whose documents are not yet known.
	joining int

	top           *frame
	frames        map[protocol.FrameID]*frame
	requests      map[network.RequestID]*engine.Request
	scriptsLoaded int
	url           string
	commits       int
	parsing       bool
	awaitsPopup   bool
	// bare is true if the first, blank page has not been given the scripts.
	bare bool
	// lastFailure is why the latest top-level request failed, for the error page that follows.
	lastFailure string
	loadError   *engine.LoadError
	dialog      *engine.Dialog
	lost        error
	changed     chan struct{}
	// trace is one that has ended and was not yet read.
	trace          *tracing.EventTracingComplete
	recordingVideo atomic.Bool
	// pressed is true while a mouse button is down.
	pressed atomic.Bool
	// recorder is the debugger that notes what runs.
	recorder atomic.Pointer[debugger]

	// seeds is the session storage that waits for each origin.
	seeds map[string]seed

	// usable ends when a dialog freezes the page or the page is lost.
	usable    context.Context
	interrupt context.CancelCauseFunc
}

func newTab(b *Browser, session cdp.Session, info *target.Info) *tab {
	t := &tab{
		browser:  b,
		id:       info.TargetID,
		session:  session,
		url:      cmp.Or(info.URL, "about:blank"),
		top:      &frame{id: protocol.FrameID(info.TargetID)},
		requests: map[network.RequestID]*engine.Request{},
		changed:  make(chan struct{}),
	}
	t.frames = map[protocol.FrameID]*frame{t.top.id: t.top}
	t.usable, t.interrupt = context.WithCancelCause(context.Background())
	if info.OpenerID != "" {
		t.expectNavigation(t.top)
	}
	return t
}

func (t *tab) State() (engine.TabState, <-chan struct{}) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	state := engine.TabState{
		URL:           t.url,
		Commits:       t.commits,
		ScriptsLoaded: t.scriptsLoaded,
		Navigating:    t.top.navigating() || t.parsing,
		Committed:     !t.top.navigating() && t.parsing,
		LoadError:     t.loadError,
		Dialog:        t.dialog,
		Lost:          t.lost,
	}
	for _, inner := range t.frames {
		if inner != t.top && inner.navigating() {
			state.FramesNavigating = append(state.FramesNavigating, inner.navigationStart)
		}
	}
	for _, request := range t.requests {
		state.Requests = append(state.Requests, *request)
	}
	return state, t.changed
}

func (t *tab) notify() {
	close(t.changed)
	t.changed = make(chan struct{})
}

func (t *tab) lose(why error) {
	t.lost, t.dialog = why, nil
	t.interrupt(why)
	t.usable, t.interrupt = context.WithCancelCause(context.Background())
	t.interrupt(why)
	t.notify()
}

// race runs calls that need the renderer, and gives up when a dialog, a crash or a detach
// means that no answer will come.
func (t *tab) race(ctx context.Context, calls func(ctx context.Context) error) error {
	t.browser.mu.Lock()
	usable := t.usable
	t.browser.mu.Unlock()
	if usable.Err() != nil {
		return context.Cause(usable)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(usable, func() { cancel(context.Cause(usable)) })()
	err := calls(ctx)
	if err != nil && usable.Err() != nil {
		return context.Cause(usable)
	}
	return translate(err)
}

// ask makes one call under race.
func ask[P, R any](
	ctx context.Context, t *tab, session cdp.Session, command protocol.Command[P, R], params P,
) (R, error) {
	var result R
	err := t.race(ctx, func(ctx context.Context) (err error) {
		result, err = cdp.Call(ctx, session, command, params)
		return err
	})
	return result, err
}

func (t *tab) handle(session cdp.Session, event cdp.Event) {
	switch event.Method {
	case inspector.TargetCrashed.Method:
		if session == t.session {
			t.lose(engine.ErrTabCrashed)
			return
		}
		t.forgetSession(session.ID)
		session.Conn.Detach(session.ID)
	case page.JavascriptDialogOpening.Method:
		on(event, func(e page.EventJavascriptDialogOpening) { t.dialogOpened(session, e) })
	case page.JavascriptDialogClosed.Method:
		on(event, func(e page.EventJavascriptDialogClosed) { t.dialogClosed(e.Result, e.UserInput) })
	case page.ScreencastFrame.Method:
		on(event, t.painted)
		return
	case tracing.TracingComplete.Method:
		on(event, t.traceEnded)
	case runtime.BindingCalled.Method:
		on(event, t.noted)
		return
	case page.FileChooserOpened.Method:
		on(event, func(e page.EventFileChooserOpened) { t.chooserOpened(session, e) })
	default:
		if !t.handleFrame(session, event) && !t.handleNavigation(event) && !t.handleNetwork(session, event) {
			return
		}
	}
	t.notify()
}

func (t *tab) noted(e runtime.EventBindingCalled) {
	if e.Name == noteBinding {
		t.browser.options.Listen(engine.Note{Tab: t, Text: e.Payload})
	} else if typed := (engine.PasswordTyped{}); e.Name == passwordBinding &&
		cdp.Decode([]byte(e.Payload), &typed) == nil {
		t.browser.options.Listen(typed)
	}
}

func (t *tab) dialogOpened(session cdp.Session, e page.EventJavascriptDialogOpening) {
	if t.browser.dialect != nil {
		asks := map[page.DialogType]string{page.DialogTypeConfirm: "confirm", page.DialogTypePrompt: "prompt"}[e.Type]
		t.browser.options.Listen(engine.Alerted{Tab: t, Message: e.Message, Dismissed: asks})
		return
	}
	if e.Type == page.DialogTypeAlert {
		t.browser.options.Listen(engine.Alerted{Tab: t, Message: e.Message})
		cdp.Send(session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
		return
	}
	t.dialog = &engine.Dialog{Type: string(e.Type), Message: e.Message, Default: e.DefaultPrompt}
	t.interrupt(engine.ErrDialog)
}

func (t *tab) dialogClosed(accepted bool, text string) {
	if t.dialog == nil {
		return
	}
	t.browser.options.Listen(engine.DialogAnswered{Dialog: *t.dialog, Accepted: accepted, Text: text})
	if t.dialog.Type == string(page.DialogTypeBeforeunload) {
		if t.top.endNavigation(); accepted {
			t.expectNavigation(t.top)
		}
	}
	t.dialog = nil
	t.usable, t.interrupt = context.WithCancelCause(context.Background())
}

func (t *tab) AnswerDialog(ctx context.Context, accept bool, text string) error {
	answered, _ := t.State()
	params := page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text}
	if _, err := cdp.Call(ctx, t.session, page.HandleJavaScriptDialog, params); err != nil {
		return translate(err)
	}
	return t.await(ctx, func(state engine.TabState) bool { return state.Dialog != answered.Dialog })
}

func (t *tab) await(ctx context.Context, done func(engine.TabState) bool) error {
	for {
		state, changed := t.State()
		if done(state) {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (t *tab) Title(ctx context.Context) (string, error) {
	info, err := cdp.Call(ctx, t.browser.root, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.id})
	if err != nil {
		return "", translate(err)
	}
	return info.TargetInfo.Title, nil
}

func (t *tab) Activate(ctx context.Context) error {
	// It would raise the window over the person's work, and the tab behaves as if it were in front anyway.
	if t.browser.attended() || t.browser.dialect != nil {
		return nil
	}
	_, err := cdp.Call(ctx, t.browser.root, target.ActivateTarget, target.ActivateTargetParams{TargetID: t.id})
	return translate(err)
}

func (t *tab) Close(ctx context.Context) error {
	if t.taken {
		return fault.New(fault.Rejected, "reins did not open this tab, and so does not close it").
			WithHint("`reins close` lets go of it")
	}
	t.releaseRegion(ctx)
	if t.browser.options.Coverage != nil {
		// A page that is stuck must still close.
		brief, cancel := context.WithTimeout(ctx, 3*time.Second)
		_ = t.browser.TakeCoverage(brief)
		cancel()
	}
	if _, err := cdp.Call(ctx, t.browser.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.id}); err != nil {
		return translate(err)
	}
	return t.await(ctx, isClosed)
}

func isClosed(state engine.TabState) bool {
	return state.Lost != nil && !errors.Is(state.Lost, engine.ErrTabCrashed)
}
