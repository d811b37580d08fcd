package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect/source"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

type waitArgs struct {
	Target  locator.Target `json:"target" arg:"optional" help:"an element to become visible, or a time such as 500 or 2s"`
	Text    string         `json:"text" public:"true" help:"wait for this text to be visible"`
	URL     string         `json:"url" public:"true" help:"wait for the address to match: a part of it, a glob, or re:EXPRESSION"`
	Fn      string         `json:"fn" public:"true" help:"wait for this JavaScript expression to be truthy"`
	Gone    bool           `json:"gone" help:"wait for the target or text to disappear"`
	Load    bool           `json:"load" help:"wait for the page to load; the target may then be domcontentloaded or networkidle"`
	Updated bool           `json:"updated" help:"wait until the page runs the code on disk"`
}

func (a waitArgs) Validate() error {
	given := slices.DeleteFunc([]bool{a.Target != "" || a.Load, a.Text != "", a.URL != "", a.Fn != "", a.Updated},
		func(is bool) bool { return !is })
	state := strings.ToLower(string(a.Target))
	switch {
	case len(given) != 1:
		return fault.New(fault.Usage, "wait takes one of a target, a time, --text, --url, --fn, --load and --updated")
	case a.Gone && (a.Load || a.Updated || a.URL != "" || a.Fn != "" || a.isTime()):
		return fault.New(fault.Usage, "--gone goes with a target or --text")
	case a.Load && state != "" && !slices.Contains(page.LoadStates, state):
		return fault.New(fault.Usage, "--load cannot be %s", a.Target).Suggesting(state, page.LoadStates)
	case a.isTime():
		return command.Duration(a.Target).Validate()
	}
	return nil
}

func (a waitArgs) Access(access *command.Access) {
	if a.Fn != "" {
		access.Add(command.Script)
	}
}

// No selector begins with a digit.
func (a waitArgs) isTime() bool { return a.Target != "" && a.Target[0] >= '0' && a.Target[0] <= '9' }

// textAsTarget records --text as the target that its sentence has. A wait for an edit is no step of a test.
func textAsTarget(step command.Invocation) []command.Invocation {
	if step.Has("updated") {
		return nil
	}
	if step.Has("text") {
		step = step.With("target", string(locator.TextTarget(step.Text("text")))).With("text")
	}
	return []command.Invocation{step}
}

func awaited(step command.Invocation) (element locator.Target, gone bool) {
	if args := (waitArgs{Target: locator.Target(step.Text("target"))}); !args.isTime() && !step.Has("load") {
		element = args.Target
	}
	return element, step.Has("gone")
}

var _ = command.Define(command.Spec{
	Name:    "wait",
	Family:  command.Looking,
	Traits:  command.Core | command.Common | command.TestTool | command.Waits | command.Harmless,
	Record:  &command.Recording{Split: textAsTarget, Awaits: awaited},
	Summary: "Wait for an element, a text, an address or a time",
	Details: "Actions wait for their own consequences, so this is for what comes later or by itself.",
	Effect:  command.Read,
	Examples: []string{
		`wait --text 'Export ready'`, `wait --gone .spinner`, `wait --url '**/orders/*'`, `wait --fn 'window.ready'`,
		`wait --load networkidle`, `wait 2s`, `wait --updated`,
	},
}, func(ctx context.Context, env command.Env, args waitArgs) (command.Result, error) {
	switch {
	case args.Updated:
		return source.WaitForUpdate(ctx, env.Page)
	case args.Load && args.Target == "":
		return env.Page.WaitForLoad(ctx, "load")
	case args.Load:
		return env.Page.WaitForLoad(ctx, strings.ToLower(string(args.Target)))
	case args.URL != "":
		return env.Page.WaitForURL(ctx, args.URL)
	case args.Fn != "":
		return env.Page.WaitForScript(ctx, args.Fn)
	case args.Text != "":
		return env.Page.WaitFor(ctx, locator.TextTarget(args.Text), args.Gone)
	case args.isTime():
		duration, _ := config.ParseDuration(string(args.Target)) // Validate has checked it.
		return env.Page.Sleep(ctx, duration)
	default:
		return env.Page.WaitFor(ctx, args.Target, args.Gone)
	}
})
