package catalog

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/artifact/pixels"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect"
	"github.com/reins/reins/internal/page/locator"
)

// ScreenshotDiff is how two screenshots of a page differ.
type ScreenshotDiff struct {
	Changed int     `json:"changed_pixels"`
	Percent float64 `json:"percent"`
	// Size and BaselineSize are written as 1280x720.
	Size         string `json:"size"`
	BaselineSize string `json:"baseline_size"`
	// Path is the screenshot of the changes, if there are any.
	Path string `json:"path,omitempty"`
	// Regions are the largest that fit the budget.
	Regions      []ChangedRegion `json:"regions"`
	TotalRegions int             `json:"total_regions"`
	Caveats      []string        `json:"caveats,omitempty"`
}

// ChangedRegion is a place in the screenshot, and what the page now draws there.
type ChangedRegion struct {
	X        int               `json:"x"`
	Y        int               `json:"y"`
	Width    int               `json:"width"`
	Height   int               `json:"height"`
	Changed  int               `json:"changed_pixels"`
	Elements []inspect.Located `json:"elements"`
}

func (r ChangedRegion) text() string {
	text := fmt.Sprintf("%dx%d at %d,%d", r.Width, r.Height, r.X, r.Y)
	for _, element := range r.Elements {
		text += "\n  " + element.WithSelector()
	}
	return text
}

// Text begins with the path of the screenshot of the changes.
func (d ScreenshotDiff) Text() string {
	if d.Changed == 0 {
		return "no difference in the picture"
	}
	lines := []string{d.Path}
	if d.Size != d.BaselineSize {
		lines = append(lines, fmt.Sprintf("the size was %s and is %s", d.BaselineSize, d.Size))
	}
	for _, region := range d.Regions {
		lines = append(lines, region.text())
	}
	if left := d.TotalRegions - len(d.Regions); left > 0 {
		lines = append(lines, "(not shown: "+display.Count(left, "smaller region")+")")
	}
	return strings.Join(lines, "\n")
}

// Notice gives the caveats.
func (d ScreenshotDiff) Notice() string { return strings.Join(d.Caveats, "; ") }

// Failure is nil for screenshots that look the same.
func (d ScreenshotDiff) Failure() error {
	if d.Changed == 0 {
		return nil
	}
	hint := "the changes are red in the picture; take baselines with `screenshot --stable`"
	if d.Size != d.BaselineSize {
		hint = "if the page has not changed its size, match the baseline's viewport, --full or --selector"
	}
	return fault.New(fault.Failed, "the pictures differ in %s (%.3g%%), in %s", display.Count(d.Changed, "pixel"),
		d.Percent, display.Count(d.TotalRegions, "region")).
		WithHint("%s", hint)
}

type diffScreenshotArgs struct {
	Baseline  command.ReadPath  `json:"baseline" short:"b" help:"the .png to compare with; required"`
	Output    command.WritePath `json:"output" short:"o" help:"the .png of the changes; by default in the session's folder"`
	Threshold *float64          `json:"threshold" short:"t" help:"how far a colour may be off, from 0 to 1 (default 0.024)"`
	Selector  locator.Target    `json:"selector" short:"s" help:"only this element"`
	Full      bool              `json:"full" short:"f" help:"the whole page, not only the viewport"`
}

func (a diffScreenshotArgs) Validate() error {
	if a.Baseline == "" {
		return fault.New(fault.Usage, "--baseline is missing: the .png to compare with")
	}
	return a.validateFlags()
}

func (a diffScreenshotArgs) validateFlags() error {
	switch {
	case a.Full && a.Selector != "":
		return fault.New(fault.Usage, "--full and --selector cannot both be given")
	case a.Threshold != nil && (*a.Threshold < 0 || *a.Threshold > 1):
		return fault.New(fault.Usage, "--threshold is from 0 to 1, not %g", *a.Threshold)
	case a.Output != "" && !strings.EqualFold(filepath.Ext(string(a.Output)), ".png"):
		return fault.New(fault.Usage, "%s does not end in .png", a.Output)
	case a.Output != "" && string(a.Output) == string(a.Baseline):
		return fault.New(fault.Usage, "--output would replace the baseline")
	}
	return nil
}

func (a diffScreenshotArgs) framing() inspect.Framing {
	return inspect.Framing{Full: a.Full, Target: a.Selector, Stable: true, Format: "png"}
}

func (a diffScreenshotArgs) compare(
	ctx context.Context, env command.Env, before inspect.Screenshot, name string, budget int,
) (*ScreenshotDiff, error) {
	const mostRegions = 30
	var compared *baseline.Comparison
	var regions []pixels.Region
	diff := &ScreenshotDiff{Regions: []ChangedRegion{}}
	changedAreas := func(after inspect.Screenshot) (areas []image.Rectangle, err error) {
		compared, err = baseline.Compare(&baseline.Screenshot{PNG: before.Data}, &baseline.Screenshot{PNG: after.Data},
			baseline.Rules{Threshold: a.Threshold})
		if err != nil {
			return nil, fault.From(err).Prefixed(name + ": ").WithHint("take a baseline with `screenshot FILE.png --stable`")
		}
		regions, diff.Caveats = compared.Regions(), slices.Compact(slices.Concat(before.Caveats, after.Caveats))
		for _, region := range regions[:min(len(regions), mostRegions)] {
			areas = append(areas, region.Bounds)
		}
		return areas, nil
	}
	under, err := inspect.On(env.Page).ScreenshotWithElements(ctx, a.framing(), changedAreas)
	if err != nil {
		return nil, err
	}
	was, is := compared.Was, compared.Is
	diff.BaselineSize, diff.Size = fmt.Sprintf("%dx%d", was.X, was.Y), fmt.Sprintf("%dx%d", is.X, is.Y)
	if diff.Changed, diff.TotalRegions = compared.Pixels, len(regions); diff.Changed == 0 {
		return diff, nil
	}
	diff.Percent = 100 * float64(diff.Changed) / float64(max(was.X, is.X)*max(was.Y, is.Y))
	diff.Path = cmp.Or(string(a.Output), env.Session.NewFile(time.Now().Format("diff-20060102-150405.000")+".png"))
	room := budget - len(diff.Text()) - 1
	for i, elements := range under {
		area := regions[i].Bounds
		region := ChangedRegion{
			area.Min.X, area.Min.Y, area.Dx(), area.Dy(), regions[i].Changed, append([]inspect.Located{}, elements...),
		}
		if room -= len(region.text()) + 1; budget > 0 && room < 0 {
			break
		}
		diff.Regions = append(diff.Regions, region)
	}
	marked, err := compared.Highlight()
	if err != nil {
		return nil, err
	}
	return diff, files.Write(diff.Path, marked, files.Ordinary)
}

var _ = command.Define(command.Spec{
	Name:    "diff screenshot",
	Family:  command.Auditing,
	Traits:  command.NeedsFiles,
	Summary: "Compare the page with a picture, and name the elements where they differ",
	Details: "It writes a picture with the changes in red. The smoothing of edges does not count. With any difference " +
		"the exit status is 1.",
	Effect: command.Read,
	Examples: []string{
		`diff screenshot --baseline before.png`, `diff screenshot --baseline before.png --full --output changes.png`,
	},
}, func(ctx context.Context, env command.Env, args diffScreenshotArgs) (*ScreenshotDiff, error) {
	data, _, err := pixels.ReadFile(string(args.Baseline))
	if err != nil {
		return nil, err
	}
	return args.compare(ctx, env, inspect.Screenshot{Data: data}, string(args.Baseline), env.Options.Budget)
})
