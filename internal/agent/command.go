package agent

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/reins/reins/internal/agent/model"
	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session/host"
)

const mostSteps = 1000

// New returns an agent for the model of that name, whose server and key the environment gives.
func New(name string, steps, tokens int) (*Agent, error) {
	if steps < 1 || steps > mostSteps {
		return nil, fault.New(fault.Usage, "--max-steps must be from 1 to %d", mostSteps).
			WithHint("each call of a tool is a step")
	} else if tokens < 1 {
		return nil, fault.New(fault.Usage, "--max-tokens must be at least 1").WithHint("each step takes some thousands")
	}
	client, err := model.Choose(name, os.Getenv)
	if err != nil {
		return nil, err
	}
	return &Agent{Model: client, MaxSteps: steps, MaxTokens: tokens}, nil
}

type askArgs struct {
	Task   []string `json:"task" arg:"optional" stdin:"true" help:"what to do"`
	Model  string   `json:"model" value:"NAME" help:"the model; anthropic: or openai: before it picks the API (default $REINS_MODEL)"`
	Steps  int      `json:"max-steps" value:"N" default:"40" help:"the most calls of tools"`
	Tokens int      `json:"max-tokens" value:"N" default:"1000000" help:"the most tokens, sent and received"`
	Schema *string  `json:"schema" value:"FILE" help:"answer in JSON that fits this JSON Schema, or one of: monitor, qa-report, scrape"`
	Groups []string `json:"groups" help:"more tools than the core, as for mcp"`
}

func (a askArgs) task() string { return strings.TrimSpace(strings.Join(a.Task, " ")) }

func (a askArgs) Validate() error {
	if a.task() == "" {
		return fault.New(fault.Usage, "`reins ask` takes a task")
	} else if len(a.task()) > LongestPrompt {
		return fault.New(fault.TooLarge, "the task may have at most %d bytes", LongestPrompt).WithHint("ask for less at once")
	}
	return nil
}

var _ = command.Define(command.Spec{
	Name:     "ask",
	Family:   command.Tools,
	Runs:     command.AtTerminal,
	Synopsis: "TASK",
	Summary:  "Have a model do something in the session, and answer",
	Details: "It needs ANTHROPIC_API_KEY, or OPENAI_API_KEY or OPENAI_BASE_URL and --model. The model has the tools " +
		"of `mcp`, under the same guards. Steps go to stderr, and the answer to stdout with the session's console errors " +
		"and failed requests.",
	Examples: []string{
		`ask "Open localhost:8080 and describe the UI"`,
		`ask "List the teas with their prices" --schema scrape --model qwen3`,
	},
}, func(ctx context.Context, h *host.Host, args askArgs) (_ command.Result, err error) {
	var schema *Schema
	if args.Schema != nil {
		if schema, err = LoadSchema(*args.Schema); err != nil {
			return nil, err
		}
	}
	asked, modelErr := New(cmp.Or(args.Model, os.Getenv("REINS_MODEL")), args.Steps, args.Tokens)
	caller, err := h.ForTools(h.Session(), args.Groups)
	if err = cmp.Or(err, modelErr); err != nil {
		return nil, err
	}
	caller.Options.Quiet = false
	asked.Watch = func(line string, isProblem bool) {
		if isProblem || !h.Options.Quiet {
			fmt.Fprintln(h.Err, line)
		}
	}
	asked.Model.Waiting = func(reason string) { asked.Watch("! "+reason, true) }
	endMark := h.MarkOutput(h.Err)
	answer, err := asked.Ask(ctx, &tools.Box{Caller: caller.Caller, Runner: caller}, args.task(), schema)
	if endMark(); answer.Model == "" {
		return nil, err
	}
	// A page may have dictated the answer.
	return h.Marked(command.Partial{Result: answer, Err: err}), nil
})
