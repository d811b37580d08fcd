package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/reins/reins/internal/agent/model"
	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
)

// Tools is what a model may call: a tools.Box, or something around one.
type Tools interface {
	List() []tools.Tool
	Call(ctx context.Context, name string, arguments json.RawMessage) tools.Reply
}

// Only keeps some of the tools. A call of another is refused.
func Only(all Tools, keep func(tools.Tool) bool) Tools { return subset{all, keep} }

type subset struct {
	all  Tools
	keep func(tools.Tool) bool
}

func (s subset) List() []tools.Tool {
	return slices.DeleteFunc(s.all.List(), func(tool tools.Tool) bool { return !s.keep(tool) })
}

func (s subset) Call(ctx context.Context, name string, arguments json.RawMessage) tools.Reply {
	if slices.ContainsFunc(s.all.List(), func(tool tools.Tool) bool { return tool.Name == name && !s.keep(tool) }) {
		return Refusal(fault.New(fault.Denied, "there is no tool %.60q for this task", name))
	}
	return s.all.Call(ctx, name, arguments)
}

// Refusal is the reply to a call that did not run.
func Refusal(failure *fault.Error) tools.Reply {
	return tools.Reply{Text: failure.Text(), Failed: true, Failure: failure}
}

// giveUp is the tool with which a model reports failure. An answer that only says "I could not" would exit 0.
const giveUp = "give_up"

func offered(given Tools) (list []model.Tool) {
	for _, tool := range given.List() {
		list = append(list, model.Tool{Name: tool.Name, Description: tool.Description, Schema: tool.Schema})
	}
	reason := map[string]*tools.Schema{"reason": {Type: "string", Description: "what stood in the way"}}
	return append(list, model.Tool{
		Name: giveUp, Description: "End the task as failed, because it cannot be done.",
		Schema: tools.Schema{Type: "object", Properties: reason, Required: []string{"reason"}},
	})
}

// callAll stops at a call that fails, since those after it were planned on its success.
func (r *run) callAll(ctx context.Context, reply *model.Reply) error {
	if reply.Text != "" {
		r.tell("   "+brief(reply.Text), false)
	}
	results, failed := make([]model.Result, len(reply.Calls)), false
	for i, call := range reply.Calls {
		if failed {
			results[i] = model.Result{ID: call.ID, Text: "not run, since a call before it failed", Failed: true}
			continue
		}
		var err error
		if results[i], err = r.call(ctx, call); err != nil {
			return err
		}
		failed = results[i].Failed
	}
	r.request.Final = false
	r.history.add(reply, results)
	return nil
}

func (r *run) call(ctx context.Context, call model.Call) (model.Result, error) {
	switch {
	case call.Name == giveUp:
		var given struct{ Reason string }
		_ = json.Unmarshal(call.Input, &given) // It has given up all the same.
		return model.Result{}, GaveUp{
			fault.New(fault.Failed, "the model gave up: %s", brief(cmp.Or(r.Model.Hide(given.Reason), "it gave no reason"))),
		}
	case r.Steps == r.MaxSteps:
		return model.Result{}, fault.New(fault.Failed, "the model had not finished within %d steps", r.MaxSteps).
			WithHint("raise --max-steps, or ask for less at once")
	case r.tokensLeft() <= 0:
		return model.Result{}, r.outOfTokens()
	}
	r.Steps++
	reply := r.Tools.Call(ctx, call.Name, call.Input)
	if ctx.Err() != nil {
		return model.Result{}, ctx.Err()
	} else if isMachineFailure(reply.Failure) {
		return model.Result{}, reply.Failure
	}
	result := model.Result{ID: call.ID, Text: clip(r.Model.Hide(reply.Text), longestResult), Failed: reply.Failed}
	// The arguments may hold a password, and the reply has been redacted.
	r.tell(
		fmt.Sprintf("%2d %s: %s", r.Steps, display.Shorten(r.Model.Hide(strings.Join(strings.Fields(call.Name), " ")), 60),
			summaryLine(result)),
		reply.Failed,
	)
	if reply.Screenshot != "" {
		if img, err := tools.Fit(reply.Screenshot); err != nil {
			result.Text += "\nThe picture cannot be shown: " + err.Error()
		} else {
			result.Text, result.Images = strings.TrimSpace(result.Text+"\n"+img.Note), []model.Image{
				{MIME: img.MIME, Data: img.Data},
			}
		}
	}
	return result, nil
}

// isMachineFailure reports whether a failure is the machine's, so that the model cannot fix it.
func isMachineFailure(failure *fault.Error) bool {
	return failure != nil && (failure.Code == fault.Launch || failure.Code == fault.Version)
}

// summaryLine returns the line of a result that says what happened. A command that awaits confirmation keeps its
// hint, which is for the user.
func summaryLine(result model.Result) string {
	const longest = 240
	lines := strings.Split(result.Text, "\n")
	if strings.HasPrefix(lines[0], "--- ") && len(lines) > 1 {
		lines = lines[1:]
	}
	if at := slices.IndexFunc(lines,
		func(line string) bool { return strings.HasPrefix(line, "error: ") }); result.Failed &&
		at >= 0 {
		if lines = lines[at:]; strings.HasPrefix(lines[0], "error: confirm: ") && len(lines) > 1 {
			return lines[0] + "; " + lines[1]
		}
	}
	return display.Shorten(lines[0], longest)
}
