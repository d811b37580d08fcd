package qa

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"golang.org/x/term"

	"github.com/reins/reins/internal/agent"
	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/session/host"
)

const (
	mostWorkers = 64
	mostRetries = 10
	// stepBudget is about what a report keeps of a step's reply, so the page is not read further.
	stepBudget = 1200
)

type outArgs struct {
	Out string `json:"out" value:"FOLDER" default:"reins-report" help:"the folder for the reports"`
}

type runArgs struct {
	suitesArgs
	outArgs
	Tags          []string `json:"tag" help:"only cases with one of these tags"`
	Names         []string `json:"name" help:"only cases with this name, with * for anything; may be repeated"`
	Workers       *int     `json:"workers" value:"N" help:"how many cases run at once; by default one for each core, up to 4"`
	Retries       int      `json:"retries" value:"N" help:"try a failed case again this often; a pass is then marked flaky"`
	FailFast      bool     `json:"fail-fast" help:"begin no case after one has failed"`
	Update        bool     `json:"update-baselines" help:"write the baselines that are missing or differ"`
	Shard         string   `json:"shard" value:"I/N" help:"run one part, such as 2/8; auto reads it from the CI system"`
	Server        string   `json:"server" value:"COMMAND" help:"a shell command that starts the app; it is stopped afterwards"`
	ServerTimeout string   `json:"server-timeout" value:"TIME" default:"2m" help:"how long the app may take to answer"`
	Model         string   `json:"model" value:"NAME" help:"let this model take the steps and judge the outcomes that the grammar does not understand"`
	Steps         int      `json:"max-steps" value:"N" default:"15" help:"the most calls of tools, for each step that a model takes"`
	Tokens        int      `json:"max-tokens" value:"N" default:"300000" help:"the most tokens, sent and received, for each such step"`
	Frozen        bool     `json:"frozen" help:"call no model, and fail if anything that needs one has not been saved"`
}

func (a runArgs) config(h *host.Host) (c *Config, err error) {
	if a.Out == "" {
		return nil, fault.New(fault.Usage, "--out is empty").WithHint("name a folder")
	}
	c = &Config{
		Out: a.Out, Tags: command.SplitCommas(a.Tags...), Names: a.Names, Workers: *cmp.Or(a.Workers, new(usualWorkers(h))),
		Retries: a.Retries, FailFast: a.FailFast, UpdateBaselines: a.Update, Frozen: a.Frozen,
	}
	// The last report goes first, since any failure from here on must not leave it standing.
	if err := cmp.Or(ClearReport(a.Out), c.validCounts(), command.Duration(a.ServerTimeout).Validate()); err != nil {
		return nil, err
	}
	if c.Shard, err = ParseShard(a.Shard, os.LookupEnv); err == nil && a.Model != "" && !a.Frozen {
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
	},
}, func(ctx context.Context, h *host.Host, args runArgs) (command.Result, error) {
	config, err := args.config(h)
	if err != nil {
		return nil, err
	}
	plan, _, err := args.plan(h, config)
	if err == nil {
		err = plan.RequireVariables()
	}
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(args.Out, files.Folder); err != nil {
		return nil, fault.New(fault.Failed, "cannot make the folder %s: %s", args.Out, files.Cause(err)).
			WithHint("choose another with --out")
	}
	if args.Server != "" && plan.Len() > 0 {
		stop, err := plan.StartServer(ctx, args.Server, command.Duration(args.ServerTimeout).Value())
		if err != nil {
			return nil, err
		}
		defer stop()
	}
	// A reader that has left must cost neither the reports nor the orderly end of the app and the browsers.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	stream := h.Out
	if h.WantsJSON() {
		stream = h.Err
	}
	endMark := h.MarkOutput(h.Out)
	report, broken := plan.Run(ctx, NewConsole(stream, plan.Len(), h.Options.Quiet))
	endMark()
	return deliver(report, args.Out, broken)
})

func (c *Config) validCounts() error {
	switch {
	case c.Workers < 1 || c.Workers > mostWorkers:
		return fault.New(fault.Usage, "--workers must be from 1 to %d", mostWorkers).WithHint("past one machine, use --shard")
	case c.Retries < 0 || c.Retries > mostRetries:
		return fault.New(fault.Usage, "--retries must be from 0 to %d", mostRetries).WithHint("1 or 2 is usual")
	}
	return nil
}

// usualWorkers is one for a headed browser, since windows on top of each other are hard to watch.
func usualWorkers(h *host.Host) int {
	if h.Settings.Switch("headed") || h.HasOneBrowser() {
		return 1
	}
	return min(runtime.GOMAXPROCS(0), 4)
}

// Complete adds what a host's settings and environment decide.
func (c *Config) Complete(h *host.Host) error {
	c.Workers, c.LastPassFolder = cmp.Or(c.Workers, usualWorkers(h)), filepath.Join(config.CacheFolder(), "green")
	c.SharedTab, c.System, c.LookupEnv = h.SharedTab, os.Getenv("REINS_PLATFORM"), os.LookupEnv
	c.Launch = func(ctx context.Context) (Browser, error) { return h.StartOwn(ctx) }
	if c.Options = command.OptionsFrom(h.Settings); !h.Settings.Has("budget") {
		c.Options.Budget = stepBudget
	}
	// A short --timeout is meant to make checks fail sooner, not pages.
	c.Options.Quiet, c.Options.Navigation = false, max(c.Options.Navigation, page.Defaults.Navigation)
	if c.URL != "" {
		var err error
		if c.URL, err = resolveURL(c.URL, h.Root); err != nil {
			return fault.From(err).Prefixed("--url: ")
		}
	}
	return cmp.Or(RecoverBaselines(h.Root), c.validCounts())
}

// RecoverBaselines rolls back an approval that was killed, so that no run compares with half of one.
// Package visual, which makes approvals and imports this one, sets it.
var RecoverBaselines = func(string) error { return nil }

// NewConsole shows progress on a stream, in place and in colour if that is a terminal.
func NewConsole(stream io.Writer, total int, quiet bool) *Console {
	console := &Console{Out: stream, Total: total, Quiet: quiet}
	if file, ok := stream.(*os.File); ok && os.Getenv("CI") == "" && os.Getenv("TERM") != "dumb" {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil {
			console.Columns, console.Colours = columns, os.Getenv("NO_COLOR") == ""
		}
	}
	return console
}

// deliver writes a report. Broken is a failure of the machine, which outranks the report's own.
func deliver(report *Report, out string, broken error) (command.Result, error) {
	if err := report.Write(out); err != nil {
		return nil, err
	}
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		if err := report.AppendSummary(path); err != nil {
			return nil, err
		}
	}
	if failure := report.Failure(); failure != nil && broken == nil {
		broken = fault.From(failure).WithHint("the report is %s", filepath.Join(out, PageFile))
	}
	return command.Partial{Result: report, Err: broken}, nil
}
