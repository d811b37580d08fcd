package catalog

import (
	"cmp"
	"context"
	"time"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

type highlightArgs struct {
	Target   locator.Target   `json:"target" arg:"optional" help:"the element"`
	Duration command.Duration `json:"duration" help:"how long the outline stays (default 10s, at most 1h)"`
	Clear    bool             `json:"clear" help:"take the outline away now"`
}

func (a highlightArgs) lasting() time.Duration {
	lasting, _ := config.ParseDuration(cmp.Or(string(a.Duration), "10s")) // Decode has checked it.
	return lasting
}

func (a highlightArgs) Validate() error {
	if (a.Target == "") != a.Clear {
		return fault.New(fault.Usage, "highlight takes a target or --clear")
	} else if a.lasting() <= 0 || a.lasting() > time.Hour {
		return fault.New(fault.Usage, "--duration must be more than 0 and at most 1h")
	}
	return nil
}

var _ = command.Define(command.Spec{
	Name: "highlight", Family: command.Looking,
	Needs:    engine.Layout,
	Summary:  "Scroll to an element and outline it for a while",
	Details:  "The outline shows in a window, a screenshot and a recording. It changes neither the DOM nor the layout.",
	Effect:   command.Read,
	Examples: []string{`highlight @e5`, `highlight '#total' --duration 1m`, `highlight --clear`},
}, func(ctx context.Context, env command.Env, args highlightArgs) (page.Waited, error) {
	if args.Clear {
		return page.Waited{Found: "nothing is highlighted"}, inspect.On(env.Page).ClearHighlight(ctx)
	}
	name, err := inspect.On(env.Page).Highlight(ctx, args.Target, args.lasting())
	return page.Waited{Found: "highlighted " + name}, err
})
