package mcp

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session/daemon"
	"github.com/reins/reins/internal/session/host"
)

type mcpArgs struct {
	Groups []string `json:"groups" help:"more tools than the core; see above"`
}

var _ = command.Define(command.Spec{
	Name:    "mcp",
	Family:  command.Tools,
	Runs:    command.AtTerminal,
	Traits:  command.Common,
	Summary: "Serve the commands as MCP tools over standard input and output",
	Details: "It has a private session that ends with it, unless --session names one to share with the shell. The " +
		"groups are " + strings.Join(
		command.GroupNames()[1:],
		", ",
	) + ".",
	Examples: []string{`mcp`, `mcp --groups values,debug --allowed-domains localhost`, `mcp --session default`},
}, func(ctx context.Context, h *host.Host, args mcpArgs) (command.Result, error) {
	// Standard output is the protocol's.
	h.Settings["json"] = "false"
	session := h.Session()
	if !h.Settings.Has("session") {
		session = h.Owned(fmt.Sprint("mcp-", os.Getpid()))
		defer host.End(ctx, session)
	} else {
		shared, follow := session, daemon.Follower(h.Settings.Text("session"))
		// The shell may start the session at any time.
		session = command.RunnerFunc(func(ctx context.Context, request command.Request) command.Response {
			follow()
			return shared.Do(ctx, request)
		})
	}
	caller, err := h.ForTools(session, args.Groups)
	if err != nil {
		return nil, err
	}
	return nil, Server{
		Box: &tools.Box{Caller: caller.Caller, Runner: caller}, Version: config.Version(),
	}.Serve(ctx, h.In, h.Out)
})
