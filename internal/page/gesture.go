package page

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// gesture is the input that a page should expect next.
type gesture struct {
	// kind is click, press, hover or keys. Without one the input is not watched.
	kind     string
	target   Element
	releases int
	// edits is true if the input changes what a field holds.
	edits bool
	// aimed, if set, has the target aimed at first, and receives the result.
	aimed *aimed
	// at, if set, is the point in the target to aim at.
	at *Spot
}

type armedFrame struct {
	Before  *frameCapture     `json:"before"`
	Aimed   *aimed            `json:"aimed"`
	Carried []json.RawMessage `json:"carried"`
	// Woke is true if reins has scrolled a page that watches what is in view.
	Woke bool `json:"woke"`
}

func (a *action) token() string { return fmt.Sprint(a.serial, ".", a.gestures) }

// arm prepares the page and its frames for a piece of input. The first time it also captures the page.
func (a *action) arm(ctx context.Context, next gesture) error {
	const mostScrolls = 3
	for scrolls := 1; ; scrolls++ {
		a.woke = false
		if err := a.armOnce(ctx, next); err != nil || !a.woke || scrolls == mostScrolls {
			return err
		}
		a.frames = 2
		if err := a.settleWithin(ctx, min(a.options.Settle, a.options.Timeout/2)); err != nil {
			return err
		}
	}
}

func (a *action) armOnce(ctx context.Context, next gesture) error {
	documents, err := a.Documents(ctx)
	if err != nil {
		return err
	}
	a.gestures++
	a.tab.answeredIn.Store(nil)
	a.settled = false
	if next.target.Document != nil {
		a.diff.Target = next.target.Node.Key()
	}
	var visited []engine.Document
	var carried []json.RawMessage
	visit := func(ctx context.Context, document engine.Document, capture Args) (*frameCapture, error) {
		a.mu.Lock()
		if visited = append(visited, document); !slices.Contains(a.armed, document) {
			a.armed = append(a.armed, document)
		}
		a.mu.Unlock()
		with := Args{
			"serial": a.serial, "capture": capture, "token": a.token(), "gesture": next.kind,
			"releases": max(next.releases, 1), "edits": next.edits, "at": next.at,
		}
		if document == next.target.Document {
			with["record"], with["aims"], with["piggybacks"] = next.target.Node.Record, next.aimed != nil,
				a.piggybacksFor(document)
		}
		answer, err := Call(ctx, document, jsArm(with))
		if document == next.target.Document {
			carried, a.woke = answer.Carried, answer.Woke
		}
		if answer.Aimed != nil {
			*next.aimed = *answer.Aimed
			a.diff.Target.ID = answer.Aimed.Node.ID
		}
		return answer.Before, about(err, next.target.Node)
	}
	if a.documents == nil {
		a.started = time.Now()
		a.state, _ = a.tab.State()
		a.before, err = a.stitch(
			ctx,
			documents[0],
			documents,
			func(ctx context.Context, document engine.Document) (*frameCapture, error) {
				return visit(ctx, document, Args{"budget": a.options.Budget})
			},
		)
		if err != nil {
			a.abandon(ctx)
			return err
		}
		a.documents = documents
	}
	var rest []engine.Document
	for document := next.target.Document; document != nil; document = document.Parent() {
		rest = append(rest, document)
	}
	for _, document := range a.involved(documents) {
		if !slices.Contains(rest, document) {
			rest = append(rest, document)
		}
	}
	rest = slices.DeleteFunc(rest, func(document engine.Document) bool { return slices.Contains(visited, document) })
	_, err = InEach(ctx, rest, func(ctx context.Context, document engine.Document) (*frameCapture, error) {
		return visit(ctx, document, nil)
	})
	if err != nil {
		return err
	}
	return a.runPiggybacks(ctx, carried)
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

// arrived reports whether the input that was just sent reached its target. Input that went
// astray was cancelled by the page script, and gives a refusal that may be retried.
func (a *action) arrived(ctx context.Context, target Element, sendErr error) error {
	if a.noted() == "done" {
		if isInterruption(sendErr) {
			return nil
		}
		return sendErr
	}
	state, err := "", sendErr
	if err == nil {
		state, err = Call(ctx, target.Document, jsGestureOutcome())
	}
	// Such an engine's keys may fire none of the events that are watched. A fill is still read back.
	if sendErr == nil && (state == "waiting" || isGone(err)) && a.lacks(engine.RealInput) {
		a.skip("real input arrived")
		return nil
	}
	if isGone(err) || isInterruption(err) {
		if a.awaitNote(ctx) {
			return nil
		}
		if isGone(err) {
			return fault.New(fault.Navigation, "the page was replaced before the input was seen to reach %s",
				a.Describe(target.Node)).
				WithHint("take a new snapshot")
		}
	}
	if err != nil || state == "done" {
		return about(err, target.Node)
	}
	if state == "pressed" {
		return about(
			&Refusal{
				Code: fault.Failed, Reason: "was pressed, but the release did not reach it",
				Hint: "look at the page with `snapshot`", Final: true,
			},
			target.Node,
		)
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
func (a *action) wentAstray(ctx context.Context, target Element) error {
	states, err := InEach(ctx, a.armed, func(ctx context.Context, document engine.Document) (string, error) {
		return Call(ctx, document, jsGestureOutcome())
	})
	if err != nil {
		return about(err, target.Node)
	}
	hint := "something outside the page may be in the way; try `press Escape`, then again"
	if target.Document.Parent() != nil {
		hint += "; in a real window, a frame of another site gets no input beyond the window's edge, so keep `set " +
			"viewport` within it"
	}
	return about(
		&Refusal{
			Code: fault.Failed, Reason: "did not receive the input", Final: !slices.Contains(states, "missed"), Hint: hint,
		},
		target.Node,
	)
}

// send delivers input that nothing watches. A dialog that it opens is a result, not a failure.
func (a *action) send(ctx context.Context, edits bool, deliver func(ctx context.Context) error) error {
	if err := a.Retry(ctx, func(ctx context.Context) error { return a.arm(ctx, gesture{edits: edits}) }); err != nil {
		return err
	}
	ctx, cancel := a.Bounded(ctx)
	defer cancel()
	if err := deliver(ctx); !isInterruption(err) {
		return err
	}
	return nil
}
