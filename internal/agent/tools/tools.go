// Package tools offers commands to models and programs as tools with JSON Schemas. MCP, the HTTP routes
// and `ask` share it.
package tools

import (
	"slices"
	"strings"

	"github.com/reins/reins/internal/command"
)

// Box holds the tools of one caller.
type Box struct {
	command.Caller
	Runner command.Runner
}

// Tool is one command, or a few that differ by an action.
type Tool struct {
	Name, Description, Group string
	Schema                   *Schema
	// ReadOnly tools change nothing. Destructive ones may do what cannot be undone.
	ReadOnly, Destructive bool
	// ForTests is true if the tool is offered to a model that carries out a test step.
	ForTests bool

	offered bool
	// actions maps each action to its command. A tool with a single command has it under "".
	actions map[string]*command.Command
}

// List returns the tools that are offered, the core first.
func (b *Box) List() []Tool {
	return slices.DeleteFunc(b.every(), func(tool Tool) bool { return !tool.offered })
}

// Lists reports whether List has a tool of that name.
func (b *Box) Lists(name string) bool {
	return slices.ContainsFunc(b.List(), func(tool Tool) bool { return tool.Name == name })
}

func (b *Box) every() []Tool {
	var core, others []Tool
	for _, declared := range command.Remote() {
		first, action, _ := strings.Cut(declared.Name, " ")
		if declared.Is(command.Apart) {
			first, action = declared.Slug(), ""
		}
		if declared.Is(command.Core) && b.CanUse(declared) {
			if len(core) == 0 || core[len(core)-1].Name != first {
				core = append(core, Tool{Name: first})
			}
			core[len(core)-1].add(action, declared)
		} else if b.CanUse(declared) {
			others = append(others, Tool{Name: declared.Slug()})
			others[len(others)-1].add("", declared)
		}
	}
	tools := slices.Concat(core, others)
	for i := range tools {
		b.describe(&tools[i])
		for _, declared := range tools[i].actions {
			tools[i].offered = b.Offers(declared)
		}
	}
	return tools
}

func (t *Tool) add(action string, declared *command.Command) {
	if t.actions == nil {
		t.actions, t.ReadOnly = map[string]*command.Command{}, true
	}
	t.actions[action], t.Group, t.ForTests = declared, declared.Group(), declared.Is(command.TestTool)
	t.ReadOnly = t.ReadOnly && declared.OnlyReads()
	// Navigating and reading can lose no more than the current page.
	harmless := declared.OnlyReads() || declared.Effect == command.Navigate || declared.Is(command.Harmless)
	t.Destructive = t.Destructive || !harmless || declared.Is(command.Destructive)
}
