package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/help"
	"github.com/reins/reins/internal/session/host"
)

// treeOnly are the first words that only the cobra tree knows.
var treeOnly = []string{"help", cobra.ShellCompRequestCmd, cobra.ShellCompNoDescRequestCmd}

// tree builds a cobra command for each declared one, for help, the version and completion. Building it takes as long
// as all the rest of a short command, so a line that runs a command goes straight to command.Parse.
func tree() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use: "reins", Version: config.Version(), SilenceErrors: true, SilenceUsage: true, Args: cobra.ArbitraryArgs,
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetVersionTemplate("reins {{.Version}}\n")
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) {
		_ = help.Write(cmd.OutOrStdout(), strings.Join(strings.Fields(cmd.CommandPath())[1:], " ")) // It is a command.
	})
	root.SetHelpCommand(&cobra.Command{
		Use: "help", Short: "Print help on a command or a topic", ValidArgs: help.Topics(),
		RunE: func(cmd *cobra.Command, words []string) error {
			if named, rest, _ := root.Find(words); len(rest) == 0 {
				return named.Help()
			}
			return help.Write(cmd.OutOrStdout(), strings.Join(words, " "))
		},
	})
	// Every command has the settings, and this one has no flag of its own.
	root.PersistentFlags().AddFlagSet(completion.Flags(command.Args{}))
	for _, declared := range command.All() {
		cmd := descend(root, strings.Fields(declared.Name))
		// Cobra completes only commands that can run.
		cmd.Short, cmd.Aliases, cmd.Run = declared.Summary, declared.Aliases, cmd.HelpFunc()
		cmd.Flags().AddFlagSet(declared.Flags(command.Args{}))
		for _, param := range declared.Params() {
			if choices := cobra.FixedCompletions(param.Choices, cobra.ShellCompDirectiveNoFileComp); len(param.Choices) > 0 {
				if cmd.RegisterFlagCompletionFunc(param.Name, choices) != nil {
					cmd.ValidArgs = param.Choices
				}
			}
		}
	}
	return root
}

func descend(parent *cobra.Command, words []string) *cobra.Command {
	if len(words) == 0 {
		return parent
	}
	at := slices.IndexFunc(parent.Commands(), func(each *cobra.Command) bool { return each.Name() == words[0] })
	if at < 0 {
		at = len(parent.Commands())
		parent.AddCommand(&cobra.Command{Use: words[0], Args: cobra.ArbitraryArgs})
	}
	return descend(parent.Commands()[at], words[1:])
}

func runTree(ctx context.Context, h *host.Host, args []string) error {
	root := tree()
	root.SetOut(h.Out)
	root.SetErr(h.Err)
	root.SetArgs(append([]string{}, args...))
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fault.New(fault.Usage, "%s", err).WithHint("see `reins --help`")
	})
	return root.ExecuteContext(ctx)
}

type completionArgs struct {
	Shell string `json:"shell" arg:"required" choices:"bash,zsh,fish,powershell" help:"the shell"`
}

type completionScript struct {
	Script string `json:"script"`
}

func (c completionScript) Text() string { return strings.TrimSuffix(c.Script, "\n") }

var completion = command.Define(command.Spec{
	Name: "completion", Family: command.Tools, Runs: command.AtTerminal,
	Summary:  "Print the completion script for bash, zsh, fish or powershell",
	Examples: []string{`completion bash`},
}, func(_ context.Context, _ *host.Host, args completionArgs) (_ completionScript, err error) {
	// The scripts know only the program's name, and ask it for the rest.
	var script strings.Builder
	switch root := (&cobra.Command{Use: "reins"}); args.Shell {
	case "bash":
		err = root.GenBashCompletionV2(&script, true)
	case "zsh":
		err = root.GenZshCompletion(&script)
	case "fish":
		err = root.GenFishCompletion(&script, true)
	default:
		err = root.GenPowerShellCompletionWithDesc(&script)
	}
	return completionScript{script.String()}, err
})
