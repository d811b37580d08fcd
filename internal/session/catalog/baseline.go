package catalog

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/artifact/pixels"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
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
		check := comparison{baselineArgs: args, env: env, path: string(args.Baseline)}
		missing, err := check.readBaseline()
		switch {
		case args.Update && err != nil:
			return check.update(ctx)
		case missing:
			return page.Waited{}, fault.New(fault.Failed, "the baseline %s does not exist", check.path).
				WithHint("--update-baselines writes it; look at it, and commit it")
		case err != nil:
			return page.Waited{}, err
		case args.Update:
			if complaint, err := check.compare(ctx); err != nil || complaint == nil {
				return page.Waited{Found: "it looks like " + check.path}, err
			}
			return check.update(ctx)
		}
		err = env.Page.Eventually(ctx, func() (*fault.Error, error) { return check.compare(ctx) })
		if err != nil && check.difference.Changed > 0 {
			err = cmp.Or(check.writeDiff(), err)
		}
		return page.Waited{Found: "it looks like " + check.path}, err
	})

type comparison struct {
	baselineArgs
	env        command.Env
	path       string
	baseline   *image.RGBA
	latest     []byte
	difference pixels.Difference
}

func (c *comparison) readBaseline() (missing bool, err error) {
	data, missing, err := pixels.ReadFile(c.path)
	if err == nil {
		c.baseline, err = pixels.Decode(data, c.path)
	}
	return missing, err
}

func (c *comparison) capture(ctx context.Context) ([]byte, error) {
	framing := inspect.Framing{Full: c.Target == "", Stable: true, Format: "png"}
	if c.Target != "" {
		framing.Target = locator.OrName(c.Target)
	}
	screenshot, err := inspect.On(c.env.Page).Screenshot(ctx, framing)
	if err == nil && len(screenshot.Caveats) > 0 {
		err = notWhole(screenshot)
	}
	return screenshot.Data, err
}

func (c *comparison) update(ctx context.Context) (page.Waited, error) {
	data, err := c.capture(ctx)
	if err == nil {
		err = files.Write(c.path, baseline.Marked(data), files.Ordinary)
	}
	return page.Waited{Found: "wrote the baseline " + c.path}, err
}

func (c *comparison) compare(ctx context.Context) (complaint *fault.Error, err error) {
	data, err := c.capture(ctx)
	if err != nil {
		return nil, err
	}
	size := c.baseline.Rect.Size()
	if !bytes.Equal(data, c.latest) {
		now, err := pixels.Decode(data, "the page")
		if err != nil {
			return nil, err
		}
		c.latest, c.difference = data, pixels.Compare(c.baseline, now)
	}
	if c.difference.Changed == 0 {
		return nil, nil
	}
	area := c.difference.Bounds
	message := fmt.Sprintf("%d pixels differ from %s, within %dx%d at %d,%d", c.difference.Changed, c.path, area.Dx(),
		area.Dy(), area.Min.X, area.Min.Y)
	if now := c.difference.Size(); now != size {
		message += fmt.Sprintf("; the size was %dx%d and is %dx%d", size.X, size.Y, now.X, now.Y)
	}
	return fault.New(fault.Failed, "%s", message).
		WithHint("they are red in %s; if the change is meant, use --update-baselines", c.diffPath()), nil
}

func (c *comparison) diffPath() string {
	return cmp.Or(string(c.Diff),
		c.env.Session.NewFile(strings.TrimSuffix(filepath.Base(c.path), filepath.Ext(c.path))+".diff.png"))
}

func (c *comparison) writeDiff() error {
	screenshot, err := c.difference.Picture()
	if err != nil {
		return err
	}
	return files.Write(c.diffPath(), screenshot, files.Ordinary)
}
