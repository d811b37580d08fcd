package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session/catalog"
	"github.com/reins/reins/internal/session/daemon"
)

const (
	sessionsGroup = "Sessions"
	toolsGroup    = "Tools"
)

// addLocalCommands adds the commands that run in the caller's process, not in a session.
func (a *app) addLocalCommands(root *cobra.Command) {
	root.AddGroup(&cobra.Group{ID: toolsGroup, Title: toolsGroup})
	a.addCloseAll(root)
	a.addQA(root)
	a.addVisual(root)
	a.addConfirm(root)
	a.addVault(root)
	a.addSkills(root)
	a.addKeys(root)
	attach(root, sessionsGroup, "device list", a.deviceListCommand())
	a.addExtension(root)
	attach(root, sessionsGroup, "connect", a.connectCommand())
	attach(root, sessionsGroup, "session list", &cobra.Command{
		Use: "session list", Short: "List the running sessions", Example: examples([]string{`session list`}), Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			running, failure := askAll[catalog.Status](cmd.Context(), a, "status")
			// A server keeps the socket of the shared tabs while none is in use.
			running = slices.DeleteFunc(running, func(each catalog.Status) bool { return !each.Running })
			return a.printResult(sessionList{running}, failure)
		},
	})
	for _, tool := range []*cobra.Command{a.shotCommand(), a.batchCommand(), a.mcpCommand(), a.askCommand(), a.serveCommand(), a.installCommand(), a.doctorCommand(), a.demoCommand(), a.completionCommand()} {
		attach(root, toolsGroup, tool.Name(), tool)
	}
}

// askAll sends one command to every running session. One that ends meanwhile is left out.
// The failure is that of the first to answer with both a result and an error.
func askAll[R any](ctx context.Context, a *app, name string) (answers []R, failure error) {
	answers = []R{}
	for _, session := range daemon.Sessions() {
		response := a.client(session).Do(ctx, command.Request{Command: name, JSON: true})
		var answer R
		if response.Error != nil && response.Data == nil {
			fmt.Fprintf(a.Err, "note: session %s: %s\n", session, response.Error.Message)
		} else if json.Unmarshal(response.Data, &answer) == nil {
			if answers = append(answers, answer); response.Error != nil && failure == nil {
				failure = response.Error
			}
		}
	}
	return answers, failure
}

func (a *app) addCloseAll(root *cobra.Command) {
	cmd, _, _ := root.Find([]string{"close"}) // The catalog has it.
	closeOne := cmd.RunE
	all := cmd.Flags().Bool("all", false, "end every session")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		if !*all || len(words) > 0 {
			return closeOne(cmd, words)
		}
		closed := catalog.Closed{Closed: []string{}}
		answers, failure := askAll[catalog.Closed](cmd.Context(), a, "close")
		for _, each := range answers {
			closed.Closed = append(closed.Closed, each.Closed...)
		}
		return a.printResult(closed, failure)
	}
}

type sessionList struct {
	Sessions []catalog.Status `json:"sessions"`
}

func (l sessionList) Text() string {
	if len(l.Sessions) == 0 {
		return "no session is running"
	}
	lines := make([]string, len(l.Sessions))
	for i, each := range l.Sessions {
		lines[i] = each.Name
		for _, tab := range each.Tabs.Tabs {
			if tab.Current {
				lines[i] += " " + display.Address(tab.URL)
			}
		}
	}
	return strings.Join(lines, "\n")
}

type completionScript struct {
	Script string `json:"script"`
}

func (c completionScript) Text() string { return strings.TrimSuffix(c.Script, "\n") }

func (a *app) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "completion SHELL", Short: "Print the completion script for bash, zsh, fish or powershell",
		Example:   examples([]string{`completion bash`}),
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			var script strings.Builder
			var err error
			switch root := cmd.Root(); args[0] {
			case "bash":
				err = root.GenBashCompletionV2(&script, true)
			case "zsh":
				err = root.GenZshCompletion(&script)
			case "fish":
				err = root.GenFishCompletion(&script, true)
			default:
				err = root.GenPowerShellCompletionWithDesc(&script)
			}
			return a.printResult(completionScript{script.String()}, err)
		},
	}
}
