// Package command is how a command is declared once and served by every front end.
package command

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/guard/vault"
	"github.com/reins/reins/internal/page"
)

// Effect is the most that a command can do, which is what a policy decides on.
type Effect = policy.Effect

// The effects.
const (
	Navigate = policy.Navigate
	Read     = policy.Read
	Input    = policy.Input
	Script   = policy.Script
	Upload   = policy.Upload
	Download = policy.Download
	Storage  = policy.Storage
	Network  = policy.Network
)

// Spec describes a command to people and to the pipeline.
type Spec struct {
	// Name may have several words, as in "get text".
	Name    string
	Aliases []string
	Summary string
	// Details adds to the summary in the help and the reference.
	Details string
	// Examples are command lines without the program's name.
	Examples []string
	Effect   Effect
	// Needs is the ability without which the command would answer wrongly.
	Needs engine.Ability
	// Everywhere tells that the command reaches past the current page, to every origin of the session.
	Everywhere bool
	// NeedsFiles tells that the command is of no use to a caller who can neither give nor read a file.
	NeedsFiles bool
	// Unguarded commands pass any policy, so that a session can always be seen and ended.
	Unguarded bool
	// Asks tells that the command answers true or false, and so is a check in a test.
	Asks bool
	// Immediate commands skip the queue.
	Immediate bool
	// Revives tells that the command may start a new browser after a crash has been reported.
	Revives bool
	// WithoutSession answers for a command that must not start a session. Such commands
	// work on a lost browser and across versions, so their arguments never change.
	WithoutSession func(session string) Result
}

// Result is what a handler returns. Its JSON is the data of the reply.
type Result interface {
	// Text is the reply as the shell shows it, without a last line end.
	Text() string
}

// Noticer is a Result with something to say that does not belong on standard output.
type Noticer interface {
	Notice() string
}

// Verdict is the Result of a check, which is worth printing even when the check has failed.
type Verdict interface {
	// Failure is nil if the check passed. Otherwise the response has both it and the result.
	Failure() error
}

// Answerer is a Result that may be the answer to a question.
type Answerer interface {
	// IsFalse tells that the answer is no. The command has still succeeded.
	IsFalse() bool
}

// Env is what a handler works with.
type Env struct {
	Page    *page.Page
	Options page.Options
	Session Session
	// TakeTurn lets an immediate command join the queue after all.
	TakeTurn func(context.Context) error
}

// Session is the session as its commands see it.
type Session interface {
	Info() SessionInfo
	Vault() vault.Vault
	// NewFile is the path in the session's folder for a file that was given none.
	NewFile(name string) string
	// Keep saves the state for --restore and returns it, or nil for a session without that setting.
	Keep(ctx context.Context) (*engine.Storage, error)
	Close()
	// Unreleased is, after Close, why a provider still has the browser.
	Unreleased() error
}

// SessionInfo describes a running session.
type SessionInfo struct {
	Name       string `json:"name"`
	Version    string `json:"version,omitempty"`
	PID        int    `json:"pid,omitempty"`
	Browser    string `json:"browser,omitempty"`
	BrowserPID int    `json:"browser_pid,omitempty"`
	Executable string `json:"executable,omitempty"`
	Profile    string `json:"profile,omitempty"`
	Headed     bool   `json:"headed"`
	// Backend is empty for a Chrome that reins started.
	Backend string `json:"backend,omitempty"`
	// Debugging is the address that --port opened, and LiveView where a person can watch a remote browser.
	Debugging string `json:"debugging,omitempty"`
	LiveView  string `json:"live_view,omitempty"`
	// Files is the folder for downloads and pictures that were given no path.
	Files string `json:"files,omitempty"`
	// Goroutines counts those of the session's process, by which a leak shows.
	Goroutines int `json:"goroutines,omitempty"`
	// Busy is the command that is running, if any.
	Busy string `json:"busy,omitempty"`
}

// Command is a declared command.
type Command struct {
	Spec
	arguments reflect.Type
	run       func(ctx context.Context, env Env, args any) (Result, error)
}

// Define declares a command. The fields of A are its arguments; see Param for their tags.
func Define[A any, R Result](spec Spec, handler func(ctx context.Context, env Env, args A) (R, error)) *Command {
	return &Command{
		Spec:      spec,
		arguments: reflect.TypeFor[A](),
		run: func(ctx context.Context, env Env, args any) (Result, error) {
			typed, _ := args.(*A) // Decode made it.
			return handler(ctx, env, *typed)
		},
	}
}

// Call is a command with arguments that have been checked.
type Call func(ctx context.Context, env Env) (Result, error)

// Decode checks a request's arguments, and needs no browser.
func (c *Command) Decode(encoded json.RawMessage) (Call, error) {
	args := reflect.New(c.arguments)
	var given map[string]json.RawMessage
	if len(encoded) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(encoded))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(args.Interface()); err != nil {
			return nil, fault.New(fault.Usage, "%s: %s", c.Name, err).WithHint("see `reins %s --help`", c.Name)
		}
		_ = json.Unmarshal(encoded, &given) // It has just been decoded as an object.
	}
	// The decoder would also take a name in other letters, and its value would then go unchecked.
	for name := range given {
		if !slices.ContainsFunc(c.Params(), func(param Param) bool { return param.Name == name }) {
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
	return func(ctx context.Context, env Env) (Result, error) { return c.run(ctx, env, args.Interface()) }, nil
}

func (c *Command) withUsage(err error) error {
	if known := fault.From(err); known.Hint == "" {
		return known.WithHint("usage: reins %s\n  for example: reins %s", c.Usage(), c.Examples[0])
	}
	return err
}

// Family is a group of commands, as the help and the reference list them.
type Family struct {
	Title string
	// Group is the name by which its tools are chosen. Families may share one.
	Group string
	// Beside tells that its commands run beside a session, and not in it.
	Beside bool
	// Apart tells that its tools are not among those of the group "browser".
	Apart    bool
	Commands []*Command
}

// Catalog is all commands.
type Catalog []Family

// Find returns the command with a name, or nil.
func (c Catalog) Find(name string) *Command {
	for _, family := range c {
		if at := slices.IndexFunc(family.Commands, func(each *Command) bool { return each.Name == name }); at >= 0 {
			return family.Commands[at]
		}
	}
	return nil
}

// Names lists the commands.
func (c Catalog) Names() (names []string) {
	for _, family := range c {
		for _, each := range family.Commands {
			names = append(names, each.Name)
		}
	}
	return names
}
