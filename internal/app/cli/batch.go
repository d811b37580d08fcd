package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session"
)

const mostSteps = 10_000

// step is one command of a batch.
type step struct {
	// place is where it was written, for messages.
	place   string
	words   []string
	request command.Request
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

func (a *app) batchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "batch [COMMAND...]",
		Short: "Run commands in order, and stop at the first that fails",
		Long: "Each argument is one command. Without arguments they come from standard input: a command on each line, quoted as in a shell, " +
			"or a JSON list of lists of words. All are checked before the first runs.",
		Example: examples([]string{`batch 'open localhost:3000' 'click "text=Sign in"' 'get url'`, `batch --no-daemon < steps.txt`}),
	}
	noDaemon := cmd.Flags().Bool("no-daemon", false, "use a browser of its own, which ends with the batch; needs no socket")
	cmd.Flags().Bool("bail", true, "stop at the first failure, as always")
	cmd.Flag("bail").Hidden = true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		steps, err := a.readSteps(cmd.Context(), args)
		if err != nil {
			return err
		}
		run := func(runner command.Runner) error { return a.runSteps(cmd.Context(), runner, steps) }
		if *noDaemon {
			return a.withOwnSession(cmd.Context(), keepingState(cmd.Context(), run))
		}
		return run(a.client(a.settings.Text("session")))
	}
	return cmd
}

func (a *app) runSteps(ctx context.Context, runner command.Runner, steps []step) error {
	var results batchResults
	for i, next := range steps {
		response := runner.Do(ctx, next.request)
		results.Results = append(results.Results, stepResult{next.request.Command, response.Outcome()})
		if response.Error != nil {
			failure := *response.Error
			failure.Message += fmt.Sprintf(" (at %s; %d of %d commands were done)", next.place, i, len(steps))
			if response.Text != "" {
				fmt.Fprintln(a.Out, response.Boundary.Wrap(response.Text))
			}
			whole := command.Success(results, next.request.JSON)
			whole.Error, whole.Boundary = &failure, response.Boundary
			return a.print(whole)
		}
		if !next.request.JSON {
			if err := a.print(response); err != nil {
				return err
			}
		}
	}
	return a.printResult(results, nil)
}

func (a *app) readSteps(ctx context.Context, args []string) (steps []step, err error) {
	for i, arg := range args {
		next := step{place: fmt.Sprint("command ", i+1)}
		if next.words, err = shellquote.Split(positional(arg)); err != nil {
			return nil, unsplittable(next.place, err)
		}
		steps = append(steps, next)
	}
	if len(args) == 0 {
		text, err := files.ReadText(a.In, "standard input", command.MaxInput)
		if err == nil {
			steps, err = splitSteps(text)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(steps) == 0 {
		return nil, fault.New(fault.Usage, "the batch has no commands").WithHint("give them as arguments, or one on each line of standard input")
	}
	if len(steps) > mostSteps {
		return nil, fault.New(fault.TooLarge, "a batch may have at most %d commands, and this has %d", mostSteps, len(steps)).WithHint("split it into several, which share the session")
	}
	for i := range steps {
		if steps[i].request, err = a.parseStep(ctx, steps[i].words); err != nil {
			return nil, fault.From(err).Prefixed(steps[i].place + ": ")
		}
	}
	return steps, nil
}

func unsplittable(place string, err error) error {
	return fault.New(fault.Invalid, "%s: %s", place, strings.ToLower(err.Error())).WithHint("quote as in a shell")
}

func splitSteps(text string) ([]step, error) {
	var steps []step
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		var lists [][]string
		if err := json.Unmarshal([]byte(text), &lists); err != nil {
			return nil, fault.New(fault.Invalid, "standard input: %s", err).WithHint(`write it as [["open", "localhost:3000"], ["click", "@e1"]]`)
		}
		for i, words := range lists {
			steps = append(steps, step{place: fmt.Sprint("command ", i+1), words: words})
		}
		return steps, nil
	}
	// A quoted value may run over lines, though not so many that a lost quote takes long to find.
	const longestStep = 500
	lines := strings.Split(text, "\n")
	for first := 0; first < len(lines) && len(steps) <= mostSteps; first++ {
		if line := strings.TrimSpace(lines[first]); line == "" || line[0] == '#' {
			continue
		}
		next, last := step{place: fmt.Sprint("line ", first+1)}, first
		for err := errors.ErrUnsupported; err != nil; last++ {
			next.words, err = shellquote.Split(strings.Join(lines[first:last+1], "\n"))
			if err != nil && (last+1 == len(lines) || last-first == longestStep) {
				return nil, unsplittable(next.place, err)
			}
		}
		steps, first = append(steps, next), last-1
	}
	return steps, nil
}

// parseStep reads a command with the same parser as the command line.
func (a *app) parseStep(ctx context.Context, words []string) (command.Request, error) {
	if len(words) > 0 && words[0] == "reins" {
		words = words[1:]
	}
	silent := *a
	silent.Streams = Streams{In: strings.NewReader(""), Out: io.Discard, Err: io.Discard}
	var parsed command.Request
	listed, _ := a.narrowed(words)
	root := silent.tree(listed, settingsNamed(words), func(cmd *cobra.Command, request command.Request) error {
		forBatch := []string{"session", "live", "server", "stdin", "json"}
		for _, setting := range config.All {
			if setting.AtLaunch {
				forBatch = append(forBatch, setting.Name)
			}
		}
		for _, name := range forBatch {
			if cmd.Flags().Changed(name) {
				return fault.New(fault.Usage, "one command of a batch cannot have --%s", name).WithHint("settings of the session or the output go on `batch` itself")
			}
		}
		parsed = request
		return nil
	})
	root.CompletionOptions.DisableDefaultCmd = true
	err := execute(ctx, root, words)
	if err == nil && parsed.Command == "" {
		err = fault.New(fault.Usage, "this is not a command for the browser").WithHint("see `reins --help`")
	}
	return parsed, err
}

// keepingState makes the end of some work in an own session a close, as far as --restore goes.
func keepingState(ctx context.Context, work func(command.Runner) error) func(command.Runner) error {
	return func(runner command.Runner) error {
		err := work(runner)
		own, _ := runner.(*session.Session)
		_, keepErr := own.Keep(context.WithoutCancel(ctx))
		return cmp.Or(err, keepErr)
	}
}
