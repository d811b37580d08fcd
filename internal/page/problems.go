package page

import (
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

func (p *Problems) note(event engine.Event) {
	list := &p.ConsoleErrors
	switch event.(type) {
	case engine.ConsoleError, engine.Exception:
	case engine.RequestFailed, engine.Blocked:
		list = &p.FailedRequests
	default:
		return
	}
	_, entry := problemOf(event)
	line := entry.before + display.Shorten(entry.url, longestProblem) + entry.after
	if line != "" && len(*list) < MostProblems && !slices.Contains(*list, line) {
		*list = append(*list, line)
	}
}

// Problems lists them, and with forget starts afresh. It asks nothing of the page.
func (p *Page) Problems(forget bool) Problems {
	p.browser.mu.Lock()
	defer p.browser.mu.Unlock()
	known := p.browser.problems
	if forget {
		p.browser.problems = Problems{}
	}
	return Problems{append([]string{}, known.ConsoleErrors...), append([]string{}, known.FailedRequests...)}
}
