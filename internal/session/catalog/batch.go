package catalog

import (
	"context"
	"fmt"
	"io"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/steps"
	"github.com/reins/reins/internal/session/host"
)

type batchArgs struct {
	Commands []string `json:"commands" arg:"optional" value:"COMMAND" help:"a command line, quoted as in a shell"`
	NoDaemon bool     `json:"no-daemon" help:"use a browser of its own, which ends with the batch; needs no socket"`
	Bail     bool     `json:"bail" hidden:"true" help:"stop at the first failure, as always"`
}

func (a batchArgs) steps(in io.Reader) ([]steps.Step, error) {
	if len(a.Commands) > 0 {
		return steps.FromLines("command", a.Commands)
	}
	text, err := files.ReadText(in, "standard input", command.MaxInput)
	if err != nil {
		return nil, err
	}
	list, err := steps.FromText(text)
	if err == nil && len(list) == 0 {
		err = fault.New(fault.Usage, "the batch has no commands").
			WithHint("give them as arguments, or one on each line of standard input")
	}
	return list, err
}

type batchResults struct {
	Results []stepResult `json:"results"`
}

type stepResult struct {
	Command string `json:"command"`
	command.Outcome
}

// Text is empty, because each step has been printed as it ended.
func (batchResults) Text() string { return "" }

var _ = command.Define(command.Spec{
	Name:    "batch",
	Family:  command.Tools,
	Runs:    command.AtTerminal,
	Summary: "Run commands in order, and stop at the first that fails",
	Details: "Each argument is one command. Without arguments they come from standard input: a command on each line, " +
		"quoted as in a shell, or a JSON list of lists of words. All are checked before the first runs.",
	Examples: []string{`batch 'open localhost:3000' 'click "text=Sign in"' 'get url'`, `batch --no-daemon < steps.txt`},
}, func(ctx context.Context, h *host.Host, args batchArgs) (command.Result, error) {
	list, err := args.steps(h.In)
	if err != nil {
		return nil, err
	}
	requests, err := steps.Bind(list, h.BindAndCheck)
	if err != nil {
		return nil, err
	}
	if !args.NoDaemon {
		return command.Forwarded{Response: runBatch(ctx, h, h.Session(), list, requests)}, nil
	}
	own, err := h.StartOwn(ctx)
	if err != nil {
		return nil, err
	}
	defer own.Close()
	response := runBatch(ctx, h, own, list, requests)
	// For --restore, the end of the batch counts as a close.
	if _, err := own.Keep(context.WithoutCancel(ctx)); err != nil && response.Error == nil {
		response.Error = fault.From(err)
	}
	return command.Forwarded{Response: response}, nil
})

func runBatch(
	ctx context.Context, h *host.Host, runner command.Runner, list []steps.Step, requests []command.Request,
) command.Response {
	var results batchResults
	ran, failure := steps.Run(ctx, requests, func(ctx context.Context, request command.Request) command.Response {
		request.JSON = h.WantsJSON()
		response := runner.Do(ctx, request)
		results.Results = append(results.Results, stepResult{request.Command, response.Outcome()})
		if shown := response; !request.JSON {
			shown.Error = nil
			if err := h.Print(shown); err != nil {
				return command.Failure(err)
			}
		}
		return command.Response{Error: response.Error, Boundary: response.Boundary}
	})
	whole := h.Respond(results)
	if done := len(ran) - 1; failure != nil {
		whole.Error, whole.Boundary = new(*failure), ran[done].Boundary
		whole.Error.Message += fmt.Sprintf(" (at %s; %d of %d commands were done)", list[done].Label, done, len(list))
	}
	return whole
}
