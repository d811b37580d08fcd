package page

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/snapshot"
)

// Acted is an action's reply.
type Acted struct {
	// Meanwhile is what the page had done by itself since the last reply.
	Meanwhile []string `json:"meanwhile,omitempty"`
	// Done has a line for each thing that was done.
	Done  []string `json:"done"`
	URL   string   `json:"url"`
	Title string   `json:"title"`
	// Navigated is true if the tab holds another document or route.
	Navigated bool `json:"navigated"`
	// Snapshot is the new page, where that is more useful than Changes.
	Snapshot string    `json:"snapshot,omitempty"`
	Changes  []string  `json:"changes"`
	Tabs     []TabInfo `json:"tabs,omitempty"`
	// MoreTabs counts the new tabs that are not listed.
	MoreTabs     int            `json:"more_tabs,omitempty"`
	Downloads    []Download     `json:"downloads,omitempty"`
	Dialog       *engine.Dialog `json:"dialog,omitempty"`
	ProblemLines []string       `json:"trouble"`
	// Busy is what had not ended at the cap on settling.
	Busy []string `json:"busy,omitempty"`
	// Skipped are the checks that this engine cannot make.
	Skipped []string `json:"skipped,omitempty"`
	// NotSubmitted is set if the browser's validation stopped a form. It is among ProblemLines too.
	NotSubmitted string `json:"-"`

	quiet bool
	// selfEvident is true if Done itself names a change, so "no change" would be untrue.
	selfEvident bool
}

// Action returns the result itself, so that a result which embeds it is known for an action's.
func (r Acted) Action() Acted { return r }

// Problems are the lines that begin with "!".
func (r Acted) Problems() []string { return r.ProblemLines }

// Text is the reply as the shell shows it.
func (r Acted) Text() string {
	var lines []string
	if !r.quiet {
		lines = slices.Concat(r.Done, r.Changes)
		if r.Snapshot != "" {
			lines = append(lines, r.Snapshot)
		}
		for _, opened := range r.Tabs {
			lines = append(lines, "+ tab "+opened.line())
		}
		if r.MoreTabs > 0 {
			lines = append(lines, "+ "+display.Count(r.MoreTabs, "more tab")+"; `tab list` shows them")
		}
		for _, download := range r.Downloads {
			lines = append(lines, "+ "+download.line())
		}
		if len(lines) == len(r.Done) && r.Dialog == nil && !r.selfEvident {
			lines = append(lines, "no change")
		}
		for i, line := range r.Meanwhile {
			lines = slices.Insert(lines, i, "meanwhile "+line)
		}
	}
	for _, line := range r.ProblemLines {
		lines = append(lines, "! "+line)
	}
	if len(r.Skipped) > 0 && !r.quiet {
		lines = append(lines, "checks that this engine skips: "+strings.Join(r.Skipped, ", "))
	}
	if len(r.Busy) > 0 && !r.quiet {
		lines = append(lines, "still busy: "+strings.Join(r.Busy, ", "))
	}
	return strings.Join(lines, "\n")
}

// summary is the part of the reply that needs no answer from the page.
func (a *action) summary() Acted {
	state, _ := a.tab.State()
	result := Acted{
		Done: append([]string{}, a.done...), URL: state.URL, Changes: []string{}, ProblemLines: []string{},
		Skipped: a.skipped,
		Dialog:  state.Dialog, Busy: slices.Compact(a.busy[:min(len(a.busy), 4)]), quiet: a.options.Quiet,
		selfEvident: len(a.diff.Announced) > 0,
	}
	a.browser.mu.Lock()
	a.tab.reportBlocked()
	result.ProblemLines = append(result.ProblemLines, a.tab.problems.drain(state.URL, a.options.Budget/3)...)
	var failed []string
	result.Downloads, failed = a.browser.downloads.drain()
	result.ProblemLines = append(result.ProblemLines, failed...)
	if a.tab.chooser != nil && !a.chooserExpected {
		result.ProblemLines = append(result.ProblemLines, "a file chooser opened and was left unanswered; use `upload TARGET FILE`")
	}
	a.browser.mu.Unlock()
	result.Tabs, result.MoreTabs = a.announcePopups()
	if state.Dialog != nil {
		result.ProblemLines = append(result.ProblemLines,
			describeDialog(state.Dialog)+" is open; answer with `dialog accept` or `dialog dismiss`")
	}
	return result
}

// announcePopups takes all tabs that the caller has not been told of, so that none is left for a later action.
func (a *action) announcePopups() (listed []TabInfo, more int) {
	const mostListed = 5
	var popups []*tab
	a.browser.mu.Lock()
	for _, each := range a.browser.tabs {
		if !each.announced {
			each.announced, popups = true, append(popups, each)
		}
	}
	a.browser.mu.Unlock()
	// The action's own are the latest, and must not be the ones left out.
	first := max(slices.IndexFunc(popups, func(popup *tab) bool { return popup.opened.After(a.started) }), 0)
	for _, popup := range slices.Concat(popups[first:], popups[:first])[:min(len(popups), mostListed)] {
		state, _ := popup.State()
		listed = append(listed, TabInfo{ID: popup.id, URL: state.URL, Earlier: !popup.opened.After(a.started)})
	}
	return listed, len(popups) - len(listed)
}

type stoppedField struct {
	Node    snapshot.Node `json:"node"`
	Message string        `json:"message"`
}

type frameEnd struct {
	Capture  *frameCapture  `json:"capture"`
	Stopped  []stoppedField `json:"stopped"`
	Messages []string       `json:"messages"`
	// Selected is the text that the action has selected, and Pictures are the elements that it gave another picture.
	Selected string          `json:"selected"`
	Pictures []snapshot.Node `json:"pictures"`
}

// finish ends the action in every involved document, and captures the page.
func (a *action) finish(ctx context.Context) (after *snapshot.Capture, stopped []stoppedField, err error) {
	documents, err := a.Documents(ctx)
	if err != nil {
		return nil, nil, err
	}
	rest := a.involved(documents)
	end := func(ctx context.Context, document engine.Document, report Args) (*frameCapture, error) {
		ended, err := Call(ctx, document, jsFinish(report))
		a.mu.Lock()
		defer a.mu.Unlock()
		rest = slices.DeleteFunc(rest, func(each engine.Document) bool { return each == document })
		stamp(ended.Pictures, document)
		a.messages, a.pictures = append(a.messages, ended.Messages...), append(a.pictures, ended.Pictures...)
		a.selected = cmp.Or(a.selected, ended.Selected)
		for _, field := range ended.Stopped {
			field.Node.Document = document.ID()
			stopped = append(stopped, field)
		}
		return ended.Capture, err
	}
	after, err = a.stitch(
		ctx,
		documents[0],
		documents,
		func(ctx context.Context, document engine.Document) (*frameCapture, error) {
			// A page that will be neither printed nor compared need not be read.
			return end(ctx, document, Args{"budget": a.options.Budget, "unseen": a.options.Quiet})
		},
	)
	if err != nil {
		return nil, nil, err
	}
	_, _ = InEach(ctx, slices.Clone(rest), func(ctx context.Context, document engine.Document) (*frameCapture, error) {
		ctx, cancel := FrameContext(ctx, 0)
		defer cancel()
		return end(ctx, document, nil)
	})
	return after, stopped, nil
}

func (a *action) report(ctx context.Context) (Acted, error) {
	var after *snapshot.Capture
	var stopped []stoppedField
	err := a.Retry(ctx, func(limited context.Context) (err error) {
		// The page may leave by itself just after it had come to rest.
		if after, stopped, err = a.finish(limited); isGone(err) {
			if err := a.settle(ctx); err != nil {
				return err
			}
		}
		return err
	})
	if err != nil {
		return Acted{}, err
	}
	state, _ := a.tab.State()
	if state.LoadError != nil && state.Commits != a.state.Commits {
		return Acted{}, state.LoadError
	}
	after.URL = state.URL
	a.readFailedBodies(ctx)
	a.placeProblems(ctx)
	result := a.summary()
	result.Title = after.Title
	for _, field := range stopped {
		result.ProblemLines = append(result.ProblemLines, a.describeStopped(field))
		result.NotSubmitted = cmp.Or(result.NotSubmitted, a.describeStopped(field))
	}
	a.describeOutcome(ctx, &result, after)
	a.noteDialogs(a.before)
	a.remember(after)
	return result, nil
}

func (a *action) describeStopped(field stoppedField) string {
	return "not submitted: " + a.Describe(field.Node) + " says " + display.Quote(field.Message)
}

// describeOutcome adds the new page or the changes, in what is left of the budget.
func (a *action) describeOutcome(ctx context.Context, result *Acted, after *snapshot.Capture) {
	// Where more than this share of lines differs after a route change, it is another page.
	const anotherPage = 0.4
	newDocument := a.isInNewDocument()
	result.Navigated = newDocument || after.URL != a.state.URL
	a.tab.starting, a.tab.wasBusy, a.tab.actedAt = result.Navigated, len(a.busy) > 0, a.started
	if result.quiet {
		return
	}
	if !newDocument && a.before != nil {
		result.Meanwhile = a.meanwhile()
	}
	budget := a.options.Budget
	if budget > 0 {
		budget = max(budget-len(result.Text())-1, MinBudget)
	}
	if newDocument || a.showsPage {
		result.Snapshot = a.arrival(ctx, after, !a.unfolded && (after.URL != a.state.URL || !a.showsPage), budget)
		return
	}
	if a.before == nil {
		return // A navigation that was called off.
	}
	a.diff.Seen = &a.tab.seen
	changes := snapshot.Diff(a.known(after), after, a.diff)
	if result.Navigated && changes.Share > anotherPage {
		result.Snapshot = a.arrival(ctx, after, true, budget)
		return
	}
	if result.Navigated || after.Title != a.before.Title {
		heading := "~ " + display.Shorten(after.Heading(), max(budget/3, MinBudget/3))
		if result.Changes = append(result.Changes, heading); budget > 0 {
			budget -= len(heading) + 1
		}
	}
	unlined := a.unlinedChanges(changes)
	if budget > 0 {
		budget = max(budget-len(strings.Join(unlined, "\n")), MinBudget/2)
	}
	result.Changes = append(append(result.Changes, changes.Lines(a.Refs(), budget, &a.tab.seen)...), unlined...)
}

// arrival prints a page that the caller has just come to, folding what the last page had too.
func (a *action) arrival(ctx context.Context, capture *snapshot.Capture, fold bool, budget int) string {
	shown := *capture
	if fold {
		shown.Nodes = snapshot.Fold(capture.Nodes, snapshot.Folding{
			Last: a.tab.landmarks, Used: a.used,
			Enclose: func(first, last *snapshot.Node) int { return a.enclose(ctx, first, last) },
		})
	}
	rendered := snapshot.Render(&shown, capture.Heading(), a.Refs(), budget)
	a.tab.landmarks = snapshot.LandmarksOf(rendered.Shown)
	a.tab.seen.Add(rendered.Shown...)
	return rendered.Text
}

// enclose gives 0 if the page does not answer, and the lines are then printed as they are.
func (p *Page) enclose(ctx context.Context, first, last *snapshot.Node) (record int) {
	ctx, cancel := FrameContext(ctx, 0)
	defer cancel()
	if documents, err := p.Documents(ctx); err == nil && documents[0].ID() == first.Document {
		record, _ = Call(ctx, documents[0], jsEnclose(first.Record, last.Record))
	}
	return record
}

// known is what the caller knows of the page. Once a modal closes, that includes what was beneath it.
func (a *action) known(after *snapshot.Capture) *snapshot.Capture {
	if !a.before.Modal || after.Modal || a.tab.beneath == nil {
		return a.before
	}
	known := *a.tab.beneath
	inModal := map[snapshot.Key]bool{}
	for i := range a.before.Nodes {
		inModal[a.before.Nodes[i].Key()] = true
	}
	behind := slices.DeleteFunc(slices.Clone(known.Nodes), func(node snapshot.Node) bool { return inModal[node.Key()] })
	known.Nodes = slices.Concat(a.before.Nodes, behind)
	return &known
}

// MinBudget holds a heading and a note on what was left out.
const MinBudget = 250

// ValidateBudget refuses a budget in which nothing useful fits.
func ValidateBudget(budget int) error {
	if budget != 0 && budget < MinBudget {
		return fault.New(fault.Usage, "a budget of %d bytes is below the least, %d", budget, MinBudget).
			WithHint("for no limit use --all")
	}
	return nil
}
