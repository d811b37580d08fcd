package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/app/skills"
	"github.com/reins/reins/internal/base/fault"
)

type skillList struct {
	Skills []skills.Skill `json:"skills"`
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

const mcpConfiguration = `{"mcpServers": {"reins": {"command": "reins", "args": ["mcp"]}}}`

func (s installedSkill) Text() string {
	return "wrote " + strings.Join(s.Paths, "\nwrote ") + `

For an agent without a shell, reins is an MCP server too.
Claude Code (.mcp.json) and Cursor (.cursor/mcp.json):
  ` + mcpConfiguration + `
Codex (~/.codex/config.toml):
  [mcp_servers.reins]
  command = "reins"
  args = ["mcp"]`
}

func (a *app) addSkills(root *cobra.Command) {
	attach(root, toolsGroup, "skills list", &cobra.Command{
		Use: "skills list", Short: "List the instructions for agents that this version holds", Example: examples([]string{`skills list`}), Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.printResult(skillList{skills.All}, nil) },
	})

	get := &cobra.Command{
		Use: "skills get NAME", Short: "Print a skill; an agent starts with core", Args: cobra.ExactArgs(1),
		Example: examples([]string{`skills get core`, `skills get core --full`}),
	}
	full := get.Flags().Bool("full", false, "add the reference of all commands, and scripts to start from")
	get.RunE = func(cmd *cobra.Command, args []string) error {
		content, err := skills.Get(args[0])
		if err != nil {
			return err
		}
		if *full {
			content += "\n" + a.reference(cmd.Root()) + "\n" + skills.Templates()
		}
		return a.printResult(skillText{args[0], content}, nil)
	}
	attach(root, toolsGroup, "skills get", get)

	install := &cobra.Command{
		Use: "skills install", Short: "Tell Claude Code, Codex and Cursor about reins, and print the MCP configuration", Args: cobra.NoArgs,
		Long:    "It writes a stub into the current folder's .agents and .claude, which only says to run `skills get core`.",
		Example: examples([]string{`skills install`, `skills install --global`}),
	}
	global := install.Flags().Bool("global", false, "write it into your home folder, for all projects")
	force := install.Flags().Bool("force", false, "replace a stub that was changed")
	install.RunE = func(*cobra.Command, []string) (err error) {
		folder := a.folder
		if *global {
			if folder, err = os.UserHomeDir(); err != nil {
				return fault.New(fault.Failed, "there is no home folder: %s", err).WithHint("leave out --global")
			}
		}
		paths, err := skills.Install(folder, *force)
		if err != nil {
			return err
		}
		return a.printResult(installedSkill{paths, json.RawMessage(mcpConfiguration)}, nil)
	}
	attach(root, toolsGroup, "skills install", install)
}
