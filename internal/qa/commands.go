// Package qa declares the qa commands. The packages below it do their work.
package qa

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/review"
	"github.com/reins/reins/internal/qa/runner"
	"github.com/reins/reins/internal/qa/suite"
	"github.com/reins/reins/internal/qa/verify"
	"github.com/reins/reins/internal/session/host"
)

type suitesArgs struct {
	Suites []string `json:"suites" arg:"required" value:"SUITE" help:"files, or folders of them"`
	URL    string   `json:"url" help:"the base address, in the place of each suite's own"`
}

// plan reads the suites, and checks all that needs no browser.
func (a suitesArgs) plan(h *host.Host, config *runner.Config) (*runner.Plan, []*suite.Suite, error) {
	suites, err := suite.Load(a.Suites)
	if config.URL = a.URL; err == nil {
		// An approval that was killed half-way is rolled back, so that no run compares with half of one.
		err = cmp.Or(config.Complete(h), review.Store{Root: h.Root}.Recover(context.Background()))
	}
	if err != nil {
		return nil, nil, err
	}
	plan, err := runner.NewPlan(config, suites)
	return plan, suites, err
}

type checkArgs struct {
	suitesArgs
	Explain bool `json:"explain" help:"print the commands that each sentence was read as"`
}

type checkedSuites struct {
	Suites   int              `json:"suites"`
	Cases    int              `json:"cases"`
	Unset    []string         `json:"unset_variables"`
	Readings []runner.Reading `json:"readings,omitempty"`
}

func (c checkedSuites) Text() string {
	var lines strings.Builder
	for _, each := range c.Readings {
		fmt.Fprintf(&lines, "%s:%d: %s\n  %s\n", each.File, each.Line, each.Text, strings.Join(each.Commands, "\n  "))
	}
	return display.Printable(lines.String()) + "ok: " + display.Count(c.Cases, "case") + " in " +
		display.Count(c.Suites, "suite")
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
	Examples: []string{`qa check qa/`, `qa check qa/cart.yaml --explain`},
}, func(_ context.Context, h *host.Host, args checkArgs) (checkedSuites, error) {
	plan, suites, err := args.plan(h, &runner.Config{})
	if err != nil {
		return checkedSuites{}, err
	}
	checked := checkedSuites{len(suites), plan.Len(), []string{}, nil}
	if args.Explain {
		checked.Readings = plan.Readings()
	}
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
	return starterWritten{args.File}, suite.WriteStarter(args.File)
})

type suiteSchema struct{ json.RawMessage }

func (s suiteSchema) Text() string { return strings.TrimSpace(string(s.RawMessage)) }

var _ = command.Define(command.Spec{
	Name: "qa schema", Family: command.Testing, Runs: command.AtTerminal,
	Summary:  "Print the JSON Schema of a suite, for editors",
	Examples: []string{`qa schema`},
}, func(context.Context, *host.Host, command.NoArgs) (suiteSchema, error) {
	return suiteSchema{[]byte(suite.Schema)}, nil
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
	outcome, err := report.Merge(args.Reports, args.Out, os.Getenv("REINS_RUN_ID"))
	if err != nil {
		return nil, err
	}
	folders, _ := report.Files(args.Reports, args.Out) // Merge has found them.
	for i, each := range folders {
		folders[i] = filepath.Dir(each)
	}
	if err := verify.Merge(folders, args.Out); err != nil {
		return nil, err
	}
	return deliver(outcome, args.Out, nil)
})
