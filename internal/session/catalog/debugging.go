package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect/source"
)

func lowerWords(given []string) []string {
	return command.SplitCommas(strings.ToLower(strings.Join(given, ",")))
}

// wordsAmong reads a flag that may be repeated or have commas, and takes words from a list, or their other spellings.
func wordsAmong(flag string, given, choices []string, spellings map[string]string) ([]string, error) {
	words := lowerWords(given)
	for i, word := range words {
		if proper, known := spellings[word]; known {
			words[i] = proper
		} else if !slices.Contains(choices, word) {
			return nil, fault.New(fault.Usage, "%s cannot be %.80q", flag, word).Suggesting(word, choices)
		}
	}
	return words, nil
}

type consoleArgs struct {
	Level  []string `json:"level" help:"only these: debug, log, info, warning, error"`
	Filter string   `json:"filter" help:"only messages that hold this text, in any letter case"`
	Clear  bool     `json:"clear" rare:"true" help:"then forget them"`
	All    bool     `json:"all" rare:"true" help:"print everything, however long"`
}

func (a consoleArgs) levels() ([]string, error) {
	return wordsAmong("--level", a.Level, logs.Levels, map[string]string{"warn": "warning", "verbose": "debug"})
}

func (a consoleArgs) Validate() error {
	_, err := a.levels()
	return err
}

var _ = command.Define(command.Spec{
	Name: "console", Family: command.Debugging,
	Traits: command.Core | command.Apart | command.Everywhere | command.Immediate | command.Harmless,
	Needs:  engine.Problems, Summary: "List what the session's pages, frames and workers have logged",
	Effect:   command.Read,
	Details:  "Repeats are folded, and the latest messages that fit the budget are printed.",
	Examples: []string{`console`, `console --level warning,error`, `console --filter cart --clear`},
}, func(ctx context.Context, env command.Env, args consoleArgs) (logs.Listing[logs.Message], error) {
	levels, _ := args.levels() // Validate has checked them.
	filter := logs.MessageFilter{Levels: levels, Text: args.Filter, Clear: args.Clear}
	return pageFor(env, args.All).Console(ctx, filter), nil
})

type errorsArgs struct {
	Filter string `json:"filter" help:"only errors that hold this text, in any letter case"`
	Clear  bool   `json:"clear" rare:"true" help:"then forget them"`
	All    bool   `json:"all" rare:"true" help:"print everything, however long"`
}

var _ = command.Define(command.Spec{
	Name: "errors", Family: command.Debugging,
	Traits: command.Core | command.Apart | command.Common | command.Everywhere | command.Immediate | command.Harmless,
	Needs:  engine.Problems, Summary: "List uncaught exceptions and console errors, with their stacks",
	Effect:   command.Read,
	Details:  "Failed requests are in `network requests --failed`.",
	Examples: []string{`errors`, `errors --clear`},
}, func(ctx context.Context, env command.Env, args errorsArgs) (logs.Listing[logs.Message], error) {
	return pageFor(env, args.All).Errors(ctx, logs.MessageFilter{Text: args.Filter, Clear: args.Clear}), nil
})

var _ = command.Define(command.Spec{
	Name: "source", Family: command.Debugging, Effect: command.Read, Traits: command.Core | command.Apart,
	Summary:  "Print the file and line that rendered an element, its components and its handlers",
	Details:  "React, Vue and Svelte record lines only in development. Elsewhere it gives the line of the HTML.",
	Examples: []string{`source @e7`, `source 'button "Pay"' --json`},
}, func(ctx context.Context, env command.Env, args targetArgs) (source.Element, error) {
	return source.Of(ctx, env.Page, args.Target)
})
