package command

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/pflag"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
)

// ErrHelp is returned by Parse for a command line that asks for help.
var ErrHelp = pflag.ErrHelp

// Parse reads a command line. It looks at no file and no variable. Settings given as flags are among the arguments,
// unless the command has an argument of the same name.
func Parse(words []string) (Invocation, error) {
	named, rest, err := lookUp(words)
	if err != nil {
		return Invocation{}, err
	}
	invocation := Invoke(named.Name)
	flags := named.Flags(invocation.Args)
	if err := flags.Parse(named.markValues(rest)); errors.Is(err, ErrHelp) {
		return invocation, err
	} else if err != nil {
		return invocation, named.explainFlag(flags, err)
	}
	return invocation, named.takePositional(invocation, flags.Args())
}

// ParseStep reads one line of a batch, a script or a test.
func ParseStep(words []string) (Invocation, error) {
	if len(words) > 0 && words[0] == "reins" {
		words = words[1:]
	}
	step, err := Parse(words)
	named := step.Declared()
	if errors.Is(err, ErrHelp) || named != nil && named.Runs != InSession {
		return step, fault.New(fault.Usage, "this is not a command for the browser, so it cannot be a step").
			WithHint("see `reins help all`")
	} else if instead := Instead(words); err != nil && instead != "" {
		return step, fault.From(err).WithHint("%s", instead)
	} else if err != nil {
		return step, err
	}
	for name := range step.Args {
		if named.Param(name) == nil && !slices.ContainsFunc(named.Options(), isNamed(name)) {
			return step, fault.New(fault.Usage, "one command of a batch, a script or a test cannot have --%s", name).
				WithHint("settings of the session or the output go on the command that runs the steps")
		}
	}
	return step, nil
}

// ParseLine is ParseStep for a line that is quoted as in a shell.
func ParseLine(line string) (Invocation, error) {
	words, err := shellquote.Split(line)
	if err != nil {
		return Invocation{}, fault.New(fault.Invalid, "%s", strings.ToLower(err.Error())).
			WithHint("quote as in a shell")
	}
	return ParseStep(words)
}

func isNamed(name string) func(Param) bool {
	return func(param Param) bool { return param.Name == name }
}

// subcommands maps each word that may follow the start of a name, aliases too, to the proper word.
func subcommands(start string) map[string]string {
	words := map[string]string{}
	for name, each := range declared {
		if rest, follows := strings.CutPrefix(name, start); follows && !each.Is(Internal) {
			word, _, goesOn := strings.Cut(rest, " ")
			words[word] = word
			for i := 0; !goesOn && i < len(each.Aliases); i++ {
				words[each.Aliases[i]] = word
			}
		}
	}
	return words
}

// lookUp finds the longest name that the words begin with, past any flags, and returns the other words.
func lookUp(words []string) (named *Command, rest []string, err error) {
	start, unknown := "", []string{}
	for at := 0; at < len(words); at++ {
		word := words[at]
		if isFlag(word) && word != "--" {
			if rest = append(rest, word); takesNextWord(word) && at+1 < len(words) {
				at++
				rest = append(rest, words[at])
			}
		} else if proper := subcommands(start)[word]; proper != "" {
			start += proper + " "
		} else {
			rest, unknown = append(rest, words[at:]...), words[at:]
			break
		}
	}
	if named = Find(strings.TrimSpace(start)); named != nil {
		return named, rest, nil
	}
	choices := slices.Compact(slices.Sorted(maps.Values(subcommands(start))))
	switch asksForHelp := slices.Contains(rest, "--help") || slices.Contains(rest, "-h"); {
	case len(unknown) == 0 && (start == "" || asksForHelp):
		return nil, nil, ErrHelp
	case len(unknown) == 0:
		return nil, nil, fault.New(fault.Usage, "%sneeds a subcommand", start).
			WithHint("choose from: %s", strings.Join(choices, ", "))
	}
	failure := fault.New(fault.Usage, "`%s` has no command %.60q", strings.TrimSpace("reins "+start), unknown[0])
	if start == "" && fault.Nearest(unknown[0], choices) == "" {
		return nil, nil, failure.WithHint("see `reins --help`")
	}
	return nil, nil, failure.Suggesting(unknown[0], choices)
}

// takesNextWord reports whether a flag before the end of a command's name is followed by its value.
func takesNextWord(flag string) bool {
	return flag == "--in" || flag == "--nth" || slices.ContainsFunc(config.All, func(setting config.Setting) bool {
		isIt := config.Proper(strings.TrimPrefix(flag, "--")) == setting.Name || flag == "-"+setting.Short
		return isIt && setting.Kind != config.Switch
	})
}

// isFlag reports whether a word is a flag, as opposed to a value such as -5 or "- item".
func isFlag(word string) bool {
	rest := strings.TrimLeft(word, "-")
	dashes := len(word) - len(rest)
	return word == "--" || rest != "" && rest[0] >= 'A' && (dashes == 1 || dashes == 2)
}

// notAFlag hides such a value from the flag library. No argument of a process can contain it.
const notAFlag = "\x00"

func (c *Command) markValues(words []string) []string {
	marked := slices.Clone(words)
	for i, word := range marked {
		if name, hasDash := strings.CutPrefix(word, "-"); hasDash && !isFlag(word) {
			marked[i] = notAFlag + word
		} else if param := c.Param(name); hasDash && param != nil && param.dash {
			marked[i] = "-" + word
		} else if param := c.Param(strings.TrimPrefix(word, "--")); isFlag(word) && param != nil && param.Bare != "" &&
			(i+1 == len(words) || isFlag(words[i+1])) {
			marked[i] += "=" + param.Bare
		}
	}
	return marked
}

// Flags defines the command's flags and the settings, so that what is parsed goes into args.
func (c *Command) Flags(args Args) *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(config.Proper(name))
	})
	define := func(name, short, help string, isSwitch, lastWins bool) {
		flags.FuncP(name, short, help, func(word string) error {
			if isSwitch || lastWins {
				delete(args, name)
			}
			args[name] = append(args[name], strings.TrimPrefix(word, notAFlag))
			return nil
		})
		if isSwitch {
			flags.Lookup(name).NoOptDefVal = "true"
		}
	}
	for _, param := range slices.Concat(c.Params(), c.CommonFlags()) {
		if !param.Positional && len(param.Variables) == 0 {
			// A wrapper script may put its caller's flags after its own.
			define(param.Name, param.Short, param.Help, param.IsSwitch(), c.Runs == AtTerminal && !param.Repeats())
		}
		if param.Stdin {
			define("stdin", "", "read "+param.Label()+" from standard input", true, true)
		}
	}
	for _, setting := range config.All {
		if c.Param(setting.Name) == nil {
			define(setting.Name, setting.Short, setting.Help, setting.Kind == config.Switch, setting.Kind != config.Paths)
		}
	}
	return flags
}

func (c *Command) explainFlag(flags *pflag.FlagSet, err error) error {
	failure := fault.New(fault.Usage, "%s", strings.ReplaceAll(err.Error(), notAFlag, ""))
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		flags.VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		typed := cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName())
		if nearest := fault.Nearest("--"+typed, names); nearest != "" && len(typed) > 1 {
			return failure.WithHint("did you mean %s?", nearest)
		}
	}
	return failure.WithHint("see `reins %s --help`; put -- before an argument that begins with a dash", c.Name)
}

// takePositional assigns the words that are not flags to the positional arguments. An optional argument gets one only
// if enough remain for the required ones after it.
func (c *Command) takePositional(invocation Invocation, words []string) error {
	wanted := slices.DeleteFunc(slices.Clone(c.Params()), func(param Param) bool {
		return !param.Positional || param.Stdin && invocation.Switch("stdin")
	})
	// If a flag's optional value is the only word, it was meant as the argument.
	for _, param := range c.Params() {
		if given := invocation.Text(param.Name); len(words) == 0 && param.Bare != "" && given != "" && given != param.Bare {
			words, invocation.Args[param.Name] = []string{given}, []string{param.Bare}
		}
	}
	for i, param := range wanted {
		reserved := len(slices.DeleteFunc(slices.Clone(wanted[i+1:]), func(later Param) bool { return !later.Required }))
		for len(words) > 0 && (param.Required || len(words) > reserved) && (param.Repeats() || !invocation.Has(param.Name)) {
			invocation.Args[param.Name] = append(invocation.Args[param.Name], strings.TrimPrefix(words[0], notAFlag))
			words = words[1:]
		}
		if param.Required && !invocation.Has(param.Name) {
			return c.withUsage(param.missing())
		}
	}
	if len(words) > 0 {
		return fault.New(fault.Usage, "%.200q is one argument too many", strings.TrimPrefix(words[0], notAFlag)).
			WithHint("usage: reins %s\n  quote an argument that has spaces, as in 'button \"Save\"'", c.Usage())
	}
	return nil
}
