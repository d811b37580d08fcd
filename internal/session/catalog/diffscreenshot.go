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
	ctx context.Context, env command.Env, baseline inspect.Screenshot, name string, budget int,
) (*ScreenshotDiff, error) {
	const mostRegions = 30
	before, err := pixels.Decode(baseline.Data, name)
	if err != nil {
		return nil, fault.From(err).WithHint("take a baseline with `screenshot FILE.png --stable`")
	}
	threshold := cmp.Or(a.Threshold, new(pixels.DefaultThreshold))
	var difference pixels.Difference
	var regions []pixels.Region
	diff := &ScreenshotDiff{Regions: []ChangedRegion{}}
	under, err := inspect.On(env.Page).ScreenshotWithElements(
		ctx,
		a.framing(),
		func(screenshot inspect.Screenshot) (areas []image.Rectangle, err error) {
			after, err := pixels.Decode(screenshot.Data, "the page")
			if err != nil {
				return nil, err
			}
			difference = pixels.CompareWithin(before, after, *threshold)
			regions, diff.Caveats = difference.Regions(), slices.Compact(slices.Concat(baseline.Caveats, screenshot.Caveats))
			for _, region := range regions[:min(len(regions), mostRegions)] {
				areas = append(areas, region.Bounds)
			}
			return areas, nil
		},
	)
	if err != nil {
		return nil, err
	}
	was, is := before.Rect.Size(), difference.Size()
	diff.Changed, diff.Percent =
		difference.Changed, 100*float64(difference.Changed)/float64(max(was.X, is.X)*max(was.Y, is.Y))
	diff.BaselineSize, diff.Size, diff.TotalRegions =
		fmt.Sprintf("%dx%d", was.X, was.Y), fmt.Sprintf("%dx%d", is.X, is.Y), len(regions)
	if diff.Changed == 0 {
		return diff, nil
	}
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
	marked, err := difference.Picture()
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
