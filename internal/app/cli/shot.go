package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/app/shot"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/session"
)

type shotFlags struct {
	order                               shot.Order
	phone, desktop, allWidths, markdown bool
	viewport                            string
}

type shotResults struct {
	Pictures []shot.Picture `json:"pictures"`
}

// Text is empty, because each picture has been printed as it was written.
func (shotResults) Text() string { return "" }

func (a *app) shotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "shot URL... [ACTION...]",
		Short: "Take pictures of pages in a browser of its own, and print their paths",
		Long: "Actions run in order before each picture: click=SEL, hover=SEL, type=SEL:TEXT, wait=SEL, sleep=TIME and press=KEY. " +
			"A selector means its first visible match. The variables REINS_COOKIE and REINS_HEADER sign in to the first page's origin, and to those in REINS_ORIGINS.",
		Example: examples([]string{
			`shot localhost:3000/help`, `shot --phone localhost:3000/portfolio --check`, `shot --all-widths --markdown localhost:3000 localhost:3000/help`,
			`shot localhost:3000/companies/12 'click=.tab:nth-child(2)' wait=.drawer.active`,
		}),
	}
	var given shotFlags
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&given.phone, "phone", false, "390x844 at 2x, with touch and an iPhone's user agent")
	flags.BoolVar(&given.desktop, "desktop", false, "1920x1080")
	flags.BoolVar(&given.allWidths, "all-widths", false, "three pictures: the default 1280x900, phone and desktop")
	flags.StringVar(&given.viewport, "viewport", "", "a size such as 1024x768, or a device")
	flags.BoolVar(&given.order.Full, "full", false, "the whole page, not only the viewport")
	flags.StringVar((*string)(&given.order.Target), "target", "", "only this element")
	flags.BoolVar(&given.order.Dark, "dark", false, "prefer the dark colour scheme")
	flags.BoolVar(&given.order.Check, "check", false, "check the layout too, and exit with 1 if it is broken")
	flags.StringVarP(&given.order.Out, "out", "o", "", "a .png, .jpg or .webp file, or a folder (default tmp/browse)")
	flags.BoolVar(&given.markdown, "markdown", false, "print image links in place of paths")
	for name, value := range map[string]string{"viewport": "WxH", "target": "TARGET", "out": "PATH"} {
		nameValue(flags, name, value)
	}
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		for _, name := range []string{"viewport", "target", "out"} {
			if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
				return fault.New(fault.Usage, "--%s is empty", name).WithHint("give it a value, or leave it out")
			}
		}
		jobs, err := a.planShots(given, words)
		if err != nil {
			return err
		}
		// A profile that is never written to disk saves the browser about a tenth of its work.
		if other, _ := a.namedBackend(); other == nil && a.settings.Text("profile")+a.settings.Text("extension") == "" {
			a.settings["args"] = strings.TrimSpace(a.settings.Text("args") + " --incognito")
		}
		a.sharesSignIn = true
		return a.withOwnSession(cmd.Context(), func(runner command.Runner) error {
			return a.takeShots(cmd.Context(), runner, jobs, given.markdown)
		})
	}
	return cmd
}

// withBrowseFlags copies a command line, and lets shot's flags have one dash, as those of the browse tool do.
func withBrowseFlags(root *cobra.Command, args []string) []string {
	args = append([]string{}, args...)
	if cmd, _, _ := root.Find(args); cmd == nil || cmd.Name() != "shot" {
		return args
	}
	for i, word := range args {
		if word == "-phone" || word == "-desktop" {
			args[i] = "-" + word
		}
	}
	return args
}

func (f shotFlags) viewports() ([]page.Viewport, error) {
	var chosen []page.Viewport
	if f.allWidths || !f.phone && !f.desktop {
		chosen = append(chosen, page.DefaultViewport)
	}
	if f.allWidths || f.phone {
		chosen = append(chosen, page.PhoneViewport)
	}
	if f.allWidths || f.desktop {
		chosen = append(chosen, page.DesktopViewport)
	}
	if f.viewport == "" {
		return chosen, nil
	}
	if !slices.Equal(chosen, []page.Viewport{page.DefaultViewport}) {
		return nil, fault.New(fault.Usage, "--viewport cannot go with --phone, --desktop or --all-widths").WithHint("keep one")
	}
	return []page.Viewport{page.Viewport(positional(f.viewport))}, nil
}

func (a *app) planShots(given shotFlags, words []string) (_ []shot.Job, err error) {
	order := given.order
	if order.Viewports, err = given.viewports(); err != nil {
		return nil, err
	}
	order.Out, order.Folder, order.Options, order.SignIn = positional(order.Out), a.folder, optionsOf(a.settings), map[string]any{}
	for _, word := range words {
		order.Words = append(order.Words, positional(word))
	}
	for _, param := range a.catalog.Find("open").Params() {
		for _, value := range a.fromEnvironment(param) {
			order.SignIn[param.Name] = value
		}
	}
	return shot.Plan(order, a.catalog)
}

// takeShots stops at the first failure, but lets broken layouts add up.
func (a *app) takeShots(ctx context.Context, runner command.Runner, jobs []shot.Job, markdown bool) error {
	results, problems := shotResults{[]shot.Picture{}}, 0
	defer a.markOutput(a.Err)()
	for i, job := range jobs {
		picture, err := takeShot(ctx, runner, job, i > 0)
		where := ""
		if len(jobs) > 1 {
			where = job.Label() + ": "
		}
		a.printShot(picture, where, markdown)
		if picture.Path != "" {
			results.Pictures = append(results.Pictures, picture)
		}
		if err != nil {
			return a.printResult(results, fault.From(err).Prefixed(where))
		}
		if picture.Layout != nil {
			problems += picture.Layout.Total
		}
	}
	if problems > 0 {
		return a.printResult(results, fault.New(fault.Failed, "the layout check found %s", display.Count(problems, "problem")).WithHint("--target SELECTOR shows an element"))
	}
	return a.printResult(results, nil)
}

// takeShot gives a later picture a fresh context, so that what the actions stored for an earlier one does not show.
func takeShot(ctx context.Context, runner command.Runner, job shot.Job, isLater bool) (shot.Picture, error) {
	if parent, ok := runner.(*session.Session); ok && isLater {
		child, err := parent.Isolate(ctx, nil)
		if err != nil {
			return shot.Picture{}, err
		}
		defer child.Close()
		runner = child
	}
	return job.Take(ctx, runner)
}

func (a *app) printShot(picture shot.Picture, where string, markdown bool) {
	asJSON := a.settings.Switch("json")
	if asJSON && picture.Path != "" {
		return
	}
	var lines []string
	for _, trouble := range picture.Trouble {
		lines = append(lines, "! "+where+trouble)
	}
	for _, note := range picture.Notes {
		lines = append(lines, "note: "+where+note)
	}
	if layout := picture.Layout; layout != nil && (layout.Total > 0 || len(layout.Unchecked) > 0) {
		lines = append(lines, strings.TrimSpace(strings.TrimSpace(where)+"\n"+layout.Text()))
	}
	for _, line := range lines {
		fmt.Fprintln(a.Err, display.Printable(line))
	}
	if picture.Path != "" && markdown {
		fmt.Fprintln(a.Out, picture.Markdown())
	} else if picture.Path != "" {
		fmt.Fprintln(a.Out, display.Printable(picture.Path))
	}
}
