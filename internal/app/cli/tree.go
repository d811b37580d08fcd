package cli

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

// dispatch is what becomes of a command line once it is a request.
type dispatch func(cmd *cobra.Command, request command.Request) error

// tree builds the commands of the catalog under a root that has those settings as flags.
func (a *app) tree(catalog command.Catalog, settings []config.Setting, run dispatch) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:           "reins",
		Short:         "Drive Chrome from the shell",
		Example:       examples([]string{`open localhost:3000`, `fill @e1 ada@example.com`, `click @e3`}),
		Version:       Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          cobra.ArbitraryArgs,
		RunE:          needSubcommand,
	}
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	root.SetVersionTemplate("reins {{.Version}}\n")
	root.SetHelpFunc(printHelp)
	root.SetFlagErrorFunc(explainFlag)
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(config.Proper(name))
	})
	root.PersistentFlags().SortFlags = false
	for _, setting := range settings {
		switch setting.Kind {
		case config.Switch:
			root.PersistentFlags().BoolP(setting.Name, setting.Short, false, setting.Help)
		case config.Paths:
			root.PersistentFlags().StringArrayP(setting.Name, setting.Short, nil, setting.Help)
			nameValue(root.PersistentFlags(), setting.Name, setting.Value)
		default:
			root.PersistentFlags().StringP(setting.Name, setting.Short, setting.Default, setting.Help)
			nameValue(root.PersistentFlags(), setting.Name, setting.Value)
		}
	}
	for _, family := range catalog {
		root.AddGroup(&cobra.Group{ID: family.Title, Title: family.Title})
		for _, declared := range family.Commands {
			attach(root, family.Title, declared.Name, a.cobraCommand(declared, run))
		}
	}
	return root
}

// attach puts a command at a name of one or more words, and makes each earlier word a command if it is none yet.
func attach(parent *cobra.Command, group, name string, cmd *cobra.Command) {
	first, rest, nested := strings.Cut(name, " ")
	if !nested {
		cmd.GroupID = group
		parent.AddCommand(cmd)
		return
	}
	cmd.Use = strings.TrimPrefix(cmd.Use, first+" ")
	at := slices.IndexFunc(parent.Commands(), func(each *cobra.Command) bool { return each.Name() == first })
	if at < 0 {
		at = len(parent.Commands())
		parent.AddCommand(&cobra.Command{Use: first, GroupID: group, Args: cobra.ArbitraryArgs, RunE: needSubcommand})
	}
	attach(parent.Commands()[at], "", rest, cmd)
}

func needSubcommand(cmd *cobra.Command, args []string) error {
	var names []string
	for _, each := range cmd.Commands() {
		if !each.Hidden {
			names = append(names, each.Name())
		}
	}
	switch {
	case len(args) == 0 && !cmd.HasParent():
		return cmd.Help()
	case len(args) == 0:
		return fault.New(fault.Usage, "%s needs a subcommand", cmd.Name()).WithHint("choose from: %s", strings.Join(names, ", "))
	}
	unknown := fault.New(fault.Usage, "`%s` has no command %q", cmd.CommandPath(), positional(args[0]))
	if !cmd.HasParent() && fault.Nearest(args[0], names) == "" {
		return unknown.WithHint("see `reins --help`")
	}
	return unknown.Suggesting(args[0], names)
}

func examples(lines []string) string { return "  reins " + strings.Join(lines, "\n  reins ") }

func (a *app) cobraCommand(declared *command.Command, run dispatch) *cobra.Command {
	cmd := &cobra.Command{
		Use: declared.Usage(), Aliases: declared.Aliases, Short: declared.Summary, Long: declared.Details,
		Example: examples(declared.Examples), Args: cobra.ArbitraryArgs,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	var arguments []string
	for _, param := range declared.Params() {
		help := param.Help
		if len(param.Choices) > 0 {
			help += ": " + strings.Join(param.Choices, ", ")
		}
		switch {
		case len(param.Variables) > 0:
		case param.Positional:
			arguments = append(arguments, param.Label()+"\t"+help)
		case param.Type.Kind() == reflect.Bool:
			flags.BoolP(param.Name, param.Short, false, help)
		default:
			flags.StringArrayP(param.Name, param.Short, nil, help)
			nameValue(flags, param.Name, strings.ToUpper(param.Name))
			if len(param.Choices) > 0 {
				_ = cmd.RegisterFlagCompletionFunc(param.Name, cobra.FixedCompletions(param.Choices, cobra.ShellCompDirectiveNoFileComp))
			}
		}
		if param.Stdin {
			flags.Bool("stdin", false, "read "+param.Label()+" from standard input")
		}
	}
	cmd.Annotations = map[string]string{argumentsNote: strings.Join(arguments, "\n")}
	if declared.TakesTargets() {
		flags.String("in", "", "look only inside this element")
		flags.Int("nth", 0, "take the Nth match, counting from 1")
		nameValue(flags, "in", "TARGET")
		nameValue(flags, "nth", "N")
	}
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		request, err := a.request(declared, cmd, words)
		if err != nil {
			return err
		}
		return run(cmd, request)
	}
	return cmd
}

// settingFlag is nil unless the flag was given. A command's own flag of that name, as in `demo --port`, is not the setting.
func settingFlag(cmd *cobra.Command, name string) *pflag.Flag {
	if flag := cmd.Flag(name); flag != nil && flag.Changed && flag == cmd.Root().PersistentFlags().Lookup(name) {
		return flag
	}
	return nil
}

// applyFlags lays the settings given as flags over the others.
func applyFlags(settings config.Values, cmd *cobra.Command) error {
	if err := refuseElementState(cmd); err != nil {
		return err
	}
	for _, setting := range config.All {
		if flag := settingFlag(cmd, setting.Name); flag != nil {
			text := flag.Value.String()
			if several, ok := flag.Value.(pflag.SliceValue); ok {
				text = strings.Join(several.GetSlice(), "\n")
			}
			if err := settings.Set(setting, strings.ReplaceAll(text, notAFlag, ""), "--"+setting.Name); err != nil {
				return err
			}
		}
	}
	return page.ValidateBudget(settings.Number("budget"))
}

func explainFlag(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return explainValue(cmd, invalid)
	}
	failure := fault.New(fault.Usage, "%s", strings.ReplaceAll(err.Error(), notAFlag, ""))
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		typed := unknown.GetSpecifiedName()
		if shorthands := unknown.GetSpecifiedShortnames(); shorthands != "" {
			typed = shorthands
		}
		if nearest := fault.Nearest("--"+typed, names); nearest != "" && len(typed) > 1 {
			return failure.WithHint("did you mean %s?", nearest)
		}
	}
	return failure.WithHint("see `%s --help`; put -- before an argument that begins with a dash", cmd.CommandPath())
}

const notAFlag = command.NotAFlag

func positional(word string) string { return strings.TrimPrefix(word, notAFlag) }

func execute(ctx context.Context, root *cobra.Command, args []string) error {
	root.SetArgs(command.MarkValues(withBrowseFlags(root, args)))
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && ctx.Err() == nil {
		return explainMisuse(cmd, args, err)
	}
	return err
}
