package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Annotations that the help and the reference read.
const (
	// argumentsNote holds a line for each positional argument: its name, a tab and its help.
	argumentsNote = "arguments"
	valueNote     = "value"
)

func nameValue(flags *pflag.FlagSet, flag, value string) {
	_ = flags.SetAnnotation(flag, valueNote, []string{value}) // The flag has just been defined.
}

// flagRows gives each flag's spelling and help, joined by a tab.
func flagRows(flags *pflag.FlagSet) []string {
	var rows []string
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Name == "help" || flag.Hidden {
			return
		}
		spelling, help := strings.Join(append([]string{"--" + flag.Name}, flag.Annotations[valueNote]...), " "), flag.Usage
		if flag.Shorthand != "" {
			spelling = "-" + flag.Shorthand + ", " + spelling
		}
		if flag.Value.Type() == "string" && flag.DefValue != "" {
			help += " (default " + flag.DefValue + ")"
		}
		rows = append(rows, spelling+"\t"+help)
	})
	return rows
}

// parameterRows lists a command's own arguments and flags.
func parameterRows(cmd *cobra.Command) []string {
	arguments := strings.FieldsFunc(cmd.Annotations[argumentsNote], func(r rune) bool { return r == '\n' })
	return append(arguments, flagRows(cmd.LocalFlags())...)
}

// leaves lists the commands that do something, at or under cmd.
func leaves(cmd *cobra.Command) []*cobra.Command {
	var found []*cobra.Command
	if cmd.Short != "" && cmd.HasParent() && !cmd.Hidden {
		found = append(found, cmd)
	}
	for _, child := range cmd.Commands() {
		found = append(found, leaves(child)...)
	}
	return found
}

func usageOf(cmd *cobra.Command) string {
	return strings.TrimPrefix(cmd.Parent().CommandPath()+" "+cmd.Use, "reins ")
}

func section(out io.Writer, title string, rows []string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s:\n", title)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  "+strings.Join(rows, "\n  "))
	_ = table.Flush()
}

func commandRows(commands []*cobra.Command, group string) []string {
	var rows []string
	for _, cmd := range commands {
		if cmd.GroupID == group {
			for _, leaf := range leaves(cmd) {
				rows = append(rows, usageOf(leaf)+"\t"+leaf.Short)
			}
		}
	}
	return rows
}

const targetHelp = `A TARGET is a ref from a snapshot (@e3), a role and name ('button "Save"'), a CSS selector,
or text=…, label=…, placeholder=…, testid=… or xpath=….`

func printHelp(cmd *cobra.Command, _ []string) {
	out := cmd.OutOrStdout()
	if !cmd.HasParent() {
		fmt.Fprintf(out, "%s.\n\n%s\n\n%s\n", cmd.Short, cmd.Example, targetHelp)
		for _, group := range cmd.Groups() {
			section(out, group.Title, commandRows(cmd.Commands(), group.ID))
		}
		section(out, "Flags for every command, also set by REINS_FLAG_NAME or in reins.yaml", flagRows(cmd.PersistentFlags()))
		fmt.Fprintln(out, "\nFor one command: reins COMMAND --help\nFor an agent: reins skills get core")
		return
	}
	if cmd.Short != "" {
		fmt.Fprintf(out, "%s\n\nUsage: reins %s\n", strings.TrimSpace(cmd.Short+". "+cmd.Long), usageOf(cmd))
	}
	section(out, "Commands", commandRows(cmd.Commands(), ""))
	section(out, "Arguments and flags", parameterRows(cmd))
	shown := cmd.Example
	for _, child := range cmd.Commands() {
		first, _, _ := strings.Cut(child.Example, "\n")
		shown = strings.TrimPrefix(shown+"\n"+first, "\n")
	}
	if shown != "" {
		fmt.Fprintf(out, "\nExamples:\n%s\n", shown)
	}
	if cmd.Flags().Lookup("in") != nil {
		fmt.Fprintf(out, "\n%s\n", targetHelp)
	}
	fmt.Fprintln(out, "\nFor --json, --session, --timeout and the other common flags: reins --help")
}
