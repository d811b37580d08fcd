package qa

import (
	"context"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/qa/heal"
	"github.com/reins/reins/internal/qa/runner"
	"github.com/reins/reins/internal/session/host"
)

type healArgs struct {
	Suite  string   `json:"suite" arg:"required" help:"one file"`
	Apply  bool     `json:"apply" help:"write the patch into the suite"`
	Names  []string `json:"name" help:"only cases with this name, with * for anything; may be repeated"`
	URL    string   `json:"url" help:"the base address, in the place of the suite's own"`
	Server string   `json:"server" value:"COMMAND" help:"a shell command that starts the app; it is stopped afterwards"`
	Model  string   `json:"model" value:"NAME" help:"let this model choose among the candidates"`
}

var _ = command.Define(command.Spec{
	Name:    "qa heal",
	Family:  command.Testing,
	Runs:    command.AtTerminal,
	Summary: "Offer a patch for the steps that have lost their targets",
	Details: "It compares with what the last passing run saw, and offers a patch only if the whole case then passes. " +
		"It exits 1 if a case stays a failure.",
	Examples: []string{`qa heal qa/checkout.yaml`, `qa heal qa/checkout.yaml --name buy-a-tea --apply`},
}, func(ctx context.Context, h *host.Host, args healArgs) (command.Result, error) {
	config := &runner.Config{Names: args.Names}
	plan, suites, err := suitesArgs{[]string{args.Suite}, args.URL}.plan(h, config)
	if len(suites) > 1 {
		return nil, fault.New(fault.Usage, "%s holds %d suites, and one is healed at a time", args.Suite, len(suites)).
			WithHint("name one, such as %s", suites[0].Path)
	} else if err == nil {
		err = plan.RequireVariables()
	}
	if err == nil && args.Model != "" {
		config.Model, err = heal.Model(args.Model)
	}
	if err != nil {
		return nil, err
	}
	if args.Server != "" {
		stop, err := plan.StartServer(ctx, args.Server, 2*time.Minute)
		if err != nil {
			return nil, err
		}
		defer stop()
	}
	healing, err := heal.Suite(ctx, config, suites[0])
	if err == nil && args.Apply {
		err = healing.Apply(ctx)
	}
	if err != nil {
		return nil, err
	}
	return h.Marked(healing), nil
})
