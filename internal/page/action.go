package page

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/snapshot"
)

// action is one command's input to a page, from the capture before it to the report after.
type action struct {
	*Page
	serial  int
	started time.Time

	// What was there before.
	before    *snapshot.Capture
	state     engine.TabState
	documents []engine.Document
	downloads int

	mu    sync.Mutex
	armed []engine.Document

	gestures int
	// done holds a line for each thing that has happened.
	done []string
	// used holds the labels of the elements that it happened to.
	used []string
	// delivered is true if all input has arrived and nothing is left to check.
	delivered bool
	settled   bool
	// woke is true if a scroll to the target may have set the page going.
	woke bool
	// patient has settling wait even for a script that has outlasted an earlier wait.
	patient bool
	// skips is true if the page's offer to skip time is to be accepted.
	skips bool
	// frames is how many frames must pass before the page has seen the input.
	frames int
	busy   []string
	// skipped are the checks that the engine cannot make.
	skipped []string
	// messages are what live regions said meanwhile.
	messages []string
	pictures []snapshot.Node
	selected string
	diff     snapshot.DiffOptions
	// showsPage asks for a snapshot where changes would be reported; unfolded for all of it.
	showsPage, unfolded bool
	chooserExpected     bool
	// resume, if set, goes on with the action once a dialog has been answered.
	resume func(ctx context.Context, accepted bool) error
}

// act runs an action's steps, waits for the consequences and reports them.
func (p *Page) act(ctx context.Context, steps func(a *action) error) (Acted, error) {
	p.browser.lastAction++
	a := &action{Page: p, serial: p.browser.lastAction, started: time.Now()}
	a.diff.Announced = map[snapshot.Key]string{}
	a.state, _ = p.tab.State()
	p.browser.mu.Lock()
	p.tab.reportBlocked()
	p.tab.problems.makeRoom()
	p.tab.chooser, a.downloads = nil, p.browser.downloads.begun
	p.browser.mu.Unlock()
	if a.state.Dialog != nil {
		return Acted{}, engine.ErrDialog
	}
	p.tab.interrupted, p.acting = nil, true
	defer func() { p.acting = false }()
	return a.conclude(ctx, steps(a))
}

func (a *action) conclude(ctx context.Context, err error) (Acted, error) {
	if err == nil {
		a.delivered = true
		if !a.settled {
			err = a.settle(ctx)
		}
	}
	var result Acted
	if err = a.unlessBlocked(err); err == nil {
		result, err = a.report(ctx)
	}
	switch {
	case err == nil:
		return result, nil
	case errors.Is(err, engine.ErrDialog):
		if a.tab.interrupted = a; a.delivered && !a.showsPage {
			return a.summary(), nil
		}
	case errors.Is(err, engine.ErrTabClosed) && a.delivered:
		result = a.summary()
		result.selfEvident = true
		result.ProblemLines = append(result.ProblemLines, fmt.Sprintf("tab %s closed itself; choose another with `tab ID`", a.tab.id))
		return result, nil
	default:
		a.abandon(ctx)
	}
	return Acted{}, a.afterSteps(a.done, err)
}

// abandon stops the watching that arm began, even for a cancelled command.
func (a *action) abandon(ctx context.Context) {
	const patience = 200 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	_, _ = InEach(ctx, a.armed, func(ctx context.Context, document engine.Document) (any, error) {
		return Call(ctx, document, jsDisarm())
	})
}

// did records a step for the reply.
func (a *action) did(verb string, target Element, detail ...string) {
	a.used = append(a.used, target.Node.Label())
	if target.Node.Row != "" {
		detail = append([]string{"in " + display.Quote(target.Node.Row)}, detail...)
	}
	a.done = append(a.done, strings.Join(append([]string{verb, a.Describe(target.Node)}, detail...), " "))
}

// isInterruption tells the errors that input may cause by arriving.
func isInterruption(err error) bool {
	return errors.Is(err, engine.ErrDialog) || errors.Is(err, engine.ErrTabClosed)
}

func (a *action) isInNewDocument() bool {
	return len(a.documents) == 0 || a.documents[0].ID() != a.tab.document
}
