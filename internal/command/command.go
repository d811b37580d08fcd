// Package command is the model that every front end shares. A command is declared once, with Define. What a caller
// writes is parsed into an Invocation, a Caller binds that into a Request, and a Runner answers with a Response.
package command

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/reins/reins/internal/base/fault"
)

// Command is a declared command.
type Command struct {
	Spec
	arguments reflect.Type
	run       func(ctx context.Context, env, args any) (Result, error)

	// The tags are read on first use, because every run of the program declares every command.
	readTags sync.Once
	params   []Param
}

// declared is filled while the packages are initialized, and never changes after that.
var declared = map[string]*Command{}

// Define declares a command and registers it with every front end. The fields of A are its arguments; see Param for
// their tags. E is the environment that Spec.Runs promises.
func Define[E, A any, R Result](spec Spec, handler func(ctx context.Context, env E, args A) (R, error)) *Command {
	if declared[spec.Name] != nil {
		panic("the command " + spec.Name + " is declared twice")
	}
	declared[spec.Name] = &Command{
		Spec:      spec,
		arguments: reflect.TypeFor[A](),
		run: func(ctx context.Context, env, args any) (Result, error) {
			return handler(ctx, env.(E), *args.(*A))
		},
	}
	return declared[spec.Name]
}

// NoArgs is for a command that takes no arguments.
type NoArgs struct{}

// Find returns the command with a name, or nil.
func Find(name string) *Command { return declared[name] }

// All lists the commands that people can use, by family and then by name.
func All() []*Command {
	all := slices.DeleteFunc(slices.Collect(maps.Values(declared)), func(c *Command) bool { return c.Is(Internal) })
	slices.SortFunc(all, func(a, b *Command) int {
		return cmp.Or(slices.Index(Families, a.Family)-slices.Index(Families, b.Family), cmp.Compare(a.Name, b.Name))
	})
	return all
}

// Remote lists the commands that tools and routes can run.
func Remote() []*Command {
	return slices.DeleteFunc(All(), func(c *Command) bool { return c.Runs == AtTerminal })
}

// Slug is the command's name as one word, for a tool or a route.
func (c *Command) Slug() string { return strings.ReplaceAll(c.Name, " ", "_") }

// Call is a command with arguments that have been checked.
type Call func(ctx context.Context, env any) (Result, error)

// Decode checks a request's arguments, and needs no browser.
func (c *Command) Decode(encoded json.RawMessage) (Call, error) {
	args := reflect.New(c.arguments)
	var given map[string]json.RawMessage
	if len(encoded) > 0 {
		if err := cmp.Or(json.Unmarshal(encoded, &given), json.Unmarshal(encoded, args.Interface())); err != nil {
			return nil, fault.New(fault.Usage, "%s: %s", c.Name, err).WithHint("see `reins %s --help`", c.Name)
		}
	}
	// The decoder also takes a name in another letter case, and its value would then go unchecked.
	for name := range given {
		if c.Param(name) == nil {
			return nil, c.withUsage(fault.New(fault.Usage, "%s has no argument %q", c.Name, name))
		}
	}
	for _, param := range c.Params() {
		_, isGiven := given[param.Name]
		if err := param.check(args.Elem().FieldByIndex(param.field), isGiven); err != nil {
			return nil, c.withUsage(err)
		}
	}
	if whole, ok := args.Interface().(validator); ok {
		if err := whole.Validate(); err != nil {
			return nil, c.withUsage(err)
		}
	}
	return func(ctx context.Context, env any) (Result, error) { return c.run(ctx, env, args.Interface()) }, nil
}

func (c *Command) withUsage(err error) error {
	if known := fault.From(err); known.Hint == "" {
		return known.Advising(fault.SeeUsage, "usage: reins %s\n  for example: reins %s", c.Usage(), c.Examples[0])
	}
	return err
}
