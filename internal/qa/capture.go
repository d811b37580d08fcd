package qa

import (
	"context"
	"os"
	"strings"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/artifact/scene"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
)

// Taken is a check's screenshot, with the baseline that it had then, if any.
type Taken struct {
	ScreenshotCheck
	Platform      string
	Before, After *scene.Scene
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

// usesOwnFile tells a screenshot_diff that needs nothing of visual review, and has never been through it.
func (a *attempt) usesOwnFile(step Step) bool {
	if step.screenshot == nil || a.isSetup {
		return true
	}
	check := a.checkOf(step)
	hasRules := len(check.Rules.Masks) > 0 || check.Rules.Pixels > 0 || check.Rules.Percent > 0 ||
		check.Rules.Threshold != nil
	return step.screenshot.hasFile && a.config.OnScreenshot == nil && !hasRules && a.Name == a.Title &&
		!isFile(check.Baseline(a.Platform()))
}

// compareScreenshot hands the screenshot to a build, or else is a check like any other.
func (a *attempt) compareScreenshot(ctx context.Context, step Step, request command.Request) (said string, err error) {
	taken := Taken{ScreenshotCheck: a.checkOf(step), Platform: a.Platform()}
	path := taken.Baseline(taken.Platform)
	if taken.Before, err = scene.Read(path); err != nil && !a.config.UpdateBaselines {
		return "", err
	}
	compared, err := a.captureSteadily(ctx, &taken, request)
	switch {
	case err != nil:
		return "", err
	case a.config.OnScreenshot != nil:
		return "the picture is in the build", a.config.OnScreenshot(taken)
	case compared != nil && !compared.Differs:
		return "it looks like " + path, nil
	case a.config.UpdateBaselines:
		return "wrote the baseline " + path, taken.After.Write(path)
	}
	const review = "`reins visual build` and `reins visual review` let a person approve it; --update-baselines " +
		"writes it unseen"
	if compared == nil {
		return "", fault.New(fault.Failed, "the baseline %s does not exist", path).WithHint(review)
	}
	diff := a.screenshotPath(".diff.png")
	if highlight, err := compared.Highlight(); err == nil && files.Write(a.inOut(diff), highlight, files.Ordinary) == nil {
		a.finding.DiffPath = diff
	}
	return "", fault.New(fault.Failed, "%d pixels differ from %s", compared.Pixels, path).
		WithHint("%s\n%s", clip(strings.Join(compared.Words().Lines, "\n")), review)
}

// captureSteadily takes screenshots until one is like the baseline, or like the one before it.
func (a *attempt) captureSteadily(
	ctx context.Context, taken *Taken, request command.Request,
) (compared *scene.Comparison, err error) {
	const mostTries = 4
	for range mostTries {
		previous := taken.After
		if taken.After, err = a.capture(ctx, request); err != nil {
			return nil, err
		}
		if taken.Before != nil {
			compared, err = scene.Compare(taken.Before, taken.After, taken.Rules)
			switch {
			case err != nil && a.config.UpdateBaselines:
				taken.Before = nil
			case err != nil:
				return nil, fault.From(err).Prefixed(taken.Baseline(taken.Platform) + ": ")
			case !compared.Differs:
				return compared, nil
			}
		}
		if previous != nil {
			if between, err := scene.Compare(previous, taken.After, taken.Rules); err == nil && !between.Differs {
				break
			}
		}
	}
	return compared, nil
}

func (a *attempt) capture(ctx context.Context, asked command.Request) (*scene.Scene, error) {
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
		defer scene.Remove(path)
	}
	taken, err := scene.Read(path)
	if err != nil || taken == nil {
		return nil, fault.New(fault.Failed, "the picture was not kept: %s", response.Text).
			WithHint("the policy must allow `scene` and reading")
	}
	taken.Record.Rewrite(a.secrets.Hide)
	return taken, nil
}

// compareOwnFile runs `expect screenshot_diff`, and has it write the changes into the report.
func (a *attempt) compareOwnFile(ctx context.Context, request command.Request) command.Response {
	diff := a.screenshotPath(".diff.png")
	_ = os.Remove(a.inOut(diff)) // An earlier attempt may have left one.
	if request.Confined != nil {
		wider := *request.Confined
		wider.Write, request.Confined = append([]string{a.inOut(screenshotsFolder)}, wider.Write...), &wider
	}
	response := a.session.Do(ctx, request.With("diff", a.inOut(diff)))
	if isFile(a.inOut(diff)) && response.Error != nil {
		a.finding.DiffPath = diff
	}
	return response
}
