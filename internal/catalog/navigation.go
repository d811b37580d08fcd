package catalog

import (
	"context"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

func navigation() command.Family {
	return command.Family{Title: "Go somewhere", Commands: []*command.Command{open, back, forward, reload}}
}

type openArgs struct {
	URL command.URL `json:"url" arg:"required" help:"an address, a host such as localhost:3000, or a local file"`
}

var open = command.Define(command.Spec{
	Name:     "open",
	Aliases:  []string{"goto", "navigate"},
	Summary:  "Go to a page and print its snapshot",
	Details:  "An error status is reported on a ! line; an address that cannot be reached fails. It also recovers from a crashed or stuck page.",
	Effect:   command.Navigate,
	Revives:  true,
	Examples: []string{`open localhost:3000/login`, `open https://example.com --headed`},
}, func(ctx context.Context, env command.Env, args openArgs) (page.Acted, error) {
	return env.Page.Open(ctx, string(args.URL))
})

var back = command.Define(command.Spec{
	Name: "back", Summary: "Go to the previous page", Effect: command.Navigate, Examples: []string{`back`},
}, func(ctx context.Context, env command.Env, _ noArgs) (page.Acted, error) {
	return env.Page.Traverse(ctx, -1)
})

var forward = command.Define(command.Spec{
	Name: "forward", Summary: "Go to the next page", Effect: command.Navigate, Examples: []string{`forward`},
}, func(ctx context.Context, env command.Env, _ noArgs) (page.Acted, error) {
	return env.Page.Traverse(ctx, 1)
})

var reload = command.Define(command.Spec{
	Name: "reload", Summary: "Load the page again", Effect: command.Navigate, Examples: []string{`reload`},
}, func(ctx context.Context, env command.Env, _ noArgs) (page.Acted, error) {
	return env.Page.Reload(ctx)
})
