package catalog

import (
	"context"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session"
	"github.com/reins/reins/internal/session/daemon"
	"github.com/reins/reins/internal/session/host"
)

type heldArgs struct {
	ID string `json:"id" arg:"required" help:"the id under which the command waits"`
}

var _ = command.Define(command.Spec{
	Name: "confirm", Family: command.Sessions,
	Runs:     command.AtTerminal,
	Summary:  "Show a command that the policy holds, and run it if you say yes",
	Details:  "It needs a terminal.",
	Examples: []string{`confirm c_k3v7q2ab`},
}, func(ctx context.Context, h *host.Host, args heldArgs) (command.Result, error) {
	if err := h.RequireTerminal("confirm"); err != nil {
		return nil, err
	}
	holder, shown := findHeld(ctx, h, session.Answer{ID: args.ID, Choice: session.Show})
	if shown.Error != nil {
		return nil, shown.Error
	}
	if yes, err := h.Ask(ctx, shown.Text+"\nRun it?"); err != nil {
		return nil, err
	} else if !yes {
		holder.Do(ctx, session.Answer{ID: args.ID, Choice: session.Refuse}.Request())
		return nil, fault.New(fault.Denied, "%s was not confirmed, and will not run", args.ID).
			WithHint("run the command again for a new id")
	}
	approval := session.Answer{ID: args.ID, Choice: session.Approve, Shown: shown.Text, JSON: h.WantsJSON()}
	return command.Forwarded{Response: holder.Do(ctx, approval.Request())}, nil
})

var _ = command.Define(command.Spec{
	Name: "deny", Family: command.Sessions,
	Runs:     command.AtTerminal,
	Summary:  "Drop a command that the policy holds",
	Examples: []string{`deny c_k3v7q2ab`},
}, func(ctx context.Context, h *host.Host, args heldArgs) (command.Result, error) {
	_, response := findHeld(ctx, h, session.Answer{ID: args.ID, Choice: session.Refuse, JSON: h.WantsJSON()})
	return command.Forwarded{Response: response}, nil
})

// findHeld asks each session in turn, so that the person needs only the id.
func findHeld(ctx context.Context, h *host.Host, answer session.Answer) (command.Runner, command.Response) {
	for _, name := range daemon.Sessions() {
		holder := h.Client(name)
		response := holder.Do(ctx, answer.Request())
		if err := response.Err(); err == nil || fault.Is(err, fault.Denied) || fault.Is(err, fault.Timeout) {
			return holder, response
		}
	}
	return nil, command.Failure(session.NotHeld(answer.ID))
}
