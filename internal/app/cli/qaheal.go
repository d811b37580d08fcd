package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/qa"
)

// healingModel has no tools to call, and is asked one short question for each lost step.
func healingModel(name string) *modelFlags { return &modelFlags{name: name, steps: 2, tokens: 100_000} }

func (a *app) qaHeal() *cobra.Command {
	cmd := &cobra.Command{
		Use: "heal SUITE", Short: "Offer a patch for the steps that have lost their targets", Args: needsArguments("one file", 1),
		Long:    "It compares with what the last passing run saw, and offers a patch only if the whole case then passes. It exits 1 if a case stays a failure.",
		Example: examples([]string{`qa heal qa/checkout.yaml`, `qa heal qa/checkout.yaml --name buy-a-tea --apply`}),
	}
	var given qa.Config
	flags := cmd.Flags()
	flags.SortFlags = false
	apply := flags.Bool("apply", false, "write the patch into the suite")
	flags.StringArrayVar(&given.Names, "name", nil, "only cases with this name, with * for anything; may be repeated")
	flags.StringVar(&given.URL, "url", "", "the base address, in the place of the suite's own")
	server := flags.String("server", "", "a shell command that starts the app; it is stopped afterwards")
	model := flags.String("model", "", "let this model choose among the candidates")
	for flag, value := range map[string]string{"name": "NAME", "url": "URL", "server": "COMMAND", "model": "NAME"} {
		nameValue(flags, flag, value)
	}
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		suites, err := qa.Load(paths)
		if err != nil {
			return err
		} else if len(suites) > 1 {
			return fault.New(fault.Usage, "%s holds %d suites, and one is healed at a time", paths[0], len(suites)).WithHint("name one, such as %s", suites[0].Path)
		}
		plan, err := a.planQA(cmd.Context(), &given, suites)
		if err == nil {
			err = plan.RequireVariables()
		}
		if err == nil && *model != "" {
			given.Model, err = healingModel(*model).agent()
		}
		if err != nil {
			return err
		}
		if *server != "" {
			stop, err := plan.StartServer(cmd.Context(), *server, 2*time.Minute)
			if err != nil {
				return err
			}
			defer stop()
		}
		healing, err := qa.Heal(cmd.Context(), &given, suites[0])
		if err == nil && *apply {
			err = healing.Apply(cmd.Context())
		}
		if err != nil {
			return err
		}
		defer a.markOutput(a.Out)()
		return a.printResult(healing, nil)
	}
	return cmd
}
