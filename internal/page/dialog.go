package page

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/snapshot"
)

func describeDialog(dialog *engine.Dialog) string {
	text := "dialog " + dialog.Type + " " + display.QuoteBriefly(dialog.Message)
	if dialog.Type == "beforeunload" {
		text = `dialog beforeunload "Leave this page?"`
	}
	if dialog.Default != "" {
		text += " default=" + display.QuoteBriefly(dialog.Default)
	}
	return text
}

func (p *Page) explainDialog() *fault.Error {
	what := "a dialog"
	if state, _ := p.tab.State(); state.Dialog != nil {
		what = describeDialog(state.Dialog)
	}
	return fault.New(fault.Dialog, "%s is open", what).
		Advising(fault.AnswerDialog, "answer it with `dialog accept` or `dialog dismiss`")
}

// explainOtherDialog names a dialog in another tab, which freezes this one too if they share a process.
func (p *Page) explainOtherDialog() *fault.Error {
	p.browser.mu.Lock()
	others := slices.Clone(p.browser.tabs)
	p.browser.mu.Unlock()
	for _, other := range others {
		if state, _ := other.State(); state.Dialog != nil && other != p.tab {
			return fault.New(fault.Dialog, "%s is open in tab %s, and this page waits for it", describeDialog(state.Dialog),
				other.id).
				WithHint("switch with `tab %s`, and answer with `dialog accept` or `dialog dismiss`", other.id)
		}
	}
	return nil
}

// Answer is a reply to a dialog.
type Answer struct {
	Accept bool
	// Text is typed into a prompt. Nil leaves the prompt's own suggestion.
	Text *string
}

// AnswerDialog answers at once, whatever else is running. It then takes its turn to
// finish the action that the dialog had interrupted.
func (p *Page) AnswerDialog(ctx context.Context, answer Answer, takeTurn func(context.Context) error) (Acted, error) {
	state, _ := p.tab.State()
	dialog := state.Dialog
	switch {
	case state.Lost != nil:
		return Acted{}, state.Lost
	case dialog == nil:
		return Acted{}, fault.New(fault.NotFound, "no dialog is open in tab %s", p.tab.id).
			WithHint("alerts are accepted by themselves; a dialog that is part of the page has buttons to click")
	case answer.Text != nil && dialog.Type != "prompt":
		return Acted{}, fault.New(fault.Rejected, "%s takes no text", describeDialog(dialog)).
			WithHint("answer with `dialog accept` alone")
	}
	answered := time.Now()
	p.browser.sawDialog.Store(true)
	p.tab.answeredIn.Store(new(state.Commits))
	if err := p.tab.AnswerDialog(ctx, answer.Accept, *cmp.Or(answer.Text, &dialog.Default)); err != nil {
		return Acted{}, err
	}
	if err := takeTurn(ctx); err != nil {
		return Acted{}, err
	}
	a := p.tab.interrupted
	if p.tab.interrupted = nil; a == nil {
		a = &action{started: answered, state: state}
	}
	verb := "dismissed "
	if answer.Accept {
		verb = "accepted "
	}
	a.Page, a.done, a.settled = p, []string{verb + describeDialog(dialog)}, false
	a.showsPage = a.showsPage && answer.Accept
	if a.resume != nil {
		return a.conclude(ctx, a.resume(ctx, answer.Accept))
	}
	return a.conclude(ctx, nil)
}

func (p *Page) noteDialogs(capture *snapshot.Capture) {
	isDialog := func(node snapshot.Node) bool { return node.Role == "dialog" || node.Role == "alertdialog" }
	if capture != nil && slices.ContainsFunc(capture.Nodes, isDialog) {
		p.browser.sawDialog.Store(true)
	}
}
