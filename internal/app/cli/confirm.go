package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session/daemon"
)

func (a *app) addConfirm(root *cobra.Command) {
	attach(root, sessionsGroup, "confirm", &cobra.Command{
		Use: "confirm ID", Short: "Show a command that the policy holds, and run it if you say yes", Long: "It needs a terminal.",
		Example: examples([]string{`confirm c_k3v7q2ab`}), Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.confirm(cmd.Context(), args[0]) },
	})
	attach(root, sessionsGroup, "deny", &cobra.Command{
		Use: "deny ID", Short: "Drop a command that the policy holds", Example: examples([]string{`deny c_k3v7q2ab`}), Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, response := a.findHeld(cmd.Context(), command.Request{Answer: &command.Answer{ID: args[0], Step: command.Refuse}, JSON: a.settings.Switch("json")})
			return a.print(response)
		},
	})
}

// findHeld asks each session in turn, so that the person needs only the id.
func (a *app) findHeld(ctx context.Context, request command.Request) (command.Runner, command.Response) {
	for _, name := range daemon.Sessions() {
		runner := a.client(name)
		if response := runner.Do(ctx, request); response.Error == nil || response.Error.Code == fault.Denied || response.Error.Code == fault.Timeout {
			return runner, response
		}
	}
	return nil, command.Failure(command.NotHeld(request.Answer.ID))
}

func (a *app) confirm(ctx context.Context, id string) error {
	if err := a.requireTerminal("confirm"); err != nil {
		return err
	}
	runner, shown := a.findHeld(ctx, command.Request{Answer: &command.Answer{ID: id, Step: command.Show}})
	if shown.Error != nil {
		return shown.Error
	}
	yes, err := a.askPerson(ctx, shown.Text+"\nRun it?")
	if err != nil {
		return err
	}
	if !yes {
		runner.Do(ctx, command.Request{Answer: &command.Answer{ID: id, Step: command.Refuse}})
		return fault.New(fault.Denied, "%s was not confirmed, and will not run", id).WithHint("run the command again for a new id")
	}
	return a.print(runner.Do(ctx, command.Request{Answer: &command.Answer{ID: id, Step: command.Approve, Shown: shown.Text}, JSON: a.settings.Switch("json")}))
}

// requireTerminal keeps a person's decision from a pipe, which is all that an agent's shell usually has.
func (a *app) requireTerminal(name string) error {
	if in, ok := a.In.(*os.File); ok && term.IsTerminal(int(in.Fd())) {
		return nil
	}
	return fault.New(fault.Denied, "`%s` needs a person at a terminal", name).WithHint("ask them to run it")
}

// askPerson takes only y or yes for a yes.
func (a *app) askPerson(ctx context.Context, question string) (bool, error) {
	fmt.Fprint(a.Err, question+" [y/N] ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(io.LimitReader(a.In, 100)).ReadString('\n') // No answer is a no.
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-typed:
		return answer == "y" || answer == "yes", nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}
