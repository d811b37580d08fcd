// Package tools offers commands to models and programs: as tools with JSON Schemas, whose
// calls become requests to the one pipeline. MCP, the HTTP routes and `ask` share it.
package tools

import (
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/page"
)

// Box is the tools of one caller.
type Box struct {
	Catalog command.Catalog
	Runner  command.Runner
	Options page.Options
	// Groups are those that are offered; see ChooseGroups.
	Groups []string
	// Folder is where relative paths start, and all that the caller may touch unless the
	// user's policy names folders. Without one the caller is remote, and may touch no file.
	Folder string
	// Shell tells that the caller has one, so that nothing is confined or marked.
	Shell bool
	// Grants are those of a remote caller's key.
	Grants keys.Grants
	// Refusal, if set, says how to get a group that was not chosen.
	Refusal func(group string) string
	// Getenv, if set, gives the arguments that come from the environment.
	Getenv func(string) string
}

// Tool is one command, or a few that differ by an action.
type Tool struct {
	Name, Description, Group string
	Schema                   *Schema
	// ReadOnly tools change nothing. Destructive ones may do what cannot be undone.
	ReadOnly, Destructive bool

	// actions holds a lone command under "".
	actions map[string]*command.Command
}

// The groups that are no family's own.
const (
	// Core is the whole loop in few tools.
	Core = "core"
	// Browser is every tool that drives the browser.
	Browser = "browser"
	// All is every group.
	All = "all"
)

// core is in the order of use. A first word, such as tab, brings all its commands as one tool.
var core = []string{"open", "back", "snapshot", "find", "click", "hover", "fill", "press", "select", "scroll", "wait", "screenshot", "eval", "tab", "dialog", "close"}

// GroupNames lists what can be chosen.
func GroupNames(catalog command.Catalog) []string {
	names := []string{Core}
	for _, family := range catalog {
		if !slices.Contains(names, family.Group) {
			names = append(names, family.Group)
		}
	}
	return append(names, Browser, All)
}

// ChooseGroups reads names that commas may separate, and spells out Browser and All.
func ChooseGroups(catalog command.Catalog, lists ...string) (groups []string, err error) {
	for name := range strings.FieldsFuncSeq(strings.ToLower(strings.Join(lists, ",")), func(r rune) bool { return r == ',' || r == ' ' }) {
		if known := GroupNames(catalog); !slices.Contains(known, name) {
			return nil, fault.New(fault.Usage, "there is no group of tools %.40q", name).WithHint("choose from: %s", strings.Join(known, ", "))
		}
		if name == Browser || name == All {
			groups = append(groups, Core)
		}
		for _, family := range catalog {
			if name == All || name == Browser && !family.Apart {
				groups = append(groups, family.Group)
			}
		}
		groups = append(groups, name)
	}
	return groups, nil
}

// List returns the tools that are offered, the core first.
func (b *Box) List() []Tool {
	return slices.DeleteFunc(b.every(), func(tool Tool) bool { return !slices.Contains(b.Groups, tool.Group) })
}

// Lists tells whether a tool is among them.
func (b *Box) Lists(name string) bool {
	return slices.ContainsFunc(b.List(), func(tool Tool) bool { return tool.Name == name })
}

func (b *Box) every() []Tool {
	tools := make([]Tool, len(core))
	for _, family := range b.Catalog {
		for _, declared := range family.Commands {
			first, action, _ := strings.Cut(declared.Name, " ")
			if at := slices.Index(core, first); at >= 0 {
				tools[at].Name, tools[at].Group = first, Core
				tools[at].add(action, declared)
			} else if b.Offers(declared) {
				tool := Tool{Name: NameOf(declared), Group: family.Group}
				tool.add("", declared)
				tools = append(tools, tool)
			}
		}
	}
	tools = slices.DeleteFunc(tools, func(tool Tool) bool { return tool.actions == nil })
	for i := range tools {
		b.describe(&tools[i])
	}
	return tools
}

// NameOf is a command's name as one word.
func NameOf(declared *command.Command) string { return strings.ReplaceAll(declared.Name, " ", "_") }

// GroupOf is the group that offers a command.
func (b *Box) GroupOf(declared *command.Command) string {
	if first, _, _ := strings.Cut(declared.Name, " "); slices.Contains(core, first) {
		return Core
	}
	return b.Catalog.FamilyOf(declared).Group
}

// Offers tells whether a command is of any use to this caller: a remote one can name no file.
func (b *Box) Offers(declared *command.Command) bool {
	return (b.Folder != "" || !declared.NeedsFiles) && !slices.ContainsFunc(declared.Params(), func(param command.Param) bool { return param.Required && !b.takes(param) })
}

func (b *Box) takes(param command.Param) bool {
	return len(param.Variables) == 0 && !param.ShellOnly && (b.Folder != "" || !param.IsPath())
}

func (t *Tool) add(action string, declared *command.Command) {
	if t.actions == nil {
		t.actions, t.ReadOnly = map[string]*command.Command{}, true
	}
	t.actions[action] = declared
	t.ReadOnly = t.ReadOnly && declared.OnlyReads()
	// Going somewhere or looking around loses no more than a page, but closing loses the session.
	harmless := declared.OnlyReads() || declared.Effect == command.Navigate || slices.Contains([]string{"scroll", "scrollintoview", "hover", "focus"}, declared.Name)
	t.Destructive = t.Destructive || !harmless || strings.HasSuffix(declared.Name, "close")
}
