package review

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/runner"
)

const usualBuildsKept = 20

func buildsKept(given int) (int, error) {
	text := os.Getenv("REINS_KEEP_BUILDS")
	if given == 0 && text != "" {
		given, _ = strconv.Atoi(text) // It is 0 for what is no number.
	} else if given == 0 {
		given = usualBuildsKept
	}
	if given < 1 {
		return 0, fault.New(fault.Usage, "--keep and REINS_KEEP_BUILDS are a number from 1").
			WithHint("it is how many builds stay on disk")
	}
	return given, nil
}

func (h *Host) build(ctx context.Context, args buildArgs) (*Summary, error) {
	keep, keepErr := buildsKept(args.Keep)
	suites, err := h.load(args.Suite)
	if err = cmp.Or(keepErr, err); err != nil {
		return nil, err
	}
	b := newBuilder(h.Store, &Build{
		Version: buildVersion, Revision: 1, Started: signed("").At, By: h.author(), Checks: []*Check{}, Failures: []Failure{},
		Proposals: map[string]Proposal{}, Evidence: []Evidence{},
	}, suites)
	settings := &runner.Config{
		URL: args.URL, Tags: args.Tag, Names: args.Name, Workers: args.Workers, Retries: args.Retries, OnScreenshot: b.keep,
	}
	if err := h.configure(settings); err != nil {
		return nil, err
	}
	plan, err := runner.NewPlan(settings, suites)
	if err == nil {
		err = plan.RequireVariables()
	}
	if err == nil {
		err = h.runBuild(ctx, b, plan, settings, args.Server)
	}
	if err != nil {
		return nil, err
	}
	h.prune(keep)
	build := b.Build
	// Rejections that were carried over are taken back too.
	waiting := slices.DeleteFunc(slices.Clone(build.Checks),
		func(check *Check) bool { return !check.awaits() && check.Decision == nil })
	if args.Update && len(waiting) > 0 {
		if build, err = h.Decide(ctx, build.RulingOn(waiting, Approved), h.Key, "--update-baselines"); err != nil {
			return nil, err
		}
	}
	return h.verdictOn(build), nil
}

func (h *Host) runBuild(
	ctx context.Context, b *builder, plan *runner.Plan, settings *runner.Config, server string,
) error {
	const serverTimeout = 2 * time.Minute
	end, err := takeTurn(ctx)
	if err != nil {
		return err
	}
	defer end()
	if server != "" {
		stop, err := plan.StartServer(ctx, server, serverTimeout)
		if err != nil {
			return err
		}
		defer stop()
	}
	if settings.Out, err = os.MkdirTemp("", "reins-build-"); err != nil {
		return err
	}
	defer os.RemoveAll(settings.Out)
	if b.ID, err = h.reserve(ctx); err != nil {
		return err
	}
	var progress runner.Progress = unwatched{}
	if h.process.Shell {
		progress = atTerminal{report.NewConsole(h.process.Err, plan.Len(), h.process.Options.Quiet)}
	}
	if err = b.run(ctx, plan, settings, progress); err != nil {
		_ = os.RemoveAll(h.file(b.ID, "")) // Without build.json it is no build.
	}
	return err
}

func (h *Host) verdictOn(build *Build) *Summary {
	summary := build.summarize(h.review(build.ID), 0)
	summary.isVerdict = true
	return summary
}
