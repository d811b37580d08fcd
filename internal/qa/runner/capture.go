package runner

import (
	"context"
	"os"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/suite"
)

// Taken is a check's screenshot, with the baseline that it had then, if any.
type Taken struct {
	suite.ScreenshotCheck
	Platform      string
	Before, After *baseline.Screenshot
}

// Platform is the key of the baselines, once a browser has run.
func (p *Plan) Platform() string {
	if known := p.platform.Load(); known != nil {
		return *known
	}
	return ""
}

func (a *attempt) notePlatform() {
	if a.Platform() == "" {
		a.platform.Store(new(baseline.Platform(a.session.Info().Browser, a.config.System)))
	}
}

// usesOwnFile reports whether a step is a screenshot_diff that needs no visual review, and has never been through it.
func (a *attempt) usesOwnFile(step suite.Step) bool {
	if step.Snapshot == nil || a.isSetup {
		return true
	}
	check := a.CheckOf(step)
	hasRules := len(check.Rules.Masks) > 0 || check.Rules.Pixels > 0 || check.Rules.Percent > 0 ||
		check.Rules.Threshold != nil
	return step.Snapshot.HasFile && a.config.OnScreenshot == nil && !hasRules && a.Name == a.Title &&
		!files.IsFile(check.Baseline(a.Platform()))
}

// compareScreenshot hands the screenshot to a build, or else is a check like any other.
func (a *attempt) compareScreenshot(
	ctx context.Context, step suite.Step, request command.Request,
) (said string, err error) {
	planned, diff := a.CheckOf(step), a.screenshotPath(".diff.png")
	check := baseline.Check{
		Path: planned.Baseline(a.Platform()), Rules: planned.Rules, Update: a.config.UpdateBaselines, DiffPath: a.inOut(diff),
		Advice:  "`reins visual build` and `reins visual review` let a person approve it; --update-baselines writes it unseen",
		Capture: func(ctx context.Context) (*baseline.Screenshot, error) { return a.capture(ctx, request) },
	}
	if a.config.OnScreenshot != nil {
		if err := check.Take(ctx); err != nil {
			return "", err
		}
		return "the picture is in the build", a.config.OnScreenshot(Taken{planned, a.Platform(), check.Before, check.After})
	}
	if said, err = check.Run(ctx); err != nil && check.Compared != nil && files.IsFile(check.DiffPath) {
		a.finding.DiffPath = diff
	}
	if err != nil {
		a.keepComparison(check.Before, check.After)
	}
	return said, err
}

func (a *attempt) capture(ctx context.Context, asked command.Request) (*baseline.Screenshot, error) {
	request := command.Request{Command: "scene", Options: asked.Options, Confined: asked.Confined}
	if target := asked.Invocation().Text("target"); target != "" {
		request = request.With("target", target)
	}
	response := a.session.Do(ctx, request)
	if response.Error != nil {
		return nil, response.Error
	}
	var path string
	for _, file := range response.Files {
		path = file.Path
		defer baseline.Remove(path)
	}
	taken, err := baseline.Read(path)
	if err != nil || taken == nil {
		return nil, fault.New(fault.Failed, "the picture was not kept: %s", response.Text).
			WithHint("the policy must allow `scene` and reading")
	}
	taken.Map.Rewrite(a.secrets.Hide)
	return taken, nil
}

// compareOwnFile runs `expect screenshot_diff`, and has it write the changes into the report.
func (a *attempt) compareOwnFile(ctx context.Context, request command.Request) command.Response {
	diff := a.screenshotPath(".diff.png")
	_ = os.Remove(a.inOut(diff)) // An earlier attempt may have left one.
	if request.Confined != nil {
		wider := *request.Confined
		wider.Write, request.Confined = append([]string{a.inOut(report.ScreenshotsFolder)}, wider.Write...), &wider
	}
	response := a.session.Do(ctx, request.With("diff", a.inOut(diff)))
	if files.IsFile(a.inOut(diff)) && response.Error != nil {
		a.finding.DiffPath = diff
		before, _ := baseline.Read(request.Invocation().Text("baseline")) // The report does without it.
		after, _ := a.capture(ctx, request)
		a.keepComparison(before, after)
	}
	return response
}

// keepComparison puts the two sides of a failed screenshot check into the report.
func (a *attempt) keepComparison(before, after *baseline.Screenshot) {
	keep := func(screenshot *baseline.Screenshot, suffix string) string {
		path := a.screenshotPath(suffix)
		if screenshot == nil || files.Write(a.inOut(path), screenshot.PNG, files.Ordinary) != nil {
			return ""
		}
		return path
	}
	a.finding.BaselinePath, a.finding.ActualPath = keep(before, ".baseline.png"), keep(after, ".actual.png")
}
