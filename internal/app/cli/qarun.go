package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/qa"
	"github.com/reins/reins/internal/qa/visual"
)

const (
	mostWorkers = 64
	mostRetries = 10
	// stepBudget is about what a report keeps of a step's reply, so the page is not read further.
	stepBudget = 1200
)

type qaFlags struct {
	qa.Config
	shard, server, serverTimeout string
	model                        modelFlags
}

func outFlag(cmd *cobra.Command) *string {
	out := cmd.Flags().String("out", "reins-report", "the folder for the reports")
	nameValue(cmd.Flags(), "out", "FOLDER")
	return out
}

func (a *app) qaRun() *cobra.Command {
	cmd := &cobra.Command{
		Use: "run SUITE...", Short: "Run suites of cases written in plain sentences", Args: needsArguments("one or more files or folders", 0),
		Long: "Each case gets a fresh browser context. It writes report.json, junit.xml and index.html, " +
			"and exits 0 only if at least one case ran and none failed or erred.",
		Example: examples([]string{`qa run qa/`, `qa run qa/ --server 'npm start' --tag smoke`, `qa run qa/ --url https://staging.example.com --shard 2/8`}),
	}
	var given qaFlags
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&given.URL, "url", "", "the base address, in the place of each suite's own")
	out := outFlag(cmd)
	flags.StringSliceVar(&given.Tags, "tag", nil, "only cases with one of these tags")
	flags.StringArrayVar(&given.Names, "name", nil, "only cases with this name, with * for anything; may be repeated")
	flags.IntVar(&given.Workers, "workers", 0, "how many cases run at once; by default one for each core, up to 4")
	flags.IntVar(&given.Retries, "retries", 0, "try a failed case again this often; a pass is then marked flaky")
	flags.BoolVar(&given.FailFast, "fail-fast", false, "begin no case after one has failed")
	flags.BoolVar(&given.UpdateBaselines, "update-baselines", false, "write the baselines that are missing or differ")
	flags.StringVar(&given.shard, "shard", "", "run one part, such as 2/8; auto reads it from the CI system")
	flags.StringVar(&given.server, "server", "", "a shell command that starts the app; it is stopped afterwards")
	flags.StringVar(&given.serverTimeout, "server-timeout", "2m", "how long the app may take to answer")
	given.model = modelFlags{steps: 15, tokens: 300_000}
	given.model.addTo(cmd, "let this model take the steps and judge the outcomes that the grammar does not understand", ", for each step that a model takes")
	flags.BoolVar(&given.Frozen, "frozen", false, "call no model, and fail if anything that needs one has not been saved")
	for flag, value := range map[string]string{
		"url": "URL", "tag": "TAG", "name": "NAME", "workers": "N", "retries": "N", "shard": "I/N", "server": "COMMAND", "server-timeout": "TIME",
	} {
		nameValue(flags, flag, value)
	}
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if given.Out = *out; !flags.Changed("workers") {
			given.Workers = a.usualWorkers()
		}
		return a.runSuites(cmd.Context(), &given, paths)
	}
	return cmd
}

func validCounts(settings *qa.Config) error {
	switch {
	case settings.Workers < 1 || settings.Workers > mostWorkers:
		return fault.New(fault.Usage, "--workers must be from 1 to %d", mostWorkers).WithHint("past one machine, use --shard")
	case settings.Retries < 0 || settings.Retries > mostRetries:
		return fault.New(fault.Usage, "--retries must be from 0 to %d", mostRetries).WithHint("1 or 2 is usual")
	}
	return nil
}

func (f *qaFlags) validate() (serverTimeout time.Duration, err error) {
	if f.Out == "" {
		return 0, fault.New(fault.Usage, "--out is empty").WithHint("name a folder")
	}
	// The last report goes first, since any failure from here on must not leave it standing.
	if err := cmp.Or(qa.ClearReport(f.Out), validCounts(&f.Config)); err != nil {
		return 0, err
	}
	if f.Shard, err = qa.ParseShard(f.shard, os.LookupEnv); err != nil {
		return 0, err
	}
	if f.model.name != "" && !f.Frozen {
		if f.Model, err = f.model.agent(); err != nil {
			return 0, err
		}
	}
	return config.ParseDuration(f.serverTimeout)
}

func (a *app) runSuites(ctx context.Context, given *qaFlags, paths []string) error {
	serverTimeout, err := given.validate()
	if err != nil {
		return err
	}
	suites, err := qa.Load(paths)
	if err != nil {
		return err
	}
	plan, err := a.planQA(ctx, &given.Config, suites)
	if err == nil {
		err = plan.RequireVariables()
	}
	if err != nil {
		return err
	}
	if err := os.MkdirAll(given.Out, files.Folder); err != nil {
		return fault.New(fault.Failed, "cannot make the folder %s: %s", given.Out, files.Cause(err)).WithHint("choose another with --out")
	}
	if given.server != "" && plan.Len() > 0 {
		stop, err := plan.StartServer(ctx, given.server, serverTimeout)
		if err != nil {
			return err
		}
		defer stop()
	}
	// A reader that has left must cost neither the reports nor the orderly end of the app and the browsers.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	endMark := a.markOutput(a.Out)
	report, broken := plan.Run(ctx, a.console(plan.Len()))
	endMark()
	return a.deliver(report, given.Out, broken)
}

func (a *app) planQA(ctx context.Context, settings *qa.Config, suites []*qa.Suite) (*qa.Plan, error) {
	if err := a.prepareQA(settings); err != nil {
		return nil, err
	}
	return qa.NewPlan(ctx, settings, suites)
}

// usualWorkers is one for a headed browser, since windows on top of each other are hard to watch.
func (a *app) usualWorkers() int {
	return map[bool]int{true: 1, false: min(runtime.GOMAXPROCS(0), 4)}[a.settings.Switch("headed") || a.hasOneBrowser()]
}

func (a *app) prepareQA(settings *qa.Config) error {
	settings.Workers, settings.GreenFolder = cmp.Or(settings.Workers, a.usualWorkers()), filepath.Join(config.CacheFolder(), "green")
	if err := (visual.Store{Root: a.folder}).Recover(context.Background()); err != nil {
		return err
	}
	settings.SharedTab, settings.System = a.sharedTab, os.Getenv("REINS_PLATFORM")
	if err := validCounts(settings); err != nil {
		return err
	}
	if settings.URL != "" {
		address, err := command.ResolveURL(settings.URL, a.folder)
		if err = cmp.Or(err, address.Validate()); err != nil {
			return fault.From(err).Prefixed("--url: ")
		}
		settings.URL = string(address)
	}
	settings.Catalog, settings.LookupEnv, settings.Launch, settings.Options = a.catalog, os.LookupEnv, a.launchForQA, optionsOf(a.settings)
	if settings.Options.Quiet = false; !a.settings.Has("budget") {
		settings.Options.Budget = stepBudget
	}
	// A short --timeout is meant to make checks fail sooner, not pages.
	settings.Options.Navigation = max(settings.Options.Navigation, page.Defaults.Navigation)
	// Building cobra's tree writes to its globals.
	turn := make(chan struct{}, 1)
	settings.ParseCommand = func(ctx context.Context, words []string, folder string) (command.Request, error) {
		turn <- struct{}{}
		defer func() { <-turn }()
		inSuite := *a
		inSuite.folder, inSuite.lookupEnv = folder, settings.LookupEnv
		return inSuite.parseStep(ctx, words)
	}
	return nil
}

func (a *app) console(total int) *qa.Console {
	if a.settings.Switch("json") {
		return a.consoleOn(a.Err, total)
	}
	return a.consoleOn(a.Out, total)
}

func (a *app) consoleOn(stream io.Writer, total int) *qa.Console {
	console := &qa.Console{Out: stream, Total: total, Quiet: a.settings.Switch("quiet")}
	if file, ok := console.Out.(*os.File); ok && os.Getenv("CI") == "" && os.Getenv("TERM") != "dumb" {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil {
			console.Columns, console.Colours = columns, os.Getenv("NO_COLOR") == ""
		}
	}
	return console
}

// deliver writes and prints a report. Broken is a failure of the machine, which outranks the report's own.
func (a *app) deliver(report *qa.Report, out string, broken error) error {
	if err := report.Write(out); err != nil {
		return err
	}
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		if err := report.AppendSummary(path); err != nil {
			return err
		}
	}
	if failure := report.Failure(); failure != nil && broken == nil {
		broken = fault.From(failure).WithHint("the report is %s", filepath.Join(out, qa.PageFile))
	}
	return a.printResult(report, broken)
}
