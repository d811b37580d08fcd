package skills

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/help"
	"github.com/reins/reins/internal/session/host"
)

type skillList struct {
	Skills []Skill `json:"skills"`
}

func (l skillList) Text() string {
	lines := make([]string, len(l.Skills))
	for i, skill := range l.Skills {
		lines[i] = fmt.Sprintf("%-12s %s", skill.Name, skill.Summary)
	}
	return strings.Join(lines, "\n")
}

type skillText struct {
	Name    string `json:"name"`
	Content string `json:"content"`
}

func (s skillText) Text() string { return strings.TrimSuffix(s.Content, "\n") }

type installedSkill struct {
	Paths []string        `json:"paths"`
	MCP   json.RawMessage `json:"mcp"`
}

// lasting are the variables that decide where reins keeps things, and that are the same at the next login.
const lasting = "REINS_HOME REINS_EXECUTABLE_PATH XDG_RUNTIME_DIR XDG_CONFIG_HOME XDG_CACHE_HOME"

// passedOn adds those of the present login. Clients pass on few by themselves.
const passedOn = lasting + " TMPDIR DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS"

// mcpConfiguration spells out the values of lasting variables, since each client has its own way to refer to one.
func mcpConfiguration() json.RawMessage {
	server, variables := map[string]any{"command": "reins", "args": []string{"mcp"}}, map[string]string{}
	for name := range strings.FieldsSeq(lasting) {
		if value := os.Getenv(name); value != "" {
			variables[name], server["env"] = value, variables
		}
	}
	encoded, _ := command.Marshal(map[string]any{"mcpServers": map[string]any{"reins": server}}) // All are plain values.
	return encoded
}

func (s installedSkill) Text() string {
	return "wrote " + strings.Join(s.Paths, "\nwrote ") + `

For an agent without a shell, reins is an MCP server too.
Claude Code (.mcp.json) and Cursor (.cursor/mcp.json):
  ` + string(s.MCP) + `
Codex (~/.codex/config.toml):
  [mcp_servers.reins]
  command = "reins"
  args = ["mcp"]
  env_vars = ["` + strings.ReplaceAll(passedOn, " ", `", "`) + `"]`
}

var _ = command.Define(command.Spec{
	Name: "skills list", Family: command.Tools, Runs: command.AtTerminal,
	Summary:  "List the instructions for agents that this version holds",
	Examples: []string{`skills list`},
}, func(context.Context, *host.Host, command.NoArgs) (skillList, error) {
	return skillList{All}, nil
})

type getArgs struct {
	Name string `json:"name" arg:"required" help:"the skill"`
	Full bool   `json:"full" help:"add the reference of all commands, and scripts to start from"`
}

var _ = command.Define(command.Spec{
	Name: "skills get", Family: command.Tools, Runs: command.AtTerminal,
	Summary:  "Print a skill; an agent starts with core",
	Examples: []string{`skills get core`, `skills get core --full`},
}, func(_ context.Context, _ *host.Host, args getArgs) (skillText, error) {
	content, err := Get(args.Name)
	if args.Full {
		content += "\n" + help.Reference() + "\n" + Templates()
	}
	return skillText{args.Name, content}, err
})

type installArgs struct {
	Global bool `json:"global" help:"write it into your home folder, for all projects"`
	Force  bool `json:"force" help:"replace a stub that was changed"`
}

var _ = command.Define(command.Spec{
	Name: "skills install", Family: command.Tools, Runs: command.AtTerminal,
	Summary:  "Tell Claude Code, Codex and Cursor about reins, and print the MCP configuration",
	Details:  "It writes a stub into the current folder's .agents and .claude, which only says to run `skills get core`.",
	Examples: []string{`skills install`, `skills install --global`},
}, func(_ context.Context, h *host.Host, args installArgs) (installed installedSkill, err error) {
	folder := h.Folder
	if args.Global {
		if folder, err = os.UserHomeDir(); err != nil {
			return installed, fault.New(fault.Failed, "there is no home folder: %s", err).WithHint("leave out --global")
		}
	}
	paths, err := Install(folder, args.Force)
	return installedSkill{paths, mcpConfiguration()}, err
})
