package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/agent"
	"github.com/reins/reins/internal/agent/model"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session"
)

const mostAgentSteps = 1000

// modelFlags name a model and bound its work.
type modelFlags struct {
	name          string
	steps, tokens int
}

// addTo takes the values that it has as the defaults.
func (m *modelFlags) addTo(cmd *cobra.Command, purpose, scope string) {
	flags := cmd.Flags()
	flags.StringVar(&m.name, "model", "", purpose)
	flags.IntVar(&m.steps, "max-steps", m.steps, fmt.Sprintf("the most calls of tools%s (default %d)", scope, m.steps))
	flags.IntVar(&m.tokens, "max-tokens", m.tokens, fmt.Sprintf("the most tokens, sent and received%s (default %d)", scope, m.tokens))
	for flag, value := range map[string]string{"model": "NAME", "max-steps": "N", "max-tokens": "N"} {
		nameValue(flags, flag, value)
	}
}

func (m *modelFlags) agent() (*agent.Agent, error) {
	if m.steps < 1 || m.steps > mostAgentSteps {
		return nil, fault.New(fault.Usage, "--max-steps must be from 1 to %d", mostAgentSteps).WithHint("each call of a tool is a step")
	} else if m.tokens < 1 {
		return nil, fault.New(fault.Usage, "--max-tokens must be at least 1").WithHint("each step takes some thousands")
	}
	client, err := model.Choose(m.name, os.Getenv)
	if err != nil {
		return nil, err
	}
	return &agent.Agent{Model: client, MaxSteps: m.steps, MaxTokens: m.tokens}, nil
}

func (a *app) askCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "ask TASK", Short: "Have a model do something in the session, and answer", Args: cobra.ArbitraryArgs,
		Long: "It needs ANTHROPIC_API_KEY, or OPENAI_API_KEY or OPENAI_BASE_URL and --model. The model has the tools of `mcp`, under the same guards. " +
			"Steps go to stderr, and the answer to stdout with the session's console errors and failed requests.",
		Example: examples([]string{`ask "Open localhost:8080 and describe the UI"`, `ask "List the teas with their prices" --schema scrape --model qwen3`}),
	}
	cmd.Flags().SortFlags = false
	given := &modelFlags{steps: 40, tokens: 1_000_000}
	given.addTo(cmd, "the model; anthropic: or openai: before it picks the API (default $REINS_MODEL)", "")
	schemaName := cmd.Flags().String("schema", "", "answer in JSON that fits this JSON Schema, or one of: "+strings.Join(agent.SchemaNames(), ", "))
	nameValue(cmd.Flags(), "schema", "FILE")
	toolsFor := a.groupsFlag(cmd)
	fromStdin := cmd.Flags().Bool("stdin", false, "read TASK from standard input")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		prompt, err := a.readTask(words, *fromStdin)
		if err != nil {
			return err
		}
		var schema *agent.Schema
		if cmd.Flags().Changed("schema") {
			if schema, err = agent.LoadSchema(positional(*schemaName)); err != nil {
				return err
			}
		}
		given.name = cmp.Or(given.name, os.Getenv("REINS_MODEL"))
		asked, modelErr := given.agent()
		box, toolsErr := toolsFor(a.client(a.settings.Text("session")))
		// A guard that cannot be read must not wait for the model's first call.
		if err := cmp.Or(toolsErr, modelErr, a.guard(&session.Config{})); err != nil {
			return err
		}
		box.Options.Quiet = false
		a.showSteps(asked)
		endMark := a.markOutput(a.Err)
		answer, err := asked.Ask(cmd.Context(), box, prompt, schema)
		endMark()
		return a.printAnswer(answer, err)
	}
	return cmd
}

func (a *app) readTask(words []string, fromStdin bool) (task string, err error) {
	task = strings.ReplaceAll(strings.Join(words, " "), notAFlag, "")
	if fromStdin && len(words) > 0 {
		return "", fault.New(fault.Usage, "the task is given twice").WithHint("leave out TASK or --stdin")
	} else if fromStdin {
		task, err = files.ReadText(a.In, "standard input", agent.LongestPrompt)
	}
	switch task = strings.TrimSpace(task); {
	case err != nil:
	case task == "":
		err = fault.New(fault.Usage, "`reins ask` takes a task").WithHint(`for example: reins ask "Open localhost:8080 and describe the UI"`)
	case len(task) > agent.LongestPrompt:
		err = fault.New(fault.TooLarge, "the task may have at most %d bytes", agent.LongestPrompt).WithHint("ask for less at once")
	}
	return task, err
}

func (a *app) showSteps(asked *agent.Agent) {
	asked.Watch = func(line string, isTrouble bool) {
		if isTrouble || !a.settings.Switch("quiet") {
			fmt.Fprintln(a.Err, line)
		}
	}
	asked.Model.Waiting = func(reason string) { asked.Watch("! "+reason, true) }
}

// printAnswer marks the answer as a page's, since a page may have dictated it.
func (a *app) printAnswer(answer agent.Answer, err error) error {
	if answer.Model == "" {
		return err
	}
	response := command.Success(answer, a.settings.Switch("json"))
	if err != nil {
		response.Error = fault.From(err)
	}
	if a.wantsBoundaries() {
		response.Boundary = command.NewBoundary(command.ManyOrigins)
	}
	return a.print(response)
}
