package page

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/script"
	"github.com/reins/reins/internal/page/snapshot"
)

// Refusal is why an element cannot be used. Unless it is final it means "not yet", and only
// the last one is put into words, so that nodes nobody saw use up no refs.
type Refusal struct {
	Code    fault.Code      `json:"code"`
	Reason  string          `json:"reason"`
	Quote   *string         `json:"quote"`
	Other   *snapshot.Node  `json:"other"`
	Hint    string          `json:"hint"`
	Offers  []snapshot.Node `json:"offers"`
	Choices []string        `json:"choices"`
	Final   bool            `json:"final"`
	// Removed marks a stale ref whose element has left the page.
	Removed bool `json:"removed"`
	// NeedsClick marks a field in another site's frame, which WebKit lets no script focus until it has been used.
	NeedsClick bool `json:"needsClick"`

	advice fault.Advice
	// The sentence begins with the node, or else with subject.
	node    *snapshot.Node
	Subject string
}

func (r *Refusal) Error() string { return string(r.Code) + ": " + r.Reason }

// Refused reports whether the error is a refusal with one of the codes.
func Refused(err error, codes ...fault.Code) (*Refusal, bool) {
	r, ok := errors.AsType[*Refusal](err)
	for _, code := range codes {
		if ok && r.Code == code {
			return r, true
		}
	}
	return r, ok && len(codes) == 0
}

// about makes a node the subject of a refusal.
func about(err error, node snapshot.Node) error {
	if r, ok := Refused(err); ok && r.node == nil && r.Subject == "" {
		r.node = &node
	}
	return err
}

// Finally makes a refusal final.
func Finally(err error) error {
	if r, ok := Refused(err); ok {
		r.Final = true
	}
	return err
}

// Call runs a method of the page script, and loads the part that has it if the document lacks that.
func Call[R any](ctx context.Context, document engine.Document, js ScriptCall[R]) (R, error) {
	var answer struct {
		Value    R        `json:"value"`
		Refusal  *Refusal `json:"refusal"`
		Unloaded bool     `json:"unloaded"`
	}
	err := document.Call(ctx, js.Method, js.With, &answer)
	if err == nil && answer.Unloaded {
		if answer.Unloaded, err = false, document.Load(ctx, script.Part(js.Method)); err == nil {
			err = document.Call(ctx, js.Method, js.With, &answer)
		}
	}
	if err == nil && answer.Unloaded {
		err = fmt.Errorf("the page script has no method %s", js.Method)
	}
	if err != nil {
		return answer.Value, err
	}
	if r := answer.Refusal; r != nil {
		stamp(r.Offers, document)
		return answer.Value, r
	}
	return answer.Value, nil
}

func stamp(nodes []snapshot.Node, document engine.Document) {
	for i := range nodes {
		nodes[i].Document = document.ID()
	}
}

// AnswerGrace is how long past a timeout a call that is under way may still answer.
const AnswerGrace = time.Second

// Bounded limits calls that do not wait for anything but the page's answer.
func (p *Page) Bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, p.options.Timeout+AnswerGrace)
}

// Retry repeats try while it says "not yet", for the timeout. The last reason is the error.
func (p *Page) Retry(ctx context.Context, try func(ctx context.Context) error) error {
	const (
		longestPause = 100 * time.Millisecond
		// An action gives up on a page that has been seen to be dormant for this long.
		dormancy = 400 * time.Millisecond
	)
	deadline, lastAwake := time.Now().Add(p.options.Timeout), time.Now()
	for pause := 4 * time.Millisecond; ; pause = min(2*pause, longestPause) {
		limited, cancel := context.WithDeadline(ctx, deadline.Add(AnswerGrace))
		if !p.acting || pause < longestPause || !p.isDormant(limited, time.Until(deadline)) {
			lastAwake = time.Now()
		}
		began := time.Now()
		err := try(limited)
		cancel()
		// In a slow browser a further try would be cut short, and the reason lost.
		left := time.Until(deadline)
		isLast := left < 0 || left < AnswerGrace && 2*time.Since(began) > left+AnswerGrace
		isLast = isLast || began.Sub(lastAwake) > dormancy
		r, isRefusal := Refused(err)
		if notYet := isRefusal && !r.Final || errors.Is(err, engine.ErrDocumentGone); !notYet || isLast {
			return err
		}
		if err := sleep(ctx, min(pause, time.Until(deadline))); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Explain puts any failure of a command on this page into the caller's terms.
func (p *Page) Explain(err error) *fault.Error {
	if r, ok := Refused(err); ok {
		return p.explainRefusal(r)
	}
	if thrown, ok := errors.AsType[*engine.ScriptError](err); ok {
		return fault.New(fault.Script, "%s", display.Quote(display.Shorten(thrown.Message, 2000))).
			WithHint("correct the script; it runs in the top frame, as in the console")
	}
	if failed, ok := errors.AsType[*engine.LoadError](err); ok {
		return explainLoad(failed)
	}
	if oversize, ok := errors.AsType[*cdp.OversizeError](err); ok {
		return fault.New(fault.TooLarge, "%s", oversize).WithHint("ask for a smaller part of the page")
	}
	if blocked := p.explainOtherDialog(); blocked != nil && errors.Is(err, context.DeadlineExceeded) {
		return blocked
	}
	switch {
	case errors.Is(err, engine.ErrDialog):
		return p.explainDialog()
	case errors.Is(err, engine.ErrBrowserGone):
		return fault.New(fault.Crashed, "the browser has exited, and its pages are lost").
			Advising(fault.Reopen, "`reins open URL` starts a new one")
	case errors.Is(err, engine.ErrTabCrashed):
		return fault.New(fault.Crashed, "tab %s has crashed, and its page is lost", p.tab.id).
			WithHint("`reins open URL` loads a page in it again")
	case errors.Is(err, engine.ErrTabUnshared):
		return fault.New(fault.NotFound, "the current tab, %s, was closed or is no longer shared", p.tab.id).
			WithHint("see `tab list` and choose another with `tab ID`")
	case errors.Is(err, engine.ErrTabClosed):
		return fault.New(fault.NotFound, "the current tab, %s, was closed", p.tab.id).
			WithHint("see `tab list` and choose another with `tab ID`, or `open URL` in a new one")
	case errors.Is(err, engine.ErrDocumentGone):
		return fault.New(fault.Navigation, "the page was replaced while the command ran").WithHint("take a new snapshot")
	default:
		return fault.From(err)
	}
}

func (p *Page) explainRefusal(r *Refusal) *fault.Error {
	message := r.Subject
	if r.node != nil {
		message = p.Describe(*r.node)
	}
	message = strings.TrimSpace(message + " " + r.Reason)
	if r.Quote != nil {
		message += " " + display.QuoteBriefly(*r.Quote)
	}
	if r.Other != nil {
		message += " " + p.Describe(*r.Other)
	}
	hint := r.Hint
	if len(r.Choices) > 0 {
		hint += ": " + display.QuoteAll(r.Choices, ", ")
	}
	if len(r.Offers) > 0 {
		hint += ":"
	}
	for _, offer := range r.Offers {
		hint += "\n  " + p.Describe(offer)
		if offer.Row != "" {
			hint += " in " + display.Quote(offer.Row)
		}
	}
	return &fault.Error{Code: r.Code, Message: message, Hint: hint, Advice: r.advice}
}

// afterSteps explains why an action failed after some of it had happened.
func (p *Page) afterSteps(done []string, err error) error {
	if len(done) == 0 || err == nil {
		return err
	}
	explained := p.Explain(err)
	explained.Message += fmt.Sprintf(" (after: %s)", strings.Join(done, "; "))
	return explained
}
