package qa

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/reins/reins/internal/agent"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/runner"
	"github.com/reins/reins/internal/qa/suite"
	"github.com/reins/reins/internal/qa/verify"
	"github.com/reins/reins/internal/session/host"
)

type outArgs struct {
	Out string `json:"out" value:"FOLDER" default:"reins-report" help:"the folder for the reports"`
}

type serverArgs struct {
	Server        string `json:"server" value:"COMMAND" help:"a shell command that starts the app; it is stopped afterwards"`
	ServerTimeout string `json:"server-timeout" value:"TIME" default:"2m" help:"how long the app may take to answer"`
}

type runArgs struct {
	suitesArgs
	outArgs
	Tags     []string `json:"tag" help:"only cases with one of these tags"`
	Names    []string `json:"name" help:"only cases with this name, with * for anything; may be repeated"`
	Workers  *int     `json:"workers" value:"N" help:"how many cases run at once; by default one for each core, up to 4"`
	Retries  int      `json:"retries" value:"N" help:"try a failed case again this often; a pass is then marked flaky"`
	FailFast bool     `json:"fail-fast" help:"begin no case after one has failed"`
	Update   bool     `json:"update-baselines" help:"write the baselines that are missing or differ"`
	Shard    string   `json:"shard" value:"I/N" help:"run one part, such as 2/8; auto reads it from the CI system"`
	serverArgs
	Model      string `json:"model" value:"NAME" help:"let this model take the steps and judge the outcomes that the grammar does not understand"`
	Steps      int    `json:"max-steps" value:"N" default:"15" help:"the most calls of tools, for each step that a model takes"`
	Tokens     int    `json:"max-tokens" value:"N" default:"300000" help:"the most tokens, sent and received, for each such step"`
	LastFailed bool   `json:"last-failed" help:"only the cases that failed or erred in the report that --out holds"`
	Changed    string `json:"changed" value:"[REF]" bare:"HEAD" help:"only the cases that ran what has changed since REF, by default HEAD, as a run with --coverage recorded it in --out"`
	Repeat     int    `json:"repeat" value:"N" help:"run each case this often"`
	Debug      string `json:"debug" value:"CASE" help:"run one case, and at its failure leave the browser open as the session qa-debug"`
	Frozen     bool   `json:"frozen" help:"call no model, and fail if anything that needs one has not been saved"`
}

func (a runArgs) config(h *host.Host) (c *runner.Config, err error) {
	if a.Out == "" {
		return nil, fault.New(fault.Usage, "--out is empty").WithHint("name a folder")
	}
	c = &runner.Config{
		Out: a.Out, Tags: command.SplitCommas(a.Tags...), Names: a.Names,
		Workers: *cmp.Or(a.Workers, new(runner.UsualWorkers(h))),
		Retries: a.Retries, FailFast: a.FailFast, UpdateBaselines: a.Update, Frozen: a.Frozen, Repeat: a.Repeat,
	}
	if a.LastFailed {
		failed, err := report.FailedIn(a.Out)
		if err != nil {
			return nil, err
		}
		c.Only = func(each *suite.Case) bool { return failed(each.File, each.Name) }
	}
	if a.Debug != "" {
		if a.Server != "" || a.Model != "" || a.Retries > 0 || len(a.Names) > 0 {
			return nil, fault.New(fault.Usage, "--debug goes with none of --server, --model, --retries and --name").
				WithHint("the session outlives this command, so start the app yourself")
		}
		c.Names, c.Debug = []string{a.Debug}, func(user string) (string, command.Runner) {
			name := strings.TrimSuffix("qa-debug-"+user, "-")
			return name, h.WithoutKeptSignIn().Client(name)
		}
	}
	// The last report is removed first, so that it cannot be taken for the result of a run that fails early.
	err = cmp.Or(report.Clear(a.Out), verify.Clear(a.Out, h.Settings.Switch("coverage")), c.ValidCounts(),
		command.Duration(a.ServerTimeout).Validate())
	if err != nil {
		return nil, err
	}
	if c.Shard, err = report.ParseShard(a.Shard, os.LookupEnv); err == nil && a.Model != "" && !a.Frozen {
		c.Model, err = agent.New(a.Model, a.Steps, a.Tokens)
	}
	return c, err
}

var _ = command.Define(command.Spec{
	Name:    "qa run",
	Family:  command.Testing,
	Runs:    command.AtTerminal,
	Traits:  command.Common,
	Summary: "Run suites of cases written in plain sentences",
	Details: "Each case gets a fresh browser context. It writes report.json, junit.xml and index.html, and exits 0 " +
		"only if at least one case ran and none failed or erred.",
	Examples: []string{
		`qa run qa/`, `qa run qa/ --server 'npm start' --tag smoke`,
		`qa run qa/ --url https://staging.example.com --shard 2/8`,
		`qa run qa/ --last-failed`, `qa run qa/ --debug checkout`, `qa run qa/ --coverage`,
		`qa run qa/ --changed origin/main`,
	},
}, func(ctx context.Context, h *host.Host, args runArgs) (command.Result, error) {
	var recorder *verify.Recorder
	if h.Settings.Switch("coverage") {
		change, err := changeOf(ctx, h, "HEAD", args.Out)
		if err == nil {
			recorder, err = change.NewRecorder(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	return args.run(ctx, h, recorder, h.WantsJSON())
})

// run records coverage if it is given a recorder. With aside, its progress goes to standard error.
func (a runArgs) run(ctx context.Context, h *host.Host, recorder *verify.Recorder, aside bool) (command.Result, error) {
	config, err := a.config(h)
	if err != nil {
		return nil, err
	}
	stream := h.Out
	if aside {
		stream = h.Err
	}
	if recorder != nil {
		config.OnCoverage = recorder.Add
	}
	plan, suites, err := a.plan(h, config)
	if err == nil && a.Changed != "" {
		plan, err = a.narrow(ctx, h, config, suites, stream)
	}
	if err == nil {
		err = plan.RequireVariables()
	}
	if err == nil && a.Debug != "" && plan.Len() != 1 {
		err = fault.New(fault.Usage, "--debug takes one case, and %.80q is the name of %d", a.Debug, plan.Len()).
			WithHint("give the name as the report has it, and one suite")
	}
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(a.Out, files.Folder); err != nil {
		return nil, fault.New(fault.Failed, "cannot make the folder %s: %s", a.Out, files.Cause(err)).
			WithHint("choose another with --out")
	}
	if a.Server != "" && plan.Len() > 0 {
		stop, err := plan.StartServer(ctx, a.Server, command.Duration(a.ServerTimeout).Value())
		if err != nil {
			return nil, err
		}
		defer stop()
	}
	// A closed output pipe must not prevent the reports, or the clean shutdown of the app and the browsers.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	endMark := h.MarkOutput(h.Out)
	outcome, broken := plan.Run(ctx, report.NewConsole(stream, plan.Len(), h.Options.Quiet))
	endMark()
	if recorder != nil && broken == nil && !outcome.Interrupted {
		broken = recorder.Write(a.Out)
	}
	return deliver(outcome, a.Out, broken)
}

// deliver writes a report. broken is a failure of the machine, which takes precedence over the report's own.
func deliver(outcome *report.Report, out string, broken error) (command.Result, error) {
	if err := outcome.Write(out); err != nil {
		return nil, err
	}
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		if err := outcome.AppendSummary(path); err != nil {
			return nil, err
		}
	}
	if failure := outcome.Failure(); failure != nil && broken == nil {
		broken = fault.From(failure).WithHint("the report is %s", filepath.Join(out, report.PageFile))
	}
	return command.Partial{Result: outcome, Err: broken}, nil
}
