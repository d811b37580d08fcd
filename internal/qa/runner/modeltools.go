package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reins/reins/internal/agent"
	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/sentence"
	"github.com/reins/reins/internal/guard/secret"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/qa/suite"
	"github.com/reins/reins/internal/session/journal"
)

// modelTools stands between a model and a case's session. It puts the values of variables into calls and takes them
// out of replies, and records what happened as plain steps.
type modelTools struct {
	agent.Tools
	session caseSession
	bound   *binding
	secrets secret.Set
	// own names the variables that may be typed or sent somewhere.
	own []string

	recorded []suite.Step
	// unsaved says why those are not all that happened, if they are not.
	unsaved   string
	snapshots []string
}

func (a *attempt) toolsFor(bound *binding, step suite.Step, offered func(tools.Tool) bool) *modelTools {
	p := &modelTools{session: a.session, bound: bound}
	p.secrets.KeepAll(&a.secrets)
	p.secrets.KeepVariable(suite.UniqueName, a.unique)
	p.own = append(suite.VariablesIn(step.Value+" "+a.Suite.URL.Value), suite.UniqueName)
	box := &tools.Box{Caller: command.Caller{Options: a.config.Options, Folder: bound.folder}, Runner: p}
	box.Options.Budget = max(box.Options.Budget, page.Defaults.Budget)
	p.Tools = agent.Only(box, offered)
	return p
}

// withSnapshot spares the model its first call.
func (p *modelTools) withSnapshot(ctx context.Context, prompt string) (string, error) {
	reply := p.Call(ctx, "snapshot", nil)
	// The step may well be to answer a dialog.
	if reply.Failure != nil && reply.Failure.Code != fault.Dialog {
		return "", reply.Failure
	}
	return p.secrets.Hide(prompt) + "\n\nThe page now:\n" + reply.Text, nil
}

// Do is the runner below the tools.
func (p *modelTools) Do(ctx context.Context, request command.Request) command.Response {
	if slices.Contains(command.Find(request.Command).Access(request.Args).Effects, command.Script) {
		return command.Failure(fault.New(fault.Denied, "a model runs no script in a test"))
	}
	response := p.session.Do(ctx, request)
	if request.Command == "snapshot" {
		p.snapshots = append(p.snapshots, p.secrets.Hide(response.Text))
	}
	return response
}

// Call is part of agent.Tools.
func (p *modelTools) Call(ctx context.Context, name string, encoded json.RawMessage) tools.Reply {
	given, err := command.DecodeObject(encoded)
	if err != nil {
		return agent.Refusal(fault.From(err))
	}
	var typed []string
	written := map[string]string{}
	for _, argument := range slices.Sorted(maps.Keys(given)) {
		items, isList := given[argument].([]any)
		if !isList {
			items = []any{given[argument]}
		}
		for i, item := range items {
			text, isText := item.(string)
			if argument == "more" && i%2 == 1 {
				typed = append(typed, fmt.Sprint(item))
			} else if argument == "value" || argument == "text" {
				typed = slices.Insert(typed, 0, fmt.Sprint(item))
			}
			if err := p.admit(text, argument == "target" || name == "find" || strings.HasPrefix(name, "expect_")); err != nil {
				return agent.Refusal(err)
			} else if isText && strings.Contains(text, "${") {
				items[i], written[command.Escape(p.bound.expand(text))] = p.bound.expand(text), text
			}
		}
		if !isList {
			given[argument] = items[0]
		}
	}
	if address, _ := given["url"].(string); strings.HasPrefix(address, "/") && name != "wait" && p.bound.base != "" {
		given["url"], _ = p.bound.address(address) // There is a base.
	}
	encoded, _ = json.Marshal(given) // It was JSON.
	var reply tools.Reply
	p.record(p.session.Record(func() { reply = p.Tools.Call(ctx, name, encoded) }), written, typed)
	reply.Text = p.secrets.Hide(reply.Text)
	return reply
}

// admit refuses a variable that the step does not name, so that a page cannot talk the model into revealing it.
func (p *modelTools) admit(text string, onlyLooks bool) *fault.Error {
	for _, variable := range suite.VariablesIn(text) {
		if !slices.Contains(p.own, variable) && (!onlyLooks || !p.secrets.HasVariable(variable)) {
			return fault.New(fault.Denied, "${%s} is no variable of this step", variable).
				WithHint("write $${ for those very characters")
		}
	}
	return nil
}

// record keeps a call's steps, and gives their words back the variables that the model wrote.
func (p *modelTools) record(entries []journal.Entry, written map[string]string, typed []string) {
	for i, entry := range entries {
		if entry.Unsaved != "" {
			p.unsaved = p.secrets.Hide(entry.Unsaved)
			continue
		}
		step := suite.Localize(entry.Invocation, p.bound.base, p.bound.folder).Map(func(_, word string) string {
			if word == "true" {
				return word
			}
			return p.secrets.Hide(cmp.Or(written[word], word))
		})
		// The journal names a password after its field, but the suite has its own name for it, or none.
		if entry.PasswordOn != "" && i < len(typed) {
			step = step.With(entry.Typed(), p.secrets.Hide(typed[i]))
		}
		p.recorded = append(p.recorded, suite.PlainStep(sentence.Step(step)))
	}
}
