package command

import (
	"encoding/json"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/page/locator"
)

// Spec holds everything about a command except its arguments and its handler. No other file lists commands.
type Spec struct {
	// Name may have several words, as in "get text". An alias replaces the last one.
	Name    string
	Aliases []string
	Family  *Family
	Summary string
	// Details adds to the summary in the help and the reference.
	Details string
	// ForModels replaces the summary in the command's tool, where a model needs other words.
	ForModels string
	// Synopsis replaces the list of positional arguments in the help, where that would mislead.
	Synopsis string
	// Examples are command lines without the program's name.
	Examples []string

	Runs   Place
	Effect Effect
	Traits Trait
	// Needs is the browser ability without which the command would answer wrongly.
	Needs engine.Need
	// Record is set if the journal records the command for `qa save`. Leave it out if an argument may hold a secret.
	Record *Recording
	// WithoutSession answers for a command that must not start a session. Such a command works on a lost browser
	// and across versions, so its arguments never change.
	WithoutSession func(session string) Result
	// Merge joins the replies of all sessions, for a command that the shell sends to each when given --all.
	Merge func(replies []json.RawMessage) Result
}

// Place is where a command runs, which decides its handler's environment and who may call it.
type Place int

const (
	// InSession commands get an Env. Every front end offers them, and they can be steps.
	InSession Place = iota
	// OnHost commands run in the caller's process and get a *host.Host. Every front end offers them.
	OnHost
	// AtTerminal commands also get a *host.Host, but only a command line can run them.
	AtTerminal
)

// Trait is a set of yes-or-no facts about a command.
type Trait uint

const (
	// Core commands are the tools that MCP offers by default, so every conversation pays for them.
	// Those with the same first word form one tool, unless they are Apart.
	Core Trait = 1 << iota
	// Apart marks a core command that is a tool of its own, and belongs to its family's group as well.
	Apart
	// Common commands are on the first screen of the help.
	Common
	// TestTool commands are offered to a model that takes a step of a test. They must not reveal a variable's value.
	TestTool
	// Check commands judge the page, and fail if it is not as expected.
	Check
	// Asks marks a command that prints true or false. In a test it is a check.
	Asks
	// Cumulative checks judge everything that has happened, so a test makes them last.
	Cumulative
	// Waits marks a command whose timeout is worth listing among a tool's arguments.
	Waits
	// Harmless marks a command that cannot lose data. MCP clients are told so.
	Harmless
	// Destructive commands may lose something although their effect is only to navigate.
	Destructive
	// Everywhere commands reach past the current page, to every origin of the session.
	Everywhere
	// NeedsFiles commands are of no use to a caller who can neither give nor read a file.
	NeedsFiles
	// Unguarded commands pass any policy, so that a session can always be seen and ended.
	Unguarded
	// Immediate commands skip the session's queue.
	Immediate
	// Revives lets a command start a new browser after a crash has been reported.
	Revives
	// Internal commands are sent by reins itself. No parser, tool or route knows them.
	Internal
)

// Is reports whether the command has any of the traits. An unknown command, which is nil, has none.
func (c *Command) Is(traits Trait) bool { return c != nil && c.Traits&traits != 0 }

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

// Recording says how the journal turns a command into steps that another run can follow.
type Recording struct {
	// Kind is the kind of element, such as "field", by which an action's targets are named.
	Kind string
	// Types names the argument that is typed into a field, and so may be a password.
	Types string
	// Sets is true if the command gives a control a value, and Presses if it may send a form.
	Sets, Presses bool
	// KeepsScope records --in as it was given, for a check of several elements.
	KeepsScope bool
	// Split rewrites the invocation as plain steps before it runs, such as one for each field.
	Split func(Invocation) []Invocation
	// Awaits returns the element that a check or a wait is about, if any, and whether it must be gone.
	Awaits func(Invocation) (element locator.Target, gone bool)
	// Reword rewrites a step once it has run. Role is that of its target.
	Reword func(step Invocation, role string, result Result) []Invocation
}

// AsGiven records a command just as it was given.
var AsGiven = &Recording{}
