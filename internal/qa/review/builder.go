package review

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/runner"
	"github.com/reins/reins/internal/qa/suite"
)

// builder is a build under way.
type builder struct {
	Store
	*Build
	suites []*suite.Suite
	// numbers follow the suites' order, and not the order in which workers finish.
	numbers map[string]int

	mu     sync.Mutex
	checks map[string]*Check
	// fresh has the cases with a new screenshot, and freshAt the time of the last.
	fresh   map[*suite.Case]bool
	freshAt time.Time
}

// anyPlatform stands in a baseline's path before a browser has told its own.
const anyPlatform = "*"

func newBuilder(store Store, build *Build, suites []*suite.Suite) *builder {
	b := &builder{
		Store: store, Build: build, suites: suites, numbers: map[string]int{}, checks: map[string]*Check{},
		fresh: map[*suite.Case]bool{},
	}
	for _, source := range suites {
		b.Suites = append(b.Suites, source.Path)
		for _, each := range source.Screenshots() {
			b.numbers[each.Baseline(anyPlatform)] = len(b.numbers) + 1
		}
	}
	return b
}

// add replaces the check of an earlier try at the same case.
func (b *builder) add(place string, check *Check) *Check {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.numbers[place] == 0 {
		b.numbers[place] = len(b.numbers) + 1
	}
	check.ID, check.Baseline = fmt.Sprint("c", b.numbers[place]), filepath.ToSlash(check.Baseline)
	b.checks[place] = check
	return check
}

func (b *builder) checkFor(planned suite.ScreenshotCheck, platform string) *Check {
	return b.add(
		planned.Baseline(anyPlatform),
		&Check{
			Case: planned.Case.Title, Name: planned.Name, Viewport: planned.Viewport(), Baseline: planned.Baseline(platform),
		},
	)
}

func (b *builder) keep(taken runner.Taken) error {
	check := b.checkFor(taken.ScreenshotCheck, taken.Platform)
	if taken.Before == nil {
		b.mu.Lock()
		b.fresh[taken.Case], b.freshAt = true, time.Now()
		b.mu.Unlock()
		check.Notes = []string{"it could not be taken a second time, so what changes by itself is not known"}
	}
	notes := check.Notes
	err := cmp.Or(taken.After.Write(b.screenshot(b.ID, check, "after")),
		b.judge(b.ID, check, taken.Before, taken.After, taken.Rules))
	check.Notes = append(check.Notes, notes...)
	return err
}

// compareSecond proposes masks for a new screenshot, from another run of its case.
func (b *builder) compareSecond(taken runner.Taken) error {
	check := b.checks[taken.Baseline(anyPlatform)]
	if check == nil || check.Status != New {
		return nil
	}
	first, err := b.readTaken(b.ID, check)
	if err != nil {
		return err
	}
	compared, err := baseline.Compare(first, taken.After, taken.Rules)
	if err != nil {
		return err
	}
	check.Masks, check.Notes = compared.Volatile(true), idleMasks(compared)
	if compared.Differs {
		check.Notes = append(check.Notes,
			fmt.Sprintf("a second picture differed by %d pixels, so the next build would too", compared.Pixels))
	}
	return nil
}

type unwatched struct{}

func (unwatched) Began(string)         {}
func (unwatched) Ended(report.Finding) {}

// runAgain repeats whole cases, because much that changes by itself does so only with a new load.
func (b *builder) runAgain(ctx context.Context, config runner.Config) error {
	const clockTick = 1100 * time.Millisecond
	if len(b.fresh) == 0 {
		return nil
	}
	config.OnScreenshot, config.Only = b.compareSecond, func(each *suite.Case) bool { return b.fresh[each] }
	plan, err := runner.NewPlan(&config, b.suites)
	if err != nil {
		return err
	}
	select {
	case <-time.After(clockTick - time.Since(b.freshAt)):
		_, err = plan.Run(ctx, unwatched{})
	case <-ctx.Done():
	}
	return err
}

func (b *builder) keepFailures(outcome *report.Report, out string) error {
	for _, finding := range outcome.Findings {
		if finding.Status != report.Fail && finding.Status != report.Error {
			continue
		}
		failure := Failure{
			ID: fmt.Sprint("f", len(b.Failures)+1), Suite: finding.File, Case: finding.TestName,
			Detail: display.Shorten(finding.Detail, 2000), SharedTab: finding.SharedTab,
		}
		failure.Detail = strings.ReplaceAll(failure.Detail, "the report has", "`visual diff "+failure.ID+"` has")
		failure.HasScreenshot = finding.ScreenshotPath != "" &&
			files.Publish(filepath.Join(out, finding.ScreenshotPath), b.file(b.ID, failure.ID+".png"), files.Ordinary) == nil
		if err := files.Write(b.file(b.ID, failure.ID+".txt"), []byte(finding.Snapshot), files.Ordinary); err != nil {
			return err
		}
		b.Failures = append(b.Failures, failure)
	}
	return nil
}

// findMissing adds a check for each baseline that got no screenshot, except those of cases that were not run.
func (b *builder) findMissing(ran []*suite.Case, isWhole bool) error {
	for _, source := range b.suites {
		expected := map[string]bool{}
		var missing []*Check
		for _, each := range source.Screenshots() {
			expected[each.Baseline(b.Platform)] = true
			if _, err := os.Stat(each.Baseline(b.Platform)); err == nil && b.checks[each.Baseline(anyPlatform)] == nil &&
				each.Case.Skip == "" && slices.Contains(ran, each.Case) {
				missing = append(missing, b.checkFor(each, b.Platform))
				missing[len(missing)-1].Unreached = true
			}
		}
		for _, check := range b.checks {
			expected[filepath.FromSlash(check.Baseline)] = true
		}
		for _, path := range screenshotsIn(filepath.Join(source.Path+baseline.Suffix, b.Platform)) {
			if name, viewport, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".png"), "@"); isWhole &&
				!expected[path] {
				missing = append(missing,
					b.add(path, &Check{Case: filepath.Base(filepath.Dir(path)), Name: name, Viewport: viewport, Baseline: path}))
			}
		}
		for _, check := range missing {
			if err := b.rejudge(b.ID, check, baseline.Rules{}); err != nil {
				return err
			}
		}
	}
	return nil
}

func screenshotsIn(folder string) (paths []string) {
	_ = filepath.WalkDir(folder, func(path string, _ os.DirEntry, _ error) error { // A platform may have none yet.
		if filepath.Ext(path) == ".png" {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// run takes the screenshots and writes the build.
func (b *builder) run(ctx context.Context, plan *runner.Plan, config *runner.Config, progress runner.Progress) error {
	outcome, err := plan.Run(ctx, progress)
	b.Platform = plan.Platform()
	if err = cmp.Or(err, ctx.Err(), b.keepFailures(outcome, config.Out)); err != nil {
		return err
	}
	if b.Platform != "" {
		err = b.findMissing(plan.Cases(), len(config.Names)+len(config.Tags) == 0)
	}
	if err == nil {
		err = cmp.Or(b.runAgain(ctx, *config), ctx.Err())
	}
	if err != nil {
		return err
	} else if len(b.checks)+len(b.Failures) == 0 {
		return fault.New(fault.Failed, "no picture was taken, so nothing was compared").
			WithHint(`add a step such as: Take a snapshot "home"`)
	}
	for _, check := range b.checks {
		b.Checks = append(b.Checks, check)
	}
	slices.SortFunc(b.Checks, func(x, y *Check) int { return cmp.Or(len(x.ID)-len(y.ID), strings.Compare(x.ID, y.ID)) })
	if err := b.keepRejections(); err != nil {
		return err
	}
	return b.write(b.Build)
}
