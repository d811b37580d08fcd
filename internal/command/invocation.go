package command

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Invocation is a command as somebody wrote it: on a command line, as a tool call, or as a step of a batch, a script
// or a test. Its addresses and paths may be relative, and it may hold variables.
type Invocation struct {
	Command string `json:"command"`
	Args    Args   `json:"args"`
}

// Args holds the words given for each argument, option or setting. A switch that is on has the word "true".
type Args map[string][]string

// Invoke builds an invocation from pairs of a name and its word.
func Invoke(name string, pairs ...string) Invocation {
	invocation := Invocation{name, Args{}}
	for pair := range slices.Chunk(pairs, 2) {
		invocation.Args[pair[0]] = append(invocation.Args[pair[0]], pair[1])
	}
	return invocation
}

// Declared returns the command, or nil if there is none of that name.
func (i Invocation) Declared() *Command { return Find(i.Command) }

// Has reports whether an argument was given.
func (i Invocation) Has(name string) bool { return len(i.Args[name]) > 0 }

// Text returns an argument that has one word.
func (i Invocation) Text(name string) string { return strings.Join(i.Args[name], " ") }

// Switch reports whether a switch is on.
func (i Invocation) Switch(name string) bool {
	on, _ := strconv.ParseBool(i.Text(name)) // Bind refuses any other word.
	return on
}

// With returns a copy in which an argument has these words. Without any, the argument is removed.
func (i Invocation) With(name string, words ...string) Invocation {
	changed := Invocation{i.Command, Args{name: words}}
	for other, given := range i.Args {
		if other != name {
			changed.Args[other] = given
		}
	}
	if len(words) == 0 {
		delete(changed.Args, name)
	}
	return changed
}

// Map returns a copy in which each word has been changed.
func (i Invocation) Map(change func(name, word string) string) Invocation {
	changed := Invocation{i.Command, Args{}}
	for name, words := range i.Args {
		for _, word := range words {
			changed.Args[name] = append(changed.Args[name], change(name, word))
		}
	}
	return changed
}

// Equal reports whether two invocations say the same.
func (i Invocation) Equal(other Invocation) bool {
	return i.Command == other.Command && maps.EqualFunc(i.Args, other.Args, slices.Equal)
}

// Targets lists the arguments that were given and name an element.
func (i Invocation) Targets() (names []string) {
	for _, param := range i.Declared().Params() {
		if param.IsTarget() && i.Has(param.Name) {
			names = append(names, param.Name)
		}
	}
	return names
}

// Words prints the invocation as a command line that Parse reads back. Arguments from the environment are left out.
func (i Invocation) Words() []string {
	var positional, flags []string
	for _, param := range slices.Concat(i.Declared().Params(), i.Declared().Options()) {
		for _, word := range i.Args[param.Name] {
			switch {
			case len(param.Variables) > 0:
			case param.Positional:
				positional = append(positional, word)
			case param.IsSwitch() && word == "true":
				flags = append(flags, param.Label())
			case param.IsSwitch():
				flags = append(flags, param.Label()+"="+word)
			default:
				flags = append(flags, param.Label(), word)
			}
		}
	}
	if slices.ContainsFunc(positional, func(word string) bool { return strings.HasPrefix(word, "-") }) {
		return slices.Concat(strings.Fields(i.Command), flags, []string{"--"}, positional)
	}
	return slices.Concat(strings.Fields(i.Command), positional, flags)
}

// CommandLine is Words, quoted as in a shell.
func (i Invocation) CommandLine() string { return shellquote.Join(i.Words()...) }

// Typed returns the arguments as a JSON object would have them.
func (i Invocation) Typed() map[string]any {
	typed := map[string]any{}
	for name, words := range i.Args {
		switch param := i.Declared().Param(name); {
		case param != nil && param.Repeats():
			typed[name] = words
		case param != nil && param.IsSwitch():
			typed[name] = i.Switch(name)
		default:
			typed[name] = i.Text(name)
		}
	}
	return typed
}
