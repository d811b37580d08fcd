// Package help writes the help and the reference from the commands' declarations.
package help

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

const targets = `A TARGET is a ref from a snapshot (@e3), a role and name ('button "Save"'), a CSS selector,
or text=…, label=…, placeholder=…, testid=… or xpath=….`

const flagsTitle = "Flags for every command, also set by REINS_FLAG_NAME or in reins.yaml"

// row is a line of a table: what to type, and what it means.
type row struct{ name, meaning string }

func section(out io.Writer, title string, rows []row) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s:\n", title)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, each := range rows {
		fmt.Fprintf(table, "  %s\t%s\n", each.name, each.meaning)
	}
	_ = table.Flush()
}

func flagRow(name, short, value, meaning, fallback string) row {
	if name = strings.TrimSpace("--" + name + " " + value); short != "" {
		name = "-" + short + ", " + name
	}
	if fallback != "" {
		meaning += " (default " + fallback + ")"
	}
	return row{name, meaning}
}

func settingRows() (rows []row) {
	for _, setting := range config.All {
		rows = append(rows, flagRow(setting.Name, setting.Short, setting.Value, setting.Help, setting.Default))
	}
	return rows
}

func paramRows(params []command.Param) []row {
	var positional, flags []row
	for _, param := range params {
		meaning := param.Help
		if len(param.Choices) > 0 {
			meaning += ": " + strings.Join(param.Choices, ", ")
		}
		switch {
		case len(param.Variables) > 0, param.Hidden:
		case param.Positional:
			positional = append(positional, row{param.Label(), meaning})
		case param.IsSwitch():
			flags = append(flags, flagRow(param.Name, param.Short, "", meaning, ""))
		default:
			flags = append(flags, flagRow(param.Name, param.Short, param.Value, meaning, param.Default))
		}
		if param.Stdin {
			flags = append(flags, row{"--stdin", "read " + param.Label() + " from standard input"})
		}
	}
	return append(positional, flags...)
}

func commandsWhere(keep func(*command.Command) bool) []*command.Command {
	return slices.DeleteFunc(command.All(), func(each *command.Command) bool { return !keep(each) })
}

func inFamily(family *command.Family) []*command.Command {
	return commandsWhere(func(each *command.Command) bool { return each.Family == family })
}

func commandRows(commands []*command.Command) (rows []row) {
	for _, each := range commands {
		rows = append(rows, row{each.Usage(), each.Summary})
	}
	return rows
}

func description(c *command.Command) string { return strings.TrimSpace(c.Summary + ". " + c.Details) }

// Topics lists what `reins help` takes beside a command.
func Topics() (topics []string) {
	for _, family := range command.Families {
		topics = append(topics, family.Topic)
	}
	return append(topics, "flags", "all")
}

// Write prints the help on a command, the first word of several, or a topic. Without any it prints one screen.
func Write(out io.Writer, subject string) error {
	named := command.Find(subject)
	below := commandsWhere(func(each *command.Command) bool { return strings.HasPrefix(each.Name, subject+" ") })
	switch {
	case subject == "":
		overview(out)
	case named != nil && !named.Is(command.Internal), len(below) > 0:
		describe(out, named, below)
	case slices.Contains(Topics(), subject):
		topic(out, subject)
	default:
		return fault.New(fault.Usage, "there is no command or topic %.60q", subject).Suggesting(subject, Topics())
	}
	return nil
}

func overview(out io.Writer) {
	fmt.Fprint(out, "Drive Chrome from the shell.\n\n  reins open localhost:3000\n  reins fill @e1 ada@example.com\n"+
		"  reins click @e3\n")
	section(out, "Common commands", commandRows(commandsWhere(func(each *command.Command) bool {
		return each.Is(command.Common)
	})))
	topics := Topics()
	fmt.Fprintf(out, "\n%s\n", targets)
	section(out, "More", []row{
		{"reins COMMAND --help", "one command, with examples"},
		{"reins help all", "every command and flag"},
		{"reins help TOPIC", strings.Join(topics[:8], ", ") + ","},
		{"", strings.Join(topics[8:len(topics)-1], ", ")},
		{"reins skills get core", "instructions for an agent"},
	})
}

func topic(out io.Writer, subject string) {
	var text strings.Builder
	for _, family := range command.Families {
		if subject == "all" || subject == family.Topic {
			section(&text, family.Title, commandRows(inFamily(family)))
		}
	}
	if subject == "all" || subject == "flags" {
		section(&text, flagsTitle, settingRows())
	}
	fmt.Fprintf(out, "%s\nFor one command: reins COMMAND --help\n", strings.TrimPrefix(text.String(), "\n"))
}

// describe takes a command, which may be nil, and those whose names begin with its name.
func describe(out io.Writer, named *command.Command, below []*command.Command) {
	var examples []string
	var params []command.Param
	if named != nil {
		fmt.Fprintf(out, "%s\n\nUsage: reins %s\n", description(named), named.Usage())
		examples, params = slices.Clone(named.Examples), slices.Concat(named.Params(), named.CommonFlags())
	}
	section(out, "Commands", commandRows(below))
	section(out, "Arguments and flags", paramRows(params))
	for _, each := range below {
		examples = append(examples, each.Examples[0])
	}
	fmt.Fprintf(out, "\nExamples:\n  reins %s\n", strings.Join(examples, "\n  reins "))
	if named != nil && named.TakesTargets() {
		fmt.Fprintf(out, "\n%s\n", targets)
	}
	fmt.Fprintln(out, "\nFor --json, --session, --timeout and the other common flags: reins help flags")
}
