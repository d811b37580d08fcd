package page

import (
	"context"
	"slices"
	"time"

	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/artifact/sourcemap"
	"github.com/reins/reins/internal/browser/engine"
)

// CompileError is a development server's report that it cannot build a file.
type CompileError struct {
	At      engine.Place
	Message string
	Time    time.Time
}

// noteBuild keeps a compile error until the next build, and logs it.
func (b *Browser) noteBuild(e engine.Compiled) {
	b.mu.Lock()
	known := b.tabOf(e.Tab)
	if known != nil && e.Message == "" {
		known.compileError = nil
	} else if known != nil {
		known.compileError = &CompileError{e.At, b.credentials.Hide(e.Message), time.Now()}
	}
	b.mu.Unlock()
	if known != nil && e.Message != "" {
		line := engine.Logged{Level: "error", Text: "Compile error: " + e.Message, Stack: []engine.CallSite{{Original: e.At}}}
		b.console.Add(line, known.id, &b.credentials)
	}
}

// CompileError is nil if the latest build that the tab heard of succeeded.
func (p *Page) CompileError() *CompileError {
	p.browser.mu.Lock()
	defer p.browser.mu.Unlock()
	if p.tab.compileError == nil {
		return nil
	}
	failure := *p.tab.compileError
	failure.At.File = sourcemap.Display(failure.At.File, p.options.Folder)
	return &failure
}

// LastShown is when the last action began, which is about when the caller last saw the page.
func (p *Page) LastShown() time.Time { return p.tab.actedAt }

// Arrived is when the tab's present document was requested, or zero if the log does not tell.
func (p *Page) Arrived() (requested time.Time) {
	for _, each := range p.SelectRequests(func(each logs.Record) bool { return each.Top && each.Status != 0 }) {
		requested = each.Started
	}
	return requested
}

// CatchUp reports, as an action does, how the page has changed by itself since the caller last saw it.
func (p *Page) CatchUp(ctx context.Context, edited time.Time, done ...string) (Acted, error) {
	// Frameworks gather hot updates for a moment before they render, on a timer that no action has set.
	const gathering = 100 * time.Millisecond
	return p.act(ctx, func(a *action) error {
		last := p.tab.last
		// Problems from before the last edit stay in the logs, but say nothing of the code as it is now.
		p.browser.mu.Lock()
		p.tab.problems.entries = slices.DeleteFunc(p.tab.problems.entries, func(each problem) bool {
			return !each.vital && each.time.Before(edited)
		})
		p.browser.mu.Unlock()
		if err := p.Retry(ctx, a.watch); err != nil {
			return err
		}
		a.done, a.frames = done, 2
		if last != nil && len(last.Nodes) > 0 && last.Nodes[0].Document == p.tab.document {
			a.before = last
		} else {
			a.showsPage, a.unfolded, p.tab.last = true, true, nil
		}
		return sleep(ctx, gathering)
	})
}
