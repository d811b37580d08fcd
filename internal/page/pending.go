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
}

// problemLog holds what went wrong in a tab since the last reply that reported trouble.
type problemLog struct {
	entries []problem
	dropped int
}

func problemOf(event engine.Event) (engine.Tab, problem) {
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
		return e.Tab, problem{before: "console " + display.QuoteBriefly(e.Text)}
	case engine.Exception:
		entry := problem{before: "exception " + display.QuoteBriefly(e.Text)}
		if e.URL != "" {
			entry.before, entry.url, entry.after = entry.before+" at ", display.Address(e.URL), fmt.Sprint(":", e.Line)
		}
		return e.Tab, entry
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
	at := slices.IndexFunc(l.entries, func(known problem) bool {
		return known.before == entry.before && known.url == entry.url && known.after == entry.after
	})
	switch {
	case at >= 0:
		l.entries[at].count++
		l.entries[at].body = entry.body
	case len(l.entries) < mostPending || entry.vital && len(l.entries) < 2*mostPending:
		entry.count = 1
		l.entries = append(l.entries, entry)
	default:
		l.dropped++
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

// drain empties the log into lines of at most room bytes together, or without limit for 0.
func (l *problemLog) drain(pageURL string, room int) []string {
	var lines []string
	used := 0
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
	state, _ := p.tab.State()
	p.browser.mu.Lock()
	defer p.browser.mu.Unlock()
	pending := problemLog{entries: slices.Clone(p.tab.problems.entries), dropped: p.tab.problems.dropped}
	return pending.drain(state.URL, p.options.Budget/3)
}
