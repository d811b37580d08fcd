package qa

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/reins/reins/internal/agent"
	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/session/journal"
)

// stepTools are those whose calls can be saved as steps. A picture or a script could show a variable's value.
var stepTools = []string{
	"open", "back", "forward", "reload", "snapshot", "find", "click", "dblclick", "hover", "drag", "scroll", "scrollintoview",
	"fill", "type", "press", "select", "check", "uncheck", "upload", "wait", "tab", "dialog",
	"expect_text_contains", "expect_element_visible", "expect_element_not_visible", "expect_url_matches",
}

// modelTools stands between a model and a case's session. Values of variables go in on the
// way there and out on the way back, and what happened is kept as plain steps.
type modelTools struct {
	agent.Tools
	session Session
	bound   *binding
	secrets secrets
	veil    func(text string) string
	// own names the variables that may be typed or sent somewhere.
	own []string

	recorded []Step
	// unsaved says why those are not all that happened, if they are not.
	unsaved   string
	snapshots []string
}

func (a *attempt) toolsFor(bound *binding, step Step, names []string) *modelTools {
	p := &modelTools{session: a.session, bound: bound, secrets: slices.Clone(a.secrets).with(uniqueName, a.unique)}
	p.veil, p.own = p.secrets.veil(), append(variablesIn(step.Value+" "+a.Suite.URL.Value), uniqueName)
	box := &tools.Box{Catalog: a.config.Catalog, Runner: p, Options: a.config.Options, Folder: bound.folder}
	box.Groups, _ = tools.ChooseGroups(box.Catalog, tools.All) // It is a group.
	box.Options.Budget = max(box.Options.Budget, page.Defaults.Budget)
	p.Tools = agent.Only(box, func(name string) bool { return slices.Contains(names, name) })
	return p
}

// withSnapshot spares the model its first call.
func (p *modelTools) withSnapshot(ctx context.Context, prompt string) (string, error) {
	reply := p.Call(ctx, "snapshot", nil)
	// The step may well be to answer a dialog.
	if reply.Failure != nil && reply.Failure.Code != fault.Dialog {
		return "", reply.Failure
	}
	return p.secrets.hide(prompt) + "\n\nThe page now:\n" + reply.Text, nil
}

// Do is the runner below the tools.
func (p *modelTools) Do(ctx context.Context, request command.Request) command.Response {
	if slices.Contains(p.bound.Catalog.Find(request.Command).Reach(request.Args).Effects, command.Script) {
		return command.Failure(fault.New(fault.Denied, "a model runs no script in a test"))
	}
	request.Recorded = true
	response := p.session.Do(ctx, request)
	if request.Command == "snapshot" {
		p.snapshots = append(p.snapshots, p.veil(response.Text))
	}
	return response
}

// Call is part of agent.Tools.
func (p *modelTools) Call(ctx context.Context, name string, encoded json.RawMessage) tools.Reply {
	given, err := tools.DecodeArguments(encoded)
	if err != nil {
		return agent.Refusal(fault.From(err))
	}
	// The call is held as an entry for the ways that has to read and rewrite texts.
	call, written := journal.Entry{Args: given}, map[string]string{}
	typed := slices.Concat(call.Values("value"), call.Values("text"))
	for pair := range slices.Chunk(call.Values("more"), 2) {
		typed = append(typed, pair[len(pair)-1])
	}
	for argument := range given {
		onlyLooks := argument == "target" || name == "find" || strings.HasPrefix(name, "expect_")
		for _, variable := range variablesIn(call.Text(argument)) {
			// A page that talks the model into it must not get a value that the step does not name.
			if !slices.Contains(p.own, variable) && (!onlyLooks || !p.secrets.has(variable)) {
				return agent.Refusal(fault.New(fault.Denied, "${%s} is no variable of this step", variable).WithHint("write $${ for those very characters"))
			}
		}
		if strings.Contains(call.Text(argument), "${") {
			call.Rewrite(argument, func(text string) string {
				written[journal.Escape(p.bound.expand(text))] = text
				return p.bound.expand(text)
			})
		}
	}
	if address, _ := given["url"].(string); strings.HasPrefix(address, "/") && name != "wait" && p.bound.base != "" {
		given["url"], _ = p.bound.address(address) // There is a base.
	}
	encoded, _ = json.Marshal(given) // It was JSON.
	reply := p.Tools.Call(ctx, name, encoded)
	p.record(written, typed)
	reply.Text = p.veil(reply.Text)
	return reply
}

// record takes a call's entries from the journal, and gives their texts back the variables that the model wrote.
func (p *modelTools) record(written map[string]string, typed []string) {
	asWritten := func(text string) string {
		if original, ok := written[text]; ok {
			text = original
		}
		return p.secrets.hide(text)
	}
	for i, entry := range p.session.Journal().Drain().Entries {
		if entry.Unsaved != "" {
			p.unsaved = p.veil(entry.Unsaved)
			continue
		}
		localize(entry, p.bound.base, p.bound.folder)
		for name := range entry.Args {
			entry.Rewrite(name, asWritten)
		}
		entry.In = locator.Target(asWritten(string(entry.In)))
		// The journal names a password after its field, but the suite has its own name for it, or none.
		if entry.PasswordOn != "" && i < len(typed) {
			entry.Args[map[bool]string{true: "value", false: "text"}[entry.Command == "fill"]] = p.secrets.hide(typed[i])
		}
		p.recorded = append(p.recorded, plainStep(entry.Step()))
	}
}
