package cli

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

// request turns a parsed command line into a request, and checks it before any browser starts.
func (a *app) request(declared *command.Command, cmd *cobra.Command, words []string) (command.Request, error) {
	args, err := a.arguments(declared, cmd.Flags(), words)
	if err != nil {
		return command.Request{}, err
	}
	// A line of a batch has flags of its own.
	settings := maps.Clone(a.settings)
	if err := applyFlags(settings, cmd); err != nil {
		return command.Request{}, err
	}
	request := command.Request{Command: declared.Name, Options: optionsOf(settings), JSON: a.settings.Switch("json")}
	if err := narrow(&request.Options, cmd.Flags()); err != nil {
		return request, err
	}
	if request.Args, err = json.Marshal(args); err == nil {
		_, err = declared.Decode(request.Args)
	}
	return request, err
}

func optionsOf(settings config.Values) page.Options {
	options := page.Defaults
	if settings.Has("timeout") {
		options.Timeout, options.Navigation = settings.Time("timeout"), settings.Time("timeout")
	}
	options.Settle, options.Budget, options.Quiet = settings.Time("settle"), settings.Number("budget"), settings.Switch("quiet")
	return options
}

func narrow(options *page.Options, flags *pflag.FlagSet) error {
	if options.Nth, _ = flags.GetInt("nth"); flags.Changed("nth") && options.Nth < 1 {
		return fault.New(fault.Usage, "--nth cannot be %d", options.Nth).WithHint("it counts from 1")
	}
	if !flags.Changed("in") {
		return nil
	}
	options.In = locator.Target(positional(flags.Lookup("in").Value.String()))
	return options.In.Validate()
}

func (a *app) arguments(declared *command.Command, flags *pflag.FlagSet, words []string) (map[string]any, error) {
	args := map[string]any{}
	for _, param := range declared.Params() {
		var given []string
		switch fromStdin, _ := flags.GetBool("stdin"); {
		case len(param.Variables) > 0:
			given = a.fromEnvironment(param)
		case param.Stdin && fromStdin:
			text, err := files.ReadText(a.In, "standard input", command.MaxInput)
			if err != nil {
				return nil, err
			}
			// The line end that echo adds is no part of a value of one line.
			if strings.Count(text, "\n") == 1 {
				text = strings.TrimSuffix(text, "\n")
			}
			given = []string{text}
		case param.Positional && declared.Skips(param, len(words)):
		case param.Positional && param.Repeats():
			given, words = words, nil
		case param.Positional && len(words) > 0:
			given, words = words[:1], words[1:]
		case !param.Positional && flags.Changed(param.Name):
			given = []string{flags.Lookup(param.Name).Value.String()}
			if several, ok := flags.Lookup(param.Name).Value.(pflag.SliceValue); ok {
				given = several.GetSlice()
			}
		case param.Nearest != "":
			if off, _ := flags.GetBool(param.Unless); !off {
				given = nearestFile(a.folder, param.Nearest)
			}
		}
		if err := a.parseInto(args, param, given); err != nil {
			return nil, err
		}
	}
	if len(words) > 0 {
		return nil, fault.New(fault.Usage, "%q is one argument too many", positional(words[0])).
			WithHint("usage: reins %s\n  quote an argument that has spaces, as in 'button \"Save\"'", declared.Usage())
	}
	return args, nil
}

func (a *app) parseInto(args map[string]any, param command.Param, given []string) error {
	if len(given) > 1 && !param.Repeats() {
		return fault.New(fault.Usage, "%s is given twice", param.Label()).WithHint("keep one")
	}
	values := make([]any, len(given))
	for i, word := range given {
		var err error
		if values[i], err = param.Parse(positional(word), a.folder); err != nil {
			return err
		}
	}
	if len(values) > 0 {
		if args[param.Name] = values[0]; param.Repeats() {
			args[param.Name] = values
		}
	}
	return nil
}
