package catalog

import (
	"context"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

type snapshotArgs struct {
	Target      locator.Target `json:"target" arg:"optional" help:"print only this part of the page"`
	Interactive bool           `json:"interactive" short:"i" help:"keep only the controls"`
	All         bool           `json:"all" help:"print everything, however long"`
	URLs        bool           `json:"urls" short:"u" help:"add the address of each link"`
}

// Validate catches an address, which `read` and `vitals` do take in this place.
func (a snapshotArgs) Validate() error {
	if scheme, _, found := strings.Cut(string(a.Target), ":"); found &&
		(scheme == "http" || scheme == "https" || scheme == "localhost") {
		return fault.New(fault.Usage, "%s is an address, and snapshot takes a part of the current page", a.Target).
			WithHint("`open URL` goes there and prints its snapshot")
	}
	return nil
}

var _ = command.Define(command.Spec{
	Name:    "snapshot",
	Family:  command.Looking,
	Traits:  command.Core | command.Common | command.TestTool,
	Summary: "Print the page as text, with a ref for each control",
	Details: "A page that fits the budget is printed whole. Otherwise it is the viewport, then as much below as fits, " +
		"then a line on what was left out.",
	Effect:   command.Read,
	Examples: []string{`snapshot`, `snapshot -i`, `snapshot main --urls`, `snapshot --budget 2000`},
}, func(ctx context.Context, env command.Env, args snapshotArgs) (page.Snapshot, error) {
	current, asked := pageFor(env, args.All), page.SnapshotOptions{
		Target: args.Target, ControlsOnly: args.Interactive, URLs: args.URLs,
	}
	taken, err := current.Snapshot(ctx, asked)
	if err == nil {
		current.Keep(taken, asked)
	}
	return taken, err
})

type findArgs struct {
	Text string `json:"text" public:"true" arg:"required" help:"the text to look for, in any letter case"`
}

func (a findArgs) Validate() error {
	const longest = 1000
	if strings.TrimSpace(a.Text) == "" || len(a.Text) > longest {
		return fault.New(fault.Usage, "TEXT must have from 1 to %d bytes", longest)
	}
	return nil
}

var _ = command.Define(command.Spec{
	Name: "find", Family: command.Looking, Traits: command.Core | command.Common | command.TestTool,
	Summary:  "Print the lines that hold a text, anywhere on the page",
	Details:  "Each comes with its row or card and the heading above it. No match is an error.",
	Effect:   command.Read,
	Examples: []string{`find 'Invoice 101'`},
}, func(ctx context.Context, env command.Env, args findArgs) (page.Found, error) {
	return env.Page.Find(ctx, args.Text)
})
