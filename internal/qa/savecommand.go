package qa

import (
	"context"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/qa/record"
	"github.com/reins/reins/internal/session/host"
	"github.com/reins/reins/internal/session/journal"
)

type saveArgs struct {
	File string `json:"file" arg:"required" help:"the suite, which is made if need be"`
	Name string `json:"name" help:"the case's name, which is required"`
}

var _ = command.Define(command.Spec{
	Name:    "qa save",
	Family:  command.Testing,
	Runs:    command.AtTerminal,
	Summary: "Add what the session did to a suite, as a case",
	Details: "Its `expect` calls become the checks; without any, some are proposed. A password becomes a variable " +
		"named after its field.",
	Examples: []string{`qa save qa/checkout.yaml --name buy-a-tea`},
}, func(ctx context.Context, h *host.Host, args saveArgs) (record.Saved, error) {
	name := strings.TrimSpace(args.Name)
	if name == "" {
		return record.Saved{}, fault.New(fault.Usage, "the case needs a name").WithHint("give it with --name")
	}
	steps, err := command.Fetch[journal.Record](ctx, h.Session(), command.Request{Command: "journal", Options: h.Options})
	if err != nil {
		return record.Saved{}, err
	}
	return record.Save(ctx, args.File, name, steps)
})
