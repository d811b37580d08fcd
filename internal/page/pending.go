package page

import (
	"context"
	"fmt"
	"html"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/engine"
)

const (
	mostPending    = 12
	longestProblem = 300
)

// problem is one line after "! ". A URL is kept apart, to be shortened against the page's own.
type problem struct {
	before, url, after string
	count              int
	// vital entries are kept even when the log is full.
	vital bool
	// body reads the answer to a failed request, until its start has been put in excerpt.
	body    engine.Body
	excerpt string
	// stack is where the page was at the time, until it has been placed and put in after.
	stack []engine.CallSite
	time  time.Time
	// logged is true for a console message, whose place is worth its room only in a file of the project.
	logged bool
}

func (e problem) isLike(other problem) bool {
	return e.before == other.before && e.url == other.url && e.after == other.after && slices.Equal(e.stack, other.stack)
}

// placed puts the place of the app's own innermost call on the line.
func (e problem) placed(view logs.View) problem {
	if len(e.stack) > 0 {
		call := logs.Blame(view.Placed(e.stack, e.time))
		if e.stack = nil; !e.logged || call.Original.File != "" && !call.Library {
			e.after = " at " + view.Line(call)
		}
	}
	return e
}

// keptStack bounds a stack, and hides the secrets in its addresses.
func keptStack(stack []engine.CallSite, hide func(string) string) (kept []engine.CallSite) {
	const deepest, longestURL = 12, 500
	for _, call := range stack[:min(len(stack), deepest)] {
		kept = append(kept,
			engine.CallSite{URL: display.Shorten(hide(call.URL), longestURL), Line: call.Line, Column: call.Column})
	}
	return kept
}

// problemLog holds what went wrong in a tab since the last reply that reported trouble.
type problemLog struct {
	entries []problem
	dropped int
}

func problemOf(event engine.Event) (engine.Tab, problem) {
	source, entry := describeProblem(event)
	entry.time = time.Now()
	return source, entry
}

func describeProblem(event engine.Event) (engine.Tab, problem) {
	switch e := event.(type) {
	case engine.Alerted:
		if e.Dismissed != "" {
			return e.Tab, problem{
				before: e.Dismissed + " " + display.QuoteBriefly(e.Message) + " (dismissed, since this engine cannot keep it open)",
				vital:  true,
			}
		}
		return e.Tab, problem{before: "alert " + display.QuoteBriefly(e.Message) + " (accepted)", vital: true}
	case engine.ConsoleError:
		return e.Tab, problem{before: "console " + display.QuoteBriefly(e.Text), stack: e.Stack, logged: true}
	case engine.Exception:
		return e.Tab, problem{before: "exception " + display.QuoteBriefly(e.Text), stack: e.Stack}
	case engine.Blocked:
		return e.Tab, problem{
			before: "blocked " + display.Address(e.Method) + " ", url: display.Address(e.URL), after: " (" + e.Reason + ")",
			vital: true,
		}
	case engine.RequestFailed:
		// The browser asks for an icon by itself, which is no fault of the page.
		if address, err := url.Parse(e.URL); err == nil && path.Base(address.Path) == "favicon.ico" {
			return nil, problem{}
		}
		entry := problem{before: fmt.Sprintf("%d %s ", e.Status, display.Address(e.Method)), url: display.Address(e.URL)}
		if entry.body = e.Body; e.Status == 0 {
			entry.before, entry.after = "failed "+display.Address(e.Method)+" ", " ("+e.Reason+")"
		}
		return e.Tab, entry
	default:
		return nil, problem{}
	}
}

func (l *problemLog) add(entry problem) {
	at, count := slices.IndexFunc(l.entries, entry.isLike), max(entry.count, 1)
	switch {
	case at >= 0:
		l.entries[at].count += count
		l.entries[at].body, l.entries[at].time = entry.body, entry.time
	case len(l.entries) < mostPending || entry.vital && len(l.entries) < 2*mostPending:
		entry.count = count
		l.entries = append(l.entries, entry)
	default:
		l.dropped += count
	}
}

// makeRoom keeps what happened between commands from crowding out an action's own trouble.
func (l *problemLog) makeRoom() {
	for i := len(l.entries) - 1; i >= mostPending/4; i-- {
		if !l.entries[i].vital {
			l.dropped += l.entries[i].count
			l.entries = slices.Delete(l.entries, i, i+1)
		}
	}
}

// place spells out the entries' stacks, and joins the entries that are then alike.
func (l *problemLog) place(view logs.View) {
	entries := l.entries
	l.entries = nil
	for _, entry := range entries {
		l.add(entry.placed(view))
	}
}

// placeProblems reads the source maps that the tab's problems need.
func (p *Page) placeProblems(ctx context.Context) {
	p.browser.mu.Lock()
	taken := p.tab.problems
	p.tab.problems = problemLog{}
	p.browser.mu.Unlock()
	if len(taken.entries) > 0 {
		view, done := p.locatingView(ctx)
		taken.place(view)
		done()
	}
	p.browser.mu.Lock()
	defer p.browser.mu.Unlock()
	for _, later := range p.tab.problems.entries {
		taken.add(later)
	}
	taken.dropped += p.tab.problems.dropped
	p.tab.problems = taken
}

// drain empties the log into lines of at most room bytes together, or without limit for 0.
func (l *problemLog) drain(pageURL string, room int) []string {
	var lines []string
	used := 0
	l.place(logs.View{Address: func(url string) string { return relativeTo(pageURL, display.Address(url)) }})
	for _, entry := range l.entries {
		line := entry.before + relativeTo(pageURL, entry.url) + entry.after + entry.excerpt
		if entry.count > 1 {
			line += fmt.Sprintf(" (%d times)", entry.count)
		}
		if used += len(line); room > 0 && used > room {
			l.dropped += entry.count
			continue
		}
		lines = append(lines, line)
	}
	if l.dropped > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", l.dropped))
	}
	*l = problemLog{}
	return lines
}

// readFailedBodies puts the start of each failed request's answer on its line, where the browser has it at hand.
func (p *Page) readFailedBodies(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	p.browser.mu.Lock()
	defer p.browser.mu.Unlock()
	for i := range len(p.tab.problems.entries) {
		if read := p.tab.problems.entries[i].body; read != nil {
			// Events only add to the log meanwhile.
			p.browser.mu.Unlock()
			body, _ := read(ctx)
			excerpt := excerptOf(p.Credentials().Hide(p.Secrets().Hide(string(body))))
			p.browser.mu.Lock()
			p.tab.problems.entries[i].body, p.tab.problems.entries[i].excerpt = nil, excerpt
		}
	}
}

// excerptOf quotes the start of a body. Of a web page that is its title.
func excerptOf(body string) string {
	const longest = 160
	if start, rest, isPage := strings.Cut(body, "<title>"); isPage &&
		strings.HasPrefix(strings.TrimSpace(start+"<"), "<") {
		body, _, _ = strings.Cut(rest, "</title>")
		body = html.UnescapeString(body)
	}
	if body = strings.Join(strings.Fields(body[:min(len(body), 20*longest)]), " "); body == "" {
		return ""
	}
	return " " + display.Quote(display.Shorten(strings.ToValidUTF8(body, ""), longest))
}

// relativeTo drops the origin of an address that shares it with the page.
func relativeTo(pageURL, address string) string {
	const longest = 160
	if own, err := url.Parse(pageURL); err == nil && own.Host != "" {
		if rest, ok := strings.CutPrefix(address, own.Scheme+"://"+own.Host+"/"); ok {
			address = "/" + rest
		}
	}
	return display.Shorten(address, longest)
}

// PendingProblems lists what has gone wrong in the tab and has not been reported yet.
func (p *Page) PendingProblems() []string {
	p.placeProblems(context.Background())
	state, _ := p.tab.State()
	p.browser.mu.Lock()
	defer p.browser.mu.Unlock()
	pending := problemLog{entries: slices.Clone(p.tab.problems.entries), dropped: p.tab.problems.dropped}
	return pending.drain(state.URL, p.options.Budget/3)
}
