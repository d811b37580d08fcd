package catalog

import (
	"context"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect"
)

var _ = command.Define(command.Spec{
	Name:    "layout",
	Family:  command.Looking,
	Needs:   engine.Layout,
	Summary: "Name what looks broken at the page's present width",
	Details: "It finds what makes the page scroll sideways, what runs past its container, clipped text, overlaps and " +
		"broken images. " +
		"Each finding has the element, the pixels, a selector and the declaration that causes it. " +
		"With any finding the exit status is 1.",
	Effect:   command.Read,
	Examples: []string{`layout`, `layout --json`},
}, func(ctx context.Context, env command.Env, _ command.NoArgs) (inspect.Layout, error) {
	return inspect.On(env.Page).Layout(ctx)
})
