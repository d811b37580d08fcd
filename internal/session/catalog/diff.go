package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/snapshot"
)

// Diff is how a page differs from what it is compared with.
type Diff struct {
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// Lines are those that fit the budget. Each begins with +, - or, for the line before a change, a space.
	Lines     []string `json:"lines"`
	Truncated bool     `json:"truncated"`
	// Partial is true if a snapshot held only a part of the page.
	Partial    bool            `json:"partial"`
	Screenshot *ScreenshotDiff `json:"picture,omitempty"`
	Problems   []string        `json:"trouble,omitempty"`
}

// fill adds the lines in what is left of a budget.
func (d *Diff) fill(compared page.Compared, budget int) {
	const closingLine = 60
	d.Partial, d.Lines = compared.Partial, []string{}
	room := budget - len(d.Text()) - closingLine
	for _, edit := range compared.Edits {
		switch edit.Mark {
		case '+':
			d.Added++
		case '-':
			d.Removed++
		}
		line := edit.String()
		if budget > 0 {
			line = display.Shorten(line, budget/4)
		}
		if room -= len(line) + 1; budget > 0 && room < 0 {
			d.Truncated = true
		} else {
			d.Lines = append(d.Lines, line)
		}
	}
}

// Text has the lines, and then what differs in the screenshot.
func (d Diff) Text() string {
	lines := slices.Clone(d.Lines)
	if d.Added+d.Removed == 0 {
		lines = append(lines, "no difference in the snapshot")
	} else if d.Truncated {
		lines = append(lines, "(not all changed lines are shown; use --all)")
	}
	if d.Partial {
		lines = append(lines, "(compared only as far as the budget went; `snapshot --all` holds the whole page)")
	}
	if d.Screenshot != nil {
		lines = append(lines, d.Screenshot.Text())
	}
	for _, problem := range d.Problems {
		lines = append(lines, "! "+problem)
	}
	return strings.Join(lines, "\n")
}

// Failure is nil if all was compared and nothing differs.
func (d Diff) Failure() error {
	switch {
	case d.Added+d.Removed > 0:
		return fault.New(fault.Failed, "the snapshots differ: %s added, %d removed", display.Count(d.Added, "line"),
			d.Removed).
			WithHint("- marks the first one, and + the page as it is now")
	case d.Partial:
		return fault.New(fault.Failed, "the rest of the page was not compared, and may differ").
			WithHint("take the first snapshot with --all, or of one target that fits the budget")
	case d.Screenshot != nil:
		return d.Screenshot.Failure()
	}
	return nil
}

type diffSnapshotArgs struct {
	Baseline    command.ReadPath `json:"baseline" short:"b" help:"a file that holds what snapshot printed"`
	Selector    locator.Target   `json:"selector" short:"s" help:"the part of the page that the file holds"`
	Interactive bool             `json:"interactive" short:"i" help:"the file was made with snapshot -i"`
	URLs        bool             `json:"urls" short:"u" help:"the file was made with snapshot --urls"`
	All         bool             `json:"all" help:"print every changed line"`
}

func (a diffSnapshotArgs) Validate() error {
	if a.Baseline == "" && (a.Selector != "" || a.Interactive || a.URLs) {
		return fault.New(fault.Usage, "--selector, -i and --urls go with --baseline").
			WithHint("give them to the first `snapshot`; the second is taken in the same way")
	}
	return nil
}

func (a diffSnapshotArgs) compare(ctx context.Context, current *page.Page) (page.Compared, error) {
	const largest = 32 << 20
	if a.Baseline == "" {
		return current.SinceKept(ctx)
	}
	saved, err := files.ReadFile(string(a.Baseline), largest)
	if err != nil {
		return page.Compared{}, err
	}
	var reply struct{ Data page.Snapshot }
	if json.Unmarshal([]byte(saved), &reply) == nil {
		saved = cmp.Or(reply.Data.Snapshot, saved)
	}
	if a.Selector == "" && !snapshot.ParsePrinted(saved, false).HasHeading() {
		return page.Compared{}, fault.New(fault.Invalid,
			"%s:1: it does not begin with `page \"TITLE\" URL`, as a snapshot does", a.Baseline).
			WithHint("save one with `reins snapshot --all > FILE`; for the snapshot of a target add --selector")
	}
	return current.SinceSaved(ctx, saved,
		page.SnapshotOptions{Target: a.Selector, ControlsOnly: a.Interactive, URLs: a.URLs})
}

var _ = command.Define(command.Spec{
	Name:    "diff snapshot",
	Family:  command.Auditing,
	Summary: "Compare the page with the last snapshot, or with a saved one",
	Details: "Refs, the focus and the origin of the address do not count. With any difference the exit status is 1, " +
		"and also if the first snapshot held only a part of the page.",
	Effect:   command.Read,
	Examples: []string{`diff snapshot`, `diff snapshot --baseline before.txt`},
}, func(ctx context.Context, env command.Env, args diffSnapshotArgs) (diff Diff, err error) {
	compared, err := args.compare(ctx, env.Page)
	diff.fill(compared, budgetOf(env, args.All))
	return diff, err
})

type diffURLArgs struct {
	First      command.URL       `json:"first" arg:"required" help:"the page to compare with"`
	Second     command.URL       `json:"second" arg:"required" help:"the page that stays open"`
	Selector   locator.Target    `json:"selector" short:"s" help:"only this part of each"`
	Screenshot bool              `json:"screenshot" help:"compare pictures too"`
	Full       bool              `json:"full" short:"f" help:"compare pictures of the whole pages"`
	Output     command.WritePath `json:"output" short:"o" help:"the .png of the changes; by default in the session's folder"`
	Threshold  *float64          `json:"threshold" short:"t" help:"how far a colour may be off, from 0 to 1 (default 0.024)"`
	All        bool              `json:"all" help:"print every change"`
}

func (a diffURLArgs) screenshots() diffScreenshotArgs {
	return diffScreenshotArgs{Selector: a.Selector, Full: a.Full, Output: a.Output, Threshold: a.Threshold}
}

func (a diffURLArgs) Validate() error { return a.screenshots().validateFlags() }

var _ = command.Define(command.Spec{
	Name:    "diff url",
	Family:  command.Auditing,
	Traits:  command.Revives,
	Summary: "Open two addresses in turn and compare their whole snapshots",
	Details: "The second stays open, and the refs are its own. With any difference the exit status is 1.",
	Effect:  command.Navigate,
	Examples: []string{
		`diff url https://example.com localhost:3000`, `diff url localhost:3000/old localhost:3000/new --screenshot`,
	},
}, func(ctx context.Context, env command.Env, args diffURLArgs) (diff Diff, err error) {
	withScreenshots := args.Screenshot || args.Full || args.Output != "" || args.Threshold != nil
	look := func(address command.URL, which string) (string, error) {
		problems, err := arriveAt(ctx, env, address, signInArgs{})
		for _, each := range problems {
			diff.Problems = append(diff.Problems, fmt.Sprintf("%s page: %s", which, each))
		}
		if err != nil {
			return "", err
		}
		taken, err := env.Page.Unlimited().Snapshot(ctx, page.SnapshotOptions{Target: args.Selector})
		return taken.Snapshot, err
	}
	var screenshot inspect.Screenshot
	first, err := look(args.First, "first")
	if err == nil && withScreenshots {
		screenshot, err = inspect.On(env.Page).Screenshot(ctx, args.screenshots().framing())
	}
	if err != nil {
		return diff, err
	}
	second, err := look(args.Second, "second")
	if err == nil && withScreenshots {
		diff.Screenshot, err = args.screenshots().compare(ctx, env, screenshot, "the first page", budgetOf(env, args.All)/3)
	}
	diff.fill(env.Page.Compare(first, second, true), budgetOf(env, args.All))
	return diff, err
})
