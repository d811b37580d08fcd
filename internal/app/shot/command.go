package shot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/device"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/session"
	"github.com/reins/reins/internal/session/host"
)

type shotArgs struct {
	Words     []string `json:"words" arg:"optional" hidden:"true"`
	Phone     bool     `json:"phone" dash:"true" help:"390x844 at 2x, with touch and an iPhone's user agent"`
	Desktop   bool     `json:"desktop" dash:"true" help:"1920x1080"`
	AllWidths bool     `json:"all-widths" help:"three pictures: the default 1280x900, phone and desktop"`
	Viewport  *string  `json:"viewport" value:"WxH" help:"a size such as 1024x768, or a device"`
	Full      bool     `json:"full" help:"the whole page, not only the viewport"`
	Target    *string  `json:"target" help:"only this element"`
	Dark      bool     `json:"dark" help:"prefer the dark colour scheme"`
	Check     bool     `json:"check" help:"check the layout too, and exit with 1 if it is broken"`
	Out       *string  `json:"out" short:"o" value:"PATH" help:"a .png, .jpg or .webp file, or a folder (default tmp/browse)"`
	Markdown  bool     `json:"markdown" help:"print image links in place of paths"`
}

func (f shotArgs) Validate() error {
	for name, value := range map[string]*string{"viewport": f.Viewport, "target": f.Target, "out": f.Out} {
		if value != nil && *value == "" {
			return fault.New(fault.Usage, "--%s is empty", name).WithHint("give it a value, or leave it out")
		}
	}
	return nil
}

type shotResults struct {
	Screenshots []Screenshot `json:"pictures"`
}

// Text is empty, because each screenshot has been printed as it was written.
func (shotResults) Text() string { return "" }

var _ = command.Define(command.Spec{
	Name:     "shot",
	Family:   command.Tools,
	Runs:     command.AtTerminal,
	Traits:   command.Common,
	Synopsis: "URL... [ACTION...]",
	Summary:  "Take pictures of pages in a browser of its own, and print their paths",
	Details: "Actions run in order before each picture: click=SEL, hover=SEL, type=SEL:TEXT, wait=SEL, sleep=TIME and " +
		"press=KEY. A selector means its first visible match. The variables REINS_COOKIE and REINS_HEADER sign in to the " +
		"first page's origin, and to those in REINS_ORIGINS.",
	Examples: []string{
		`shot localhost:3000/help`, `shot --phone localhost:3000/portfolio --check`,
		`shot --all-widths --markdown localhost:3000 localhost:3000/help`,
		`shot localhost:3000/companies/12 'click=.tab:nth-child(2)' wait=.drawer.active`,
	},
}, func(ctx context.Context, h *host.Host, args shotArgs) (command.Result, error) {
	viewports, err := args.viewports()
	if err != nil {
		return nil, err
	}
	jobs, err := Plan(Order{
		Words: args.Words, Viewports: viewports, Folder: h.Folder, Out: *cmp.Or(args.Out, new("")),
		Target: locator.Target(*cmp.Or(args.Target, new(""))), Full: args.Full, Dark: args.Dark, Check: args.Check,
	}, h.Caller)
	if err != nil {
		return nil, err
	}
	// A profile that is never written to disk saves the browser about a tenth of its work.
	if h.StartsChrome() && h.Settings.Text("profile")+h.Settings.Text("extension") == "" {
		h.Settings["args"] = strings.TrimSpace(h.Settings.Text("args") + " --incognito")
	}
	h.SharesSignIn = true
	own, err := h.StartOwn(ctx)
	if err != nil {
		return nil, err
	}
	defer own.Close()
	results, err := takeShots(ctx, h, own.Session, jobs, args.Markdown)
	return command.Partial{Result: results, Err: err}, nil
})

func (f shotArgs) viewports() ([]device.Viewport, error) {
	var chosen []device.Viewport
	if f.AllWidths || !f.Phone && !f.Desktop {
		chosen = append(chosen, device.DefaultViewport)
	}
	if f.AllWidths || f.Phone {
		chosen = append(chosen, device.PhoneViewport)
	}
	if f.AllWidths || f.Desktop {
		chosen = append(chosen, device.DesktopViewport)
	}
	if f.Viewport == nil {
		return chosen, nil
	}
	if !slices.Equal(chosen, []device.Viewport{device.DefaultViewport}) {
		return nil, fault.New(fault.Usage, "--viewport cannot go with --phone, --desktop or --all-widths").
			WithHint("keep one")
	}
	return []device.Viewport{device.Viewport(*f.Viewport)}, nil
}

// takeShots stops at the first failure, but collects the layout findings of all pages.
func takeShots(
	ctx context.Context, h *host.Host, runner *session.Session, jobs []Job, markdown bool,
) (shotResults, error) {
	results, problems := shotResults{[]Screenshot{}}, 0
	defer h.MarkOutput(h.Err)()
	for i, job := range jobs {
		screenshot, err := takeShot(ctx, runner, job, i > 0)
		where := ""
		if len(jobs) > 1 {
			where = job.Label() + ": "
		}
		printShot(h, screenshot, where, markdown)
		if screenshot.Path != "" {
			results.Screenshots = append(results.Screenshots, screenshot)
		}
		if err != nil {
			return results, fault.From(err).Prefixed(where)
		}
		if screenshot.Layout != nil {
			problems += screenshot.Layout.Total
		}
	}
	if problems > 0 {
		return results, fault.New(fault.Failed, "the layout check found %s", display.Count(problems, "problem")).
			WithHint("--target SELECTOR shows an element")
	}
	return results, nil
}

// takeShot gives a later screenshot a fresh context, so that what the actions stored for an earlier one does not show.
func takeShot(ctx context.Context, runner *session.Session, job Job, isLater bool) (Screenshot, error) {
	if isLater {
		child, err := runner.Isolate(ctx, nil)
		if err != nil {
			return Screenshot{}, err
		}
		defer child.Close()
		runner = child
	}
	return job.Take(ctx, runner)
}

func printShot(h *host.Host, screenshot Screenshot, where string, markdown bool) {
	asJSON := h.WantsJSON()
	if asJSON && screenshot.Path != "" {
		return
	}
	var lines []string
	for _, problem := range screenshot.Problems {
		lines = append(lines, "! "+where+problem)
	}
	for _, note := range screenshot.Notes {
		lines = append(lines, "note: "+where+note)
	}
	if layout := screenshot.Layout; layout != nil && (layout.Total > 0 || len(layout.Unchecked) > 0) {
		lines = append(lines, strings.TrimSpace(strings.TrimSpace(where)+"\n"+layout.Text()))
	}
	for _, line := range lines {
		fmt.Fprintln(h.Err, display.Printable(line))
	}
	if screenshot.Path != "" && markdown {
		fmt.Fprintln(h.Out, screenshot.Markdown())
	} else if screenshot.Path != "" {
		fmt.Fprintln(h.Out, display.Printable(screenshot.Path))
	}
}
