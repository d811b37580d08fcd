package catalog

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect"
	"github.com/reins/reins/internal/page/locator"
)

type sceneArgs struct {
	Target locator.Target `json:"target" arg:"optional" help:"only this element; by default the whole page"`
}

var _ = command.Define(command.Spec{
	Name: "scene", Family: command.Testing,
	Summary: "Write a stable picture and a record of its elements, as a visual build does", Effect: command.Read,
	Details: "Both go to the session's folder, the record as .elements.", Examples: []string{`scene`, `scene '#cart'`},
}, func(ctx context.Context, env command.Env, args sceneArgs) (Saved, error) {
	if args.Target != "" {
		args.Target = locator.OrName(string(args.Target))
	}
	screenshot, record, err := inspect.On(env.Page).Mapped(ctx, args.Target)
	if err = cmp.Or(err, requireWhole(screenshot)); err != nil {
		return Saved{}, err
	}
	path := env.Session.NewFile("scene-" + strings.ToLower(rand.Text()[:10]) + ".png")
	return Saved{Path: path}, (&baseline.Screenshot{PNG: screenshot.Data, Map: record}).Write(path)
})
