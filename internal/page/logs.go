package page

import (
	"context"
	"time"

	"github.com/reins/reins/internal/artifact/har"
	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// keepInLogs takes the events that no action waits for, and tells whether this was one.
func (b *Browser) keepInLogs(event engine.Event) bool {
	switch e := event.(type) {
	case engine.Logged:
		b.console.Add(e, b.idOf(e.Tab), &b.credentials)
	case engine.Exchange:
		if e.Type != "image" && e.Type != "font" && e.Started.UnixNano() > b.requestedAt.Load() {
			b.requestedAt.Store(e.Started.UnixNano())
		}
		if ended, archive := b.requests.Add(e, b.idOf(e.Tab)), b.archive.Load(); ended && archive != nil {
			archive.Ended(e.Serial)
		}
	case engine.Compiled:
		b.noteBuild(e)
	case engine.PasswordTyped:
		b.keepPassword(e.Unfinished, e.Value)
	case engine.Painted:
		if recording := b.recording.Load(); recording != nil {
			recording.Paint(e)
		}
	case engine.Pointed:
		if recording := b.recording.Load(); recording != nil {
			recording.Point(e.PointerEvent)
		}
	default:
		return false
	}
	return true
}

func (b *Browser) hasRequestedSince(then time.Time) bool {
	return b.requestedAt.Load() > then.UnixNano()
}

func (b *Browser) idOf(source engine.Tab) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if known := b.tabOf(source); known != nil {
		return known.id
	}
	return ""
}

// Finish saves a video that is still being recorded, and discards an archive. It is for the end of the session.
func (b *Browser) Finish() {
	if archive := b.archive.Swap(nil); archive != nil {
		archive.Close()
	}
	if recording := b.recording.Load(); recording != nil {
		_, _ = recording.Stop() // Nobody is left to tell.
	}
}

// View spells places and addresses as this command's reply does.
func (p *Page) View() logs.View {
	state, _ := p.tab.State()
	return logs.View{
		Budget: p.options.Budget, Tab: p.tab.id, Credentials: p.Credentials(), Folder: p.options.Folder,
		Address: func(url string) string { return relativeTo(state.URL, display.Address(url)) },
	}
}

// locatingView is a view that reads source maps, until done is called.
func (p *Page) locatingView(ctx context.Context) (view logs.View, done func()) {
	view = p.View()
	view.Locate, done = p.locating(ctx)
	return view, done
}

// Console lists the session's messages. It answers even if the page does not.
func (p *Page) Console(ctx context.Context, filter logs.MessageFilter) logs.Listing[logs.Message] {
	view, done := p.locatingView(ctx)
	defer done()
	return p.browser.console.List(filter, view)
}

// Errors is Console for the errors alone.
func (p *Page) Errors(ctx context.Context, filter logs.MessageFilter) logs.Listing[logs.Message] {
	view, done := p.locatingView(ctx)
	defer done()
	return p.browser.console.ListErrors(filter, view)
}

// Requests lists the session's requests. It asks nothing of the page.
func (p *Page) Requests(filter logs.RequestFilter) logs.Listing[logs.Summary] {
	return p.browser.requests.List(filter, p.View())
}

// Request gives one request with its heads, and its bodies if the browser still has them.
func (p *Page) Request(ctx context.Context, number int, reveal bool) (logs.Detail, error) {
	record, err := p.browser.requests.Find(number)
	if err != nil {
		return logs.Detail{}, err
	}
	ctx, cancel := p.Bounded(ctx)
	defer cancel()
	view, done := p.locatingView(ctx)
	defer done()
	return record.Fetch(ctx, true).Masked(p.Credentials(), reveal).Detail(view), nil
}

// StartArchive begins a HAR of the requests from now on.
func (p *Page) StartArchive(options har.Options) error {
	if p.browser.archive.Load() != nil {
		return fault.New(fault.Rejected, "a HAR is being recorded already").WithHint("end it with `network har stop PATH`")
	}
	archive, err := har.Start(p.browser.requests, p.Credentials(), options)
	p.browser.archive.Store(archive)
	return err
}

// StopArchive writes the HAR. If that fails, the recording goes on.
func (p *Page) StopArchive(ctx context.Context, path, version string) (har.Saved, error) {
	archive := p.browser.archive.Load()
	if archive == nil {
		return har.Saved{}, fault.New(fault.Rejected, "no HAR is being recorded").
			WithHint("begin one with `network har start`")
	}
	saved, err := archive.Save(ctx, path, version)
	if err == nil {
		p.browser.archive.Store(nil)
		archive.Close()
	}
	return saved, err
}
