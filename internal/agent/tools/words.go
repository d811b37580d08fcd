package tools

import (
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

// OptionsOf describes the arguments that a command takes beside its own.
func OptionsOf(declared *command.Command) map[string]*Schema {
	options := map[string]*Schema{
		"timeout": {Type: "string", Description: "how long to wait for a target or a page, such as 30s"},
		"settle":  {Type: "string", Description: "the longest wait for an action's other consequences"},
		"budget":  {Type: "integer", Description: "the most bytes of page text in the reply"},
		"quiet":   {Type: "boolean", Description: "after an action, report only trouble"},
	}
	if declared.TakesTargets() {
		options["in"] = &Schema{Type: "string", Description: "look only inside this element"}
		options["nth"] = &Schema{Type: "integer", Description: "take the Nth match, counting from 1"}
	}
	return options
}

// find takes the longest name that the words begin with.
func (b *Box) find(words []string) (*command.Command, []string, error) {
	for length := min(len(words), 3); length > 0; length-- {
		for _, name := range b.Catalog.Names() {
			declared, parent := b.Catalog.Find(name), name[:strings.LastIndexByte(name, ' ')+1]
			typed := strings.Join(words[:length], " ")
			if alias, ok := strings.CutPrefix(typed, parent); typed == name || ok && slices.Contains(declared.Aliases, alias) {
				return declared, words[length:], nil
			}
		}
	}
	typed := strings.Join(words[:min(len(words), 1)], "")
	unknown := fault.New(fault.Usage, "there is no command %.60q", typed).WithHint("write a step as a command line, such as `click text=Save`")
	if fault.Nearest(typed, b.Catalog.Names()) != "" {
		unknown = unknown.Suggesting(typed, b.Catalog.Names())
	}
	return nil, nil, unknown
}

// Parse reads a command line into arguments for Request. Unlike the shell's parser, it
// looks at no file and no variable, and takes no setting of the session.
func (b *Box) Parse(words []string) (*command.Command, map[string]any, error) {
	if len(words) > 0 && words[0] == "reins" {
		words = words[1:]
	}
	declared, rest, err := b.find(words)
	if err != nil {
		return nil, nil, err
	}
	given, flags := map[string]any{}, pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	add := func(name string, value any, repeats bool) {
		if list, _ := given[name].([]any); repeats {
			list = append(list, value)
			value = list
		}
		given[name] = value
	}
	define := func(name, short string, isSwitch, repeats bool) {
		flags.FuncP(name, short, "", func(word string) error {
			add(name, typed(strings.TrimPrefix(word, notAFlag), isSwitch), repeats)
			return nil
		})
		if isSwitch {
			flags.Lookup(name).NoOptDefVal = "true"
		}
	}
	for _, param := range declared.Params() {
		if !param.Positional && len(param.Variables) == 0 {
			define(param.Name, param.Short, param.Type.Kind() == reflect.Bool, param.Repeats())
		}
	}
	for name, option := range OptionsOf(declared) {
		if flags.Lookup(name) == nil {
			define(name, map[string]string{"quiet": "q"}[name], option.Type == "boolean", false)
		}
	}
	if err := flags.Parse(command.MarkValues(rest)); err != nil {
		return nil, nil, fault.New(fault.Usage, "%s", err).WithHint("see `reins %s --help`", declared.Name)
	}
	rest = flags.Args()
	for _, param := range declared.Params() {
		for ; param.Positional && len(rest) > 0 && !declared.Skips(param, len(rest)) && (param.Repeats() || given[param.Name] == nil); rest = rest[1:] {
			add(param.Name, strings.TrimPrefix(rest[0], notAFlag), param.Repeats())
		}
		if param.Required && given[param.Name] == nil {
			return nil, nil, fault.New(fault.Usage, "%s is missing: %s", param.Label(), param.Help).WithHint("usage: %s", declared.Usage())
		}
	}
	if len(rest) > 0 {
		return nil, nil, fault.New(fault.Usage, "%.60q is one argument too many", rest[0]).WithHint("usage: %s\n  quote an argument that has spaces", declared.Usage())
	}
	return declared, given, nil
}

const notAFlag = command.NotAFlag

func typed(word string, isSwitch bool) any {
	if isSwitch && (word == "true" || word == "false") {
		return word == "true"
	}
	return word
}
