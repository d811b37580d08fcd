package catalog

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

type baselineArgs struct {
	Target   string            `json:"target" arg:"optional" help:"only this element; by default the whole page"`
	Baseline command.WritePath `json:"baseline" arg:"required" help:"the .png file to compare with"`
	Update   bool              `json:"update-baselines" shell:"true" help:"write the baseline if it is missing or differs"`
	Diff     command.WritePath `json:"diff" help:"where to write the picture of the changes; by default in the session's folder"`
}

func (a baselineArgs) Validate() error {
	if !strings.EqualFold(filepath.Ext(string(a.Baseline)), ".png") {
		return fault.New(fault.Usage, "the baseline %s does not end in .png", a.Baseline)
	} else if a.Target != "" {
		return locator.OrName(a.Target).Validate()
	}
	return nil
}

func (a baselineArgs) Access(access *command.Access) {
	if a.Update {
		access.Baseline = string(a.Baseline)
	} else if len(access.Writes) > 0 {
		access.Reads, access.Writes = access.Writes[:1], access.Writes[1:]
	}
}

func screenshotCheck() command.Spec {
	spec := checkSpec("screenshot_diff", "Fail unless the page, or one element, comes to look like a baseline",
		"Any changed pixel fails it, but for the smoothing of edges. So does a missing baseline.",
		`home.png --update-baselines`, `home.png`, `'#cart' cart.png`)
	// A saved case must not update its own baseline.
	spec.Record.Split = func(check command.Invocation) []command.Invocation {
		return []command.Invocation{check.With("update-baselines").With("diff")}
	}
	return spec
}

var _ = command.Define(screenshotCheck(),
	func(ctx context.Context, env command.Env, args baselineArgs) (page.Waited, error) {
		path, framing := string(args.Baseline), inspect.Framing{Full: args.Target == "", Stable: true, Format: "png"}
		if args.Target != "" {
			framing.Target = locator.OrName(args.Target)
		}
		diffName := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) + ".diff.png"
		check := baseline.Check{
			Path: path, Update: args.Update, Timeout: env.Options.Timeout,
			DiffPath: cmp.Or(string(args.Diff), env.Session.NewFile(diffName)),
			Advice:   "--update-baselines writes it; look at it, and commit it",
			Capture: func(ctx context.Context) (*baseline.Screenshot, error) {
				taken, err := inspect.On(env.Page).Screenshot(ctx, framing)
				return &baseline.Screenshot{PNG: taken.Data}, cmp.Or(err, requireWhole(taken))
			},
		}
		said, err := check.Run(ctx)
		return page.Waited{Found: said}, err
	})

func requireWhole(screenshot inspect.Screenshot) error {
	if len(screenshot.Caveats) == 0 {
		return nil
	}
	return fault.New(fault.Failed, "the picture is not whole, so it cannot be compared").
		WithHint("%s", strings.Join(screenshot.Caveats, "; "))
}
