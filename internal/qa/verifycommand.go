package qa

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/reins/reins/internal/artifact/coverage"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/qa/runner"
	"github.com/reins/reins/internal/qa/suite"
	"github.com/reins/reins/internal/qa/verify"
	"github.com/reins/reins/internal/session/host"
)

type verifyArgs struct {
	Suites   []string `json:"suites" arg:"optional" value:"SUITE" help:"run these and take their evidence, not the session's"`
	Base     string   `json:"base" value:"REF" default:"HEAD" help:"the change is the working tree against this"`
	Markdown bool     `json:"markdown" help:"print the verdict for a pull request"`
	URL      string   `json:"url" help:"the base address, in the place of each suite's own"`
	serverArgs
	outArgs
}

var _ = command.Define(command.Spec{
	Name: "verify", Family: command.Testing, Runs: command.AtTerminal, Traits: command.Common,
	Summary: "Prove that a browser ran the code that you changed",
	Details: "The evidence is that of a session started with --coverage, or of suites. It exits 1 for a changed line " +
		"that never ran, a changed style rule that never applied, code in the browser that differs from the disk, an " +
		"uncaught error in changed code, and a change in which nothing can be proven.",
	Examples: []string{`verify`, `verify qa/ --base origin/main --markdown`},
}, func(ctx context.Context, h *host.Host, args verifyArgs) (*verify.Verdict, error) {
	if len(args.Suites) == 0 && args.URL+args.Server != "" {
		return nil, fault.New(fault.Usage, "--url and --server are for suites").WithHint("name one, as in: reins verify qa/")
	}
	change, err := changeOf(ctx, h, args.Base, args.Out)
	if err == nil {
		err = change.RequireSome("--base")
	}
	if err != nil {
		return nil, err
	}
	evidence, run := &coverage.Evidence{}, command.Response{}
	if len(args.Suites) > 0 {
		run, err = args.runSuites(ctx, h, change, evidence)
	} else {
		evidence, err = command.Fetch[*coverage.Evidence](ctx, h.Session(),
			command.Request{Command: runner.TakeCoverage.Name, Options: h.Options})
	}
	if err != nil {
		return nil, err
	}
	verdict := change.Judge(evidence)
	verdict.Cases, verdict.RunFailure = run.Text, run.Err()
	verdict.Budget, verdict.AsMarkdown = h.Options.Budget, args.Markdown
	verdict.Proven = verdict.Failure() == nil
	return verdict, nil
})

func changeOf(ctx context.Context, h *host.Host, base, out string) (*verify.Change, error) {
	project, err := verify.Open(ctx, h.Root, out)
	if err != nil {
		return nil, err
	}
	return project.Change(ctx, base)
}

// runSuites returns the run's own reply, which may be a failure.
func (a verifyArgs) runSuites(
	ctx context.Context, h *host.Host, change *verify.Change, into *coverage.Evidence,
) (command.Response, error) {
	recorder, err := change.NewRecorder(ctx)
	if err != nil {
		return command.Response{}, err
	}
	counting := *h
	recorder.All, counting.Settings = into, maps.Clone(h.Settings)
	counting.Settings["coverage"] = "true"
	run := runArgs{suitesArgs: suitesArgs{a.Suites, a.URL}, outArgs: a.outArgs, serverArgs: a.serverArgs}
	result, err := run.run(ctx, &counting, recorder, a.Markdown || h.WantsJSON())
	return command.Success(result, false), err
}

// narrow plans only the cases that the change calls for, and says why.
func (a runArgs) narrow(
	ctx context.Context, h *host.Host, config *runner.Config, suites []*suite.Suite, out io.Writer,
) (*runner.Plan, error) {
	var wanted []*suite.Case
	for _, each := range suites {
		wanted = append(wanted, slices.DeleteFunc(slices.Clone(each.Cases), func(c *suite.Case) bool {
			return !config.Selects(c) || c.Skip != ""
		})...)
	}
	change, err := changeOf(ctx, h, a.Changed, a.Out)
	if err == nil {
		err = change.RequireSome("--changed")
	}
	if err != nil {
		return nil, err
	}
	chosen, all, err := change.Choose(ctx, a.Out, wanted)
	if err != nil {
		return nil, err
	} else if all != "" {
		fmt.Fprintln(out, "running every case:", display.Printable(all))
		return runner.NewPlan(config, suites)
	}
	fmt.Fprintf(out, "running %d of %s:\n", len(chosen), display.Count(len(wanted), "case"))
	for _, each := range wanted {
		if why := chosen[each]; why != "" && !h.Options.Quiet {
			fmt.Fprintf(out, "  %s %s\n", display.QuoteBriefly(each.Name), why)
		}
	}
	config.Only = func(each *suite.Case) bool { return chosen[each] != "" }
	return runner.NewPlan(config, suites)
}
