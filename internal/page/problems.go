package page

import (
	"context"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/engine"
)

// MostProblems bounds each list of Problems.
const MostProblems = 200

// Problems is what has gone wrong in a session's tabs, each thing once. Unlike an action's
// own list, it is kept after it has been reported.
type Problems struct {
	ConsoleErrors  []string `json:"console_errors"`
	FailedRequests []string `json:"failed_requests"`
}

// Text has a line for each.
func (p Problems) Text() string {
	if lines := slices.Concat(p.ConsoleErrors, p.FailedRequests); len(lines) > 0 {
		return "! " + strings.Join(lines, "\n! ")
	}
	return "no console errors and no failed requests"
}

// sessionProblems is Problems before any source map has been read.
type sessionProblems struct{ console, requests []problem }

func (p *sessionProblems) note(event engine.Event) {
	list := &p.console
	switch event.(type) {
	case engine.ConsoleError, engine.Exception:
	case engine.RequestFailed, engine.Blocked:
		list = &p.requests
	default:
		return
	}
	_, entry := problemOf(event)
	if entry.body = nil; entry.before != "" && len(*list) < MostProblems && !slices.ContainsFunc(*list, entry.isLike) {
		*list = append(*list, entry)
	}
}

// Problems lists them, and with forget starts afresh. It answers even if the page does not.
func (p *Page) Problems(forget bool) Problems {
	p.browser.mu.Lock()
	known := p.browser.problems
	if forget {
		p.browser.problems = sessionProblems{}
	}
	p.browser.mu.Unlock()
	view, done := p.locatingView(context.Background())
	defer done()
	view.Address = func(url string) string { return display.Shorten(display.Address(url), longestProblem) }
	spell := func(entries []problem) []string {
		lines := []string{}
		for _, entry := range entries {
			entry = entry.placed(view)
			// A full list keeps its length, by which a check knows that there may have been more.
			if line := entry.before + display.Shorten(entry.url, longestProblem) + entry.after; len(entries) == MostProblems ||
				!slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
		return lines
	}
	return Problems{spell(known.console), spell(known.requests)}
}
