package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/app/mcp"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session"
)

// groupsFlag adds --groups, and returns a way to make the tools that it chooses.
func (a *app) groupsFlag(cmd *cobra.Command) (toolsFor func(command.Runner) (*tools.Box, error)) {
	given := cmd.Flags().StringArray("groups", nil, "more tools than the core: "+strings.Join(tools.GroupNames(a.wholeCatalog())[1:], ", "))
	nameValue(cmd.Flags(), "groups", "GROUPS")
	return func(runner command.Runner) (*tools.Box, error) {
		return a.localBox(runner, append(*given, tools.Core)...)
	}
}

func (a *app) mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "mcp", Short: "Serve the commands as MCP tools over standard input and output", Args: cobra.NoArgs,
		Long:    "It has a private session that ends with it, unless --session names one to share with the shell.",
		Example: examples([]string{`mcp`, `mcp --groups values,debug --allowed-domains localhost`, `mcp --session default`}),
	}
	toolsFor := a.groupsFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		// Standard output is the protocol's, and a guard that cannot be read must not wait for the first call.
		a.settings["json"] = "false"
		if err := a.guard(&session.Config{}); err != nil {
			return err
		}
		name := a.settings.Text("session")
		if a.ownsSessions = !a.settings.Has("session"); a.ownsSessions {
			name = fmt.Sprint("mcp-", os.Getpid())
			defer a.client(name).Do(context.WithoutCancel(cmd.Context()), command.Request{Command: "close"})
		}
		box, err := toolsFor(a.client(name))
		if err != nil {
			return err
		}
		return mcp.Server{Box: box, Version: Version()}.Serve(cmd.Context(), a.In, a.Out)
	}
	return cmd
}
