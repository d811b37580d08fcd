package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

// Reply is a call's outcome, for a model to read.
type Reply struct {
	// Text has the page's words between boundaries, and a failure's code and hint.
	Text   string
	Failed bool
	// Failure is the cause, for the front end.
	Failure *fault.Error
	// Screenshot is the path of the screenshot that the call wrote, or its link for a remote caller.
	Screenshot string
}

// Call runs a tool. Any failure goes into the reply, so that the model can correct its call.
func (b *Box) Call(ctx context.Context, name string, encoded json.RawMessage) Reply {
	request, err := b.requestFor(name, encoded)
	var response command.Response
	if err != nil {
		response = command.Failure(err)
	} else {
		response = b.Runner.Do(ctx, request)
	}
	parts := []string{response.Text}
	if response.Notice != "" {
		parts = append(parts, "note: "+response.Notice)
	}
	if response.Error != nil {
		parts = append(parts, display.Printable(response.Error.Text()))
	}
	reply := Reply{
		Text:   cmp.Or(response.Boundary.Wrap(strings.Trim(strings.Join(parts, "\n"), "\n")), "(empty)"),
		Failed: response.Error != nil, Failure: response.Error,
	}
	for _, file := range response.Files {
		if file.Show && !reply.Failed {
			reply.Screenshot = file.Path
		}
	}
	return reply
}

func (b *Box) requestFor(name string, encoded json.RawMessage) (command.Request, error) {
	every := b.every()
	at := slices.IndexFunc(every, func(tool Tool) bool { return tool.Name == name })
	if at < 0 {
		var names []string
		for _, tool := range b.List() {
			names = append(names, tool.Name)
		}
		return command.Request{}, fault.New(fault.Usage, "there is no tool %.60q", name).Suggesting(name, names)
	}
	tool := every[at]
	given, err := command.DecodeObject(encoded)
	if err != nil {
		return command.Request{}, err
	}
	declared := tool.actions[""]
	if choice := tool.Schema.Properties["action"]; choice != nil && len(tool.actions) > 1 {
		action, _ := given["action"].(string)
		if !slices.Contains(choice.Enum, action) {
			return command.Request{}, fault.New(fault.Usage, "%s needs an action", name).
				WithHint("choose from: %s", strings.Join(choice.Enum, ", "))
		}
		delete(given, "action")
		declared = cmp.Or(tool.actions[action], declared)
	}
	invocation, err := declared.FromObject(given)
	if err != nil {
		return command.Request{}, err
	}
	return b.Bind(invocation)
}
