package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reins/reins/internal/engine"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/snapshot"
)

// action is one command's input to a page, from the baseline before it to the report after.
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
	// delivered tells that all input has arrived and nothing is left to check.
	delivered bool
	settled   bool
	// frames is how many frames must pass before the page has seen the input.
	frames int
	busy   []string
	// skipped are the checks that the engine cannot make.
	skipped []string
	// messages are what live regions said meanwhile.
	messages []string
	diff     snapshot.DiffOptions
	// showsPage asks for a snapshot where changes would be reported; unfolded for all of it.
	showsPage, unfolded bool
	chooserExpected     bool
}

// act runs an action's steps, waits for the consequences and reports them.
func (p *Page) act(ctx context.Context, steps func(a *action) error) (Acted, error) {
	p.browser.lastAction++
	a := &action{Page: p, serial: p.browser.lastAction, started: time.Now()}
	a.diff.Announced = map[snapshot.Key]string{}
	a.state, _ = p.tab.State()
	p.browser.mu.Lock()
	p.tab.reportBlocked()
	p.tab.trouble.makeRoom()
	p.tab.chooser, a.downloads = nil, p.browser.downloads.begun
	p.browser.mu.Unlock()
	if a.state.Dialog != nil {
		return Acted{}, engine.ErrDialog
	}
	p.tab.interrupted = nil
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
		result.Trouble = append(result.Trouble, fmt.Sprintf("tab %s closed itself; choose another with `tab ID`", a.tab.id))
		return result, nil
	default:
		a.abandon(ctx)
	}
	return Acted{}, a.undone(a.done, err)
}

// abandon stops the watching that arm began, even for a cancelled command.
func (a *action) abandon(ctx context.Context) {
	const patience = 200 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	_, _ = inEach(ctx, a.armed, func(ctx context.Context, document engine.Document) (any, error) {
		return call[any](ctx, document, "finish", args{})
	})
}

// did records a step for the reply.
func (a *action) did(verb string, target element, detail ...string) {
	a.used = append(a.used, target.node.Label())
	a.done = append(a.done, strings.Join(append([]string{verb, a.name(target.node)}, detail...), " "))
}

// gesture is the input that a page should expect next.
type gesture struct {
	// kind is click, press, hover or keys. Without one the input is not watched.
	kind     string
	target   element
	releases int
	// edits tells that the input changes what a field holds.
	edits bool
	// aimed, if set, has the target aimed at first, and receives the result.
	aimed *aimed
}

type armedFrame struct {
	Before  *frameCapture     `json:"before"`
	Aimed   *aimed            `json:"aimed"`
	Carried []json.RawMessage `json:"carried"`
}

func (a *action) token() string { return fmt.Sprint(a.serial, ".", a.gestures) }

// arm prepares the page and its frames for a piece of input. The first time it also takes the baseline.
func (a *action) arm(ctx context.Context, next gesture) error {
	documents, err := a.Page.documents(ctx)
	if err != nil {
		return err
	}
	a.gestures++
	a.settled = false
	if next.target.document != nil {
		a.diff.Target = next.target.node.Key()
	}
	var visited []engine.Document
	var carried []json.RawMessage
	visit := func(ctx context.Context, document engine.Document, baseline args) (*frameCapture, error) {
		a.mu.Lock()
		if visited = append(visited, document); !slices.Contains(a.armed, document) {
			a.armed = append(a.armed, document)
		}
		a.mu.Unlock()
		with := args{"serial": a.serial, "baseline": baseline, "token": a.token(), "gesture": next.kind, "releases": max(next.releases, 1), "edits": next.edits}
		if document == next.target.document {
			with["record"], with["aims"], with["errands"] = next.target.node.Record, next.aimed != nil, a.errandsFor(document)
		}
		answer, err := call[armedFrame](ctx, document, "arm", with)
		if document == next.target.document {
			carried = answer.Carried
		}
		if answer.Aimed != nil {
			*next.aimed = *answer.Aimed
			a.diff.Target.ID = answer.Aimed.Node.ID
		}
		return answer.Before, about(err, next.target.node)
	}
	if a.documents == nil {
		a.started = time.Now()
		a.state, _ = a.tab.State()
		a.before, err = stitch(ctx, documents[0], documents, func(ctx context.Context, document engine.Document) (*frameCapture, error) {
			return visit(ctx, document, args{"budget": a.options.Budget})
		})
		if err != nil {
			a.abandon(ctx)
			return err
		}
		a.documents = documents
	}
	var rest []engine.Document
	for document := next.target.document; document != nil; document = document.Parent() {
		rest = append(rest, document)
	}
	for _, document := range a.involved(documents) {
		if !slices.Contains(rest, document) {
			rest = append(rest, document)
		}
	}
	rest = slices.DeleteFunc(rest, func(document engine.Document) bool { return slices.Contains(visited, document) })
	_, err = inEach(ctx, rest, func(ctx context.Context, document engine.Document) (*frameCapture, error) {
		return visit(ctx, document, nil)
	})
	if err != nil {
		return err
	}
	return a.runErrands(ctx, carried)
}

// involved picks the documents that the action may have set going: the top one, those
// that were armed, and those that are new.
func (a *action) involved(documents []engine.Document) []engine.Document {
	return slices.DeleteFunc(slices.Clone(documents), func(document engine.Document) bool {
		return document.Parent() != nil && !slices.Contains(a.armed, document) && slices.Contains(a.documents, document)
	})
}

// noted is the page script's last word on the present gesture.
func (a *action) noted() string {
	a.browser.mu.Lock()
	defer a.browser.mu.Unlock()
	state, _ := strings.CutPrefix(a.tab.note, a.token()+" ")
	return state
}

// arrived tells whether the input that was just sent reached its target. Input that went
// astray was cancelled by the page script, and gives a refusal that may be retried.
func (a *action) arrived(ctx context.Context, target element, sendErr error) error {
	if a.noted() == "done" {
		if errors.Is(sendErr, engine.ErrDialog) || errors.Is(sendErr, engine.ErrTabClosed) {
			return nil
		}
		return sendErr
	}
	state, err := "", sendErr
	if err == nil {
		state, err = call[string](ctx, target.document, "gestureOutcome", nil)
	}
	// Such an engine's keys may fire none of the events that are watched. A fill is still read back.
	if sendErr == nil && (state == "waiting" || isGone(err)) && a.lacks(engine.RealInput) != "" {
		a.skip("real input arrived")
		return nil
	}
	if isGone(err) || errors.Is(err, engine.ErrDialog) || errors.Is(err, engine.ErrTabClosed) {
		if a.awaitNote(ctx) {
			return nil
		}
		if isGone(err) {
			return fault.New(fault.Navigation, "the page was replaced before the input was seen to reach %s", a.name(target.node)).WithHint("take a new snapshot")
		}
	}
	if err != nil || state == "done" {
		return about(err, target.node)
	}
	if state == "pressed" {
		return about(&refusal{Code: fault.Failed, Reason: "was pressed, but the release did not reach it", Hint: "look at the page with `snapshot`", Final: true}, target.node)
	}
	return a.wentAstray(ctx, target)
}

// awaitNote waits briefly for word of a press, which travels apart from the browser's own answer.
func (a *action) awaitNote(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	for {
		changed := a.browser.nextEvent()
		if state := a.noted(); state == "done" || state == "pressed" {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

// wentAstray allows another try only if some frame is known to have cancelled the input.
func (a *action) wentAstray(ctx context.Context, target element) error {
	states, err := inEach(ctx, a.armed, func(ctx context.Context, document engine.Document) (string, error) {
		return call[string](ctx, document, "gestureOutcome", nil)
	})
	if err != nil {
		return about(err, target.node)
	}
	return about(&refusal{
		Code: fault.Failed, Reason: "did not receive the input", Final: !slices.Contains(states, "missed"),
		Hint: "something outside the page may be in the way; try `press Escape`, then again",
	}, target.node)
}

// send delivers input that nothing watches. A dialog that it opens is a result, not a failure.
func (a *action) send(ctx context.Context, edits bool, deliver func(ctx context.Context) error) error {
	if err := a.retry(ctx, func(ctx context.Context) error { return a.arm(ctx, gesture{edits: edits}) }); err != nil {
		return err
	}
	ctx, cancel := a.bounded(ctx)
	defer cancel()
	if err := deliver(ctx); !errors.Is(err, engine.ErrDialog) && !errors.Is(err, engine.ErrTabClosed) {
		return err
	}
	return nil
}
