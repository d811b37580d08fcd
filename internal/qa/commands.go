package qa

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/reins/reins/internal/agent"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session/host"
	"github.com/reins/reins/internal/session/journal"
)

type suitesArgs struct {
	Suites []string `json:"suites" arg:"required" value:"SUITE" help:"files, or folders of them"`
	URL    string   `json:"url" help:"the base address, in the place of each suite's own"`
}

// plan reads the suites, and checks all that needs no browser.
func (a suitesArgs) plan(h *host.Host, config *Config) (*Plan, []*Suite, error) {
	suites, err := Load(a.Suites)
	if config.URL = a.URL; err == nil {
		err = config.Complete(h)
	}
	if err != nil {
		return nil, nil, err
	}
	plan, err := NewPlan(config, suites)
	return plan, suites, err
}

type checkedSuites struct {
	Suites int      `json:"suites"`
	Cases  int      `json:"cases"`
	Unset  []string `json:"unset_variables"`
}

func (c checkedSuites) Text() string {
	return "ok: " + display.Count(c.Cases, "case") + " in " + display.Count(c.Suites, "suite")
}

func (c checkedSuites) Notice() string {
	if len(c.Unset) == 0 {
		return ""
	}
	return "a run will need these variables: " + strings.Join(c.Unset, ", ")
}

var _ = command.Define(command.Spec{
	Name: "qa check", Family: command.Testing, Runs: command.AtTerminal,
	Summary:  "Validate suites, without a browser",
	Examples: []string{`qa check qa/`},
}, func(_ context.Context, h *host.Host, args suitesArgs) (checkedSuites, error) {
	plan, suites, err := args.plan(h, &Config{})
	if err != nil {
		return checkedSuites{}, err
	}
	checked := checkedSuites{len(suites), plan.Len(), []string{}}
	for _, variable := range plan.Unset {
		checked.Unset = append(checked.Unset, variable.Value)
	}
	return checked, plan.RequireChecks()
})

type starterWritten struct {
	Path string `json:"path"`
}

func (s starterWritten) Text() string {
	return display.Printable(
		fmt.Sprintf("wrote %s; try it on the sample shop:\n  reins qa run %[1]s --server 'reins demo'", s.Path))
}

type initArgs struct {
	File string `json:"file" arg:"optional" default:"qa/smoke.yaml" help:"a .yaml or .json file"`
}

var _ = command.Define(command.Spec{
	Name: "qa init", Family: command.Testing, Runs: command.AtTerminal,
	Summary:  "Write a suite to start from, by default qa/smoke.yaml",
	Examples: []string{`qa init`, `qa init tests/login.json`},
}, func(_ context.Context, _ *host.Host, args initArgs) (starterWritten, error) {
	return starterWritten{args.File}, WriteStarter(args.File)
})

type suiteSchema struct{ json.RawMessage }

func (s suiteSchema) Text() string { return strings.TrimSpace(string(s.RawMessage)) }

var _ = command.Define(command.Spec{
	Name: "qa schema", Family: command.Testing, Runs: command.AtTerminal,
	Summary:  "Print the JSON Schema of a suite, for editors",
	Examples: []string{`qa schema`},
}, func(context.Context, *host.Host, command.NoArgs) (suiteSchema, error) {
	return suiteSchema{Schema()}, nil
})

type mergeArgs struct {
	Reports []string `json:"reports" arg:"required" value:"REPORT" help:"the folders of the shards' reports"`
	outArgs
}

var _ = command.Define(command.Spec{
	Name:    "qa merge",
	Family:  command.Testing,
	Runs:    command.AtTerminal,
	Summary: "Join the reports of all shards of a run",
	Details: "Each is a report.json, its folder, or a folder of such folders. A missing shard is an error, and the " +
		"exit status is that of the whole run.",
	Examples: []string{`qa merge shards/`, `qa merge part-1 part-2 --out merged`},
}, func(_ context.Context, _ *host.Host, args mergeArgs) (command.Result, error) {
	report, err := Merge(args.Reports, args.Out, os.Getenv("REINS_RUN_ID"))
	if err != nil {
		return nil, err
	}
	return deliver(report, args.Out, nil)
})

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
}, func(ctx context.Context, h *host.Host, args saveArgs) (Saved, error) {
	name := strings.TrimSpace(args.Name)
	if name == "" {
		return Saved{}, fault.New(fault.Usage, "the case needs a name").WithHint("give it with --name")
	}
	record, err := command.Fetch[journal.Record](ctx, h.Session(), command.Request{Command: "journal", Options: h.Options})
	if err != nil {
		return Saved{}, err
	}
	return Save(ctx, args.File, name, record)
})

// HealingModel has no tools to call, and is asked one short question for each lost step.
func HealingModel(name string) (*agent.Agent, error) { return agent.New(name, 2, 100_000) }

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
	config := &Config{Names: args.Names}
	plan, suites, err := suitesArgs{[]string{args.Suite}, args.URL}.plan(h, config)
	if len(suites) > 1 {
		return nil, fault.New(fault.Usage, "%s holds %d suites, and one is healed at a time", args.Suite, len(suites)).
			WithHint("name one, such as %s", suites[0].Path)
	} else if err == nil {
		err = plan.RequireVariables()
	}
	if err == nil && args.Model != "" {
		config.Model, err = HealingModel(args.Model)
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
	healing, err := Heal(ctx, config, suites[0])
	if err == nil && args.Apply {
		err = healing.Apply(ctx)
	}
	if err != nil {
		return nil, err
	}
	return h.Marked(healing), nil
})
