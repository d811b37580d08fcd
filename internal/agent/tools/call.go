package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

// Reply is a call's outcome, for a model to read.
type Reply struct {
	// Text has the page's words between boundaries, and a failure's code and hint.
	Text   string
	Failed bool
	// Failure is the cause, for the front end.
	Failure *fault.Error
	// Picture is the file that a screenshot wrote, or for a remote caller its link.
	Picture string
}

// Call runs a tool. Whatever goes wrong is in the reply, for the model to mend.
func (b *Box) Call(ctx context.Context, name string, encoded json.RawMessage) Reply {
	request, err := b.requestFor(name, encoded)
	var response command.Response
	if err != nil {
		response = command.Failure(err)
	} else {
		response = b.Runner.Do(ctx, request)
	}
	parts := []string{response.Text}
	if response.Notice != "" {
		parts = append(parts, "note: "+response.Notice)
	}
	if response.Error != nil {
		parts = append(parts, display.Printable(response.Error.Text()))
	}
	reply := Reply{Text: cmp.Or(response.Boundary.Wrap(strings.Trim(strings.Join(parts, "\n"), "\n")), "(empty)"), Failed: response.Error != nil, Failure: response.Error}
	if request.Command == "screenshot" && !reply.Failed {
		reply.Picture, _, _ = strings.Cut(response.Text, "\n")
	}
	return reply
}

func (b *Box) requestFor(name string, encoded json.RawMessage) (command.Request, error) {
	every := b.every()
	at := slices.IndexFunc(every, func(tool Tool) bool { return tool.Name == name })
	if at < 0 {
		var names []string
		for _, tool := range b.List() {
			names = append(names, tool.Name)
		}
		return command.Request{}, fault.New(fault.Usage, "there is no tool %.60q", name).Suggesting(name, names)
	}
	tool := every[at]
	given, err := DecodeArguments(encoded)
	if err != nil {
		return command.Request{}, err
	}
	declared := tool.actions[""]
	if choice := tool.Schema.Properties["action"]; choice != nil && len(tool.actions) > 1 {
		action, _ := given["action"].(string)
		if !slices.Contains(choice.Enum, action) {
			return command.Request{}, fault.New(fault.Usage, "%s needs an action", name).WithHint("choose from: %s", strings.Join(choice.Enum, ", "))
		}
		delete(given, "action")
		declared = cmp.Or(tool.actions[action], declared)
	}
	return b.Request(declared, given)
}

// DecodeArguments reads a JSON object, or nothing. Numbers keep their spelling.
func DecodeArguments(encoded []byte) (given map[string]any, err error) {
	if len(encoded) > command.MaxInput {
		return nil, fault.New(fault.TooLarge, "the arguments may have at most %d bytes", command.MaxInput).WithHint("send long text in several calls")
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(encoded, []byte("\ufeff"))))
	decoder.UseNumber()
	if len(bytes.TrimSpace(encoded)) > 0 && (decoder.Decode(&given) != nil || decoder.More()) {
		return nil, fault.New(fault.Usage, "the arguments are not a JSON object").WithHint(`write them as {"target": "@e3"}`)
	}
	return given, nil
}

// Request turns a caller's arguments into a request that keeps to the box's groups and folder.
func (b *Box) Request(declared *command.Command, given map[string]any) (command.Request, error) {
	if group := b.GroupOf(declared); !slices.Contains(b.Groups, group) {
		hint := "ask the person to add " + group + " to --groups"
		if b.Refusal != nil {
			hint = b.Refusal(group)
		}
		return command.Request{}, fault.New(fault.Denied, "%s is in the group %q, which was not chosen", NameOf(declared), group).WithHint("%s", hint)
	}
	if !b.Offers(declared) {
		return command.Request{}, fault.New(fault.Denied, "%s works with files, which a remote caller cannot touch", NameOf(declared)).WithHint("run it in a shell on the server")
	}
	request := command.Request{Command: declared.Name, Options: b.Options}
	if !b.Shell {
		request.Bounded, request.Confined = true, b.Confinement()
	}
	args, names := map[string]any{}, []string{}
	for _, param := range declared.Params() {
		value := given[param.Name]
		switch {
		case b.takes(param):
			if names = append(names, param.Name); value == nil && given[param.Unless] != true {
				value = b.inFolder(param.Nearest)
			}
		case value != nil && param.ShellOnly:
			return request, fault.New(fault.Denied, "%s is for a command line alone", param.Name).WithHint("leave it out, or ask a person to run the command")
		case value != nil && param.IsPath():
			return request, fault.New(fault.Denied, "a remote caller cannot name a file, as %s does", param.Name).WithHint("leave it out")
		default:
			value = b.fromEnvironment(param)
		}
		if parsed, err := b.parse(param, value); err != nil {
			return request, err
		} else if parsed != nil {
			args[param.Name] = parsed
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) && given[name] != nil {
			if known, err := setOption(&request.Options, declared, name, fmt.Sprint(given[name])); err != nil {
				return request, fault.From(err).Prefixed(name + ": ")
			} else if !known {
				return request, fault.New(fault.Usage, "%s has no argument %.60q", NameOf(declared), name).Suggesting(name, append(names, "timeout"))
			}
		}
	}
	var err error
	request.Args, err = json.Marshal(args)
	return request, err
}

// Confinement is the folders that the caller is kept to.
func (b *Box) Confinement() *command.Confinement {
	if b.Folder == "" {
		return &command.Confinement{Folders: policy.Folders{Source: "the server"}, Grants: new(append(keys.Grants{}, b.Grants...))}
	}
	return &command.Confinement{Folders: policy.Folders{Source: "the default policy", Write: []string{b.Folder}}, Default: true}
}

// inFolder looks no higher than the caller's own folder, unlike the shell.
func (b *Box) inFolder(name string) any {
	if name != "" {
		if _, err := os.Stat(filepath.Join(b.Folder, name)); err == nil {
			return name
		}
	}
	return nil
}

func (b *Box) fromEnvironment(param command.Param) any {
	for _, name := range param.Variables {
		if b.Getenv != nil && b.Getenv(name) != "" {
			return b.Getenv(name)
		}
	}
	return nil
}

// parse is as lenient as the command line, where 5 and "5" are one word.
func (b *Box) parse(param command.Param, value any) (any, error) {
	items, isList := value.([]any)
	if pairs, isObject := value.(map[string]any); isObject && param.Repeats() {
		for _, name := range slices.Sorted(maps.Keys(pairs)) {
			items = append(items, fmt.Sprint(name, "=", pairs[name]))
		}
	} else if !isList {
		items = []any{value}
	}
	// Some models fill in every field, with nothing.
	if value == nil || len(items) == 0 || value == "" && !param.Required && param.Type.Kind() != reflect.Pointer {
		return nil, nil
	}
	parsed := make([]any, len(items))
	for i, item := range items {
		switch item.(type) {
		case string, bool, json.Number:
			var err error
			if parsed[i], err = param.Parse(fmt.Sprint(item), b.Folder); err != nil {
				return nil, err
			}
		default:
			return nil, fault.New(fault.Usage, "%s takes plain values", param.Name).WithHint("%s", param.Help)
		}
	}
	if param.Repeats() {
		return parsed, nil
	} else if len(parsed) > 1 {
		return nil, fault.New(fault.Usage, "%s takes one value", param.Name).WithHint("%s", param.Help)
	}
	return parsed[0], nil
}

// setOption takes the flags that every command has. Errors name them, so no schema needs to.
func setOption(options *page.Options, declared *command.Command, name, value string) (known bool, err error) {
	switch {
	case name == "timeout":
		options.Timeout, err = config.ParseDuration(value)
		options.Navigation = options.Timeout
	case name == "settle":
		options.Settle, err = config.ParseDuration(value)
	case name == "quiet":
		options.Quiet, err = strconv.ParseBool(value)
	case name == "budget":
		if options.Budget, err = strconv.Atoi(value); err == nil && options.Budget < 1 {
			err = strconv.ErrRange
		}
	case name == "in" && declared.TakesTargets():
		options.In = locator.Target(value)
		err = options.In.Validate()
	case name == "nth" && declared.TakesTargets():
		if options.Nth, err = strconv.Atoi(value); err == nil && options.Nth < 1 {
			err = strconv.ErrRange
		}
	default:
		return false, nil
	}
	if err != nil && !fault.Is(err, fault.Usage) {
		err = fault.New(fault.Usage, "it cannot be %.40q", value)
	}
	return true, err
}
