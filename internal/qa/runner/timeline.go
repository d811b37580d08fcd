package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/sentence"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/suite"
)

// A screenshot at every step would slow the cases that pass. So each action is preceded by a copy of the page's
// markup, and only a failed attempt draws its copies.
const (
	mostPictures    = 20
	mostLinesOfStep = 40
	largestCopy     = 4 << 20
)

// moment is what is kept of a step in case the attempt fails.
type moment struct {
	began time.Time
	user  *user
	// before is the page as an action found it, and after as a failure left it.
	before, after string
}

var copyCommand = command.Define(command.Spec{
	Name: "copy page", Family: command.Testing, Traits: command.Internal, Effect: command.Read,
	Summary: "Copy the page's markup for a timeline",
}, func(ctx context.Context, env command.Env, _ command.NoArgs) (page.Waited, error) {
	copied, err := page.OnTop(ctx, env.Page, page.ScriptCall[json.RawMessage]{Method: "copyDocument", With: page.Args{}})
	return page.Waited{Found: string(copied)}, err
})

func (a *attempt) keepsTimeline() bool {
	return a.ScreenshotOnFail && a.config.Probe == nil && !a.session.isOrdinary
}

// copyPage gives nothing for a page that is busy, large or behind a dialog.
func (a *attempt) copyPage(ctx context.Context) string {
	if !a.keepsTimeline() || !a.session.hasPage {
		return ""
	} else if text := a.session.Do(ctx, command.Request{Command: copyCommand.Name}).Text; len(text) <= largestCopy {
		return text
	}
	return ""
}

func (a *attempt) noteMoment(ctx context.Context) {
	step := a.steps[a.at]
	now := moment{began: time.Now(), user: a.session}
	if declared := step.Declared(); !a.finding.IsBad() && step.NeedsPage() && !step.IsCheck() &&
		(declared == nil || declared.Effect != command.Read) || step.Has(sentence.User) {
		now.before = a.copyPage(ctx)
	}
	if a.moments[a.at] = now; a.at > mostPictures && !a.finding.IsBad() {
		a.moments[a.at-mostPictures-1].before = ""
	}
}

// contextOf names a step's hook, its flow, its user, and its place in a sentence of several steps.
func (a *attempt) contextOf(at int) string {
	step, first := a.steps[at], at
	for first > 0 && a.steps[first-1].Text == step.Text {
		first--
	}
	parts := []string{map[suite.Hook]string{suite.BeforeCase: "before", suite.AfterCase: "after",
		suite.AfterEach: "after"}[step.Hook]}
	if len(a.users) > 1 {
		parts = append(parts, a.session.name)
	}
	if first < at || at+1 < len(a.steps) && a.steps[at+1].Text == step.Text {
		parts = append(parts, fmt.Sprint("part ", at-first+1))
	}
	parts = append(parts, display.Shorten(a.secrets.Hide(step.Flow), longestOutput))
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// mark outlines a step's target, if it can be found at once.
func (a *attempt) mark(ctx context.Context, step suite.Step) {
	if step.Declared() == nil || len(step.Targets()) == 0 && step.Command != "expect text_contains" {
		return
	}
	target := cmp.Or(step.Invocation.Text("target"), step.Invocation.Text("source"))
	if step.Command == "expect text_contains" && !step.Has("value") {
		target = "text=" + target
	}
	step.Invocation = command.Invoke("highlight", "target", target).With("in", step.Args["in"]...).With("nth",
		step.Args["nth"]...)
	if request, err := a.bound.request(suite.Step{Invocation: step.Invocation}); err == nil {
		request.Options.Timeout = 0
		a.session.Do(ctx, request)
	}
}

// drawTimeline gives each step of a failed attempt its requests, its console lines, a snapshot and a picture.
func (a *attempt) drawTimeline(ctx context.Context) {
	const timeout = 30 * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for _, a.session = range a.users {
		a.shareOutLogs(ctx)
	}
	failed := slices.IndexFunc(a.finding.Steps, func(step report.StepResult) bool {
		return step.Status == report.Fail || step.Status == report.Error
	})
	if failed < 0 || !a.keepsTimeline() {
		return
	}
	a.finding.Steps[failed].ScreenshotPath, a.finding.Steps[failed].Snapshot = a.finding.ScreenshotPath, a.finding.Snapshot
	inOwnTab := map[*user]bool{}
	// An action with a target is shown as it found the page, and any other step as the next action found it.
	later := cmp.Or(a.moments[failed].before, a.moments[failed].after)
	for at := failed - 1; at >= max(failed-mostPictures, 0) && ctx.Err() == nil; at-- {
		step, moment, copied := a.steps[at], a.moments[at], later
		if moment.before != "" && step.Declared() != nil && len(step.Targets()) > 0 {
			copied = moment.before
		}
		if later = cmp.Or(moment.before, later); !step.NeedsPage() || moment.user == nil ||
			step.Command == "set viewport" {
			continue
		} else if a.session = moment.user; !inOwnTab[a.session] {
			inOwnTab[a.session] = a.ask(ctx, "tab new", nil, nil)
		}
		if inOwnTab[a.session] && a.show(ctx, copied) {
			a.picture(ctx, at)
		}
	}
}

// show opens a copy at its own address, so that it finds its styles and images, but lets no script run.
func (a *attempt) show(ctx context.Context, encoded string) bool {
	const mark = "reins-timeline"
	const policy = `<meta http-equiv="Content-Security-Policy" content="script-src 'none'; frame-src 'none'">`
	var copied struct {
		URL, HTML string
		X, Y      int
	}
	if json.Unmarshal([]byte(encoded), &copied) != nil || !strings.HasPrefix(copied.URL, "http") {
		return false
	}
	address, err := url.Parse(copied.URL)
	if err != nil {
		return false
	}
	address.RawQuery, address.Fragment = mark+"="+suite.NewUnique(), ""
	markup := strings.Replace(a.session.Credentials().Hide(a.secrets.Hide(copied.HTML)), "<html", policy+"<html", 1)
	return a.ask(ctx, "network route",
		map[string]any{"pattern": "?" + mark + "=", "body": markup, "content-type": "text/html; charset=utf-8"}, nil) &&
		a.ask(ctx, "open", map[string]any{"url": address.String()}, nil) &&
		(copied.X+copied.Y == 0 || a.ask(ctx, "eval",
			map[string]any{"js": fmt.Sprintf("scrollTo({left: %d, top: %d, behavior: 'instant'})", copied.X, copied.Y)}, nil))
}

func (a *attempt) picture(ctx context.Context, at int) {
	a.mark(ctx, a.steps[at])
	shown, ok := a.snapshot(ctx)
	// The first line has the copy's address.
	_, shown, _ = strings.Cut(shown, "\n")
	result, path := &a.finding.Steps[at], a.screenshotPath(fmt.Sprintf(".step-%d.png", at+1))
	if result.Snapshot = a.secrets.Hide(shown); ok && len(a.secrets.VariablesIn(shown)) == 0 &&
		result.ScreenshotPath == "" &&
		a.ask(ctx, "screenshot", map[string]any{"path": a.inOut(path)}, nil) {
		result.ScreenshotPath = path
	}
}

// shareOutLogs gives the present user's requests and console lines to the steps during which they came.
func (a *attempt) shareOutLogs(ctx context.Context) {
	var listed struct {
		Requests []logs.Summary
		Messages []logs.Message
	}
	a.ask(ctx, "network requests", map[string]any{"all": true}, &listed)
	a.ask(ctx, "console", map[string]any{"all": true}, &listed)
	add := func(when time.Time, lines func(*report.StepResult) *[]string, line string) {
		at := 0
		for i, moment := range a.moments {
			if moment.user != nil && !moment.began.Truncate(time.Millisecond).After(when) {
				at = i
			}
		}
		if kept := lines(&a.finding.Steps[at]); len(*kept) < mostLinesOfStep {
			*kept = append(*kept, display.Shorten(a.secrets.Hide(line), 400))
		}
	}
	for _, each := range listed.Requests {
		// Styles, scripts and images would crowd out the rest.
		if each.Status >= 400 || each.Failure != "" || !slices.Contains([]string{"stylesheet", "script", "image", "font"},
			each.Type) {
			add(each.Started, func(step *report.StepResult) *[]string { return &step.Requests }, fmt.Sprintf("%s %s %s %dms",
				cmp.Or(each.Failure, fmt.Sprint(each.Status)), each.Method, each.URL, each.Milliseconds))
		}
	}
	for _, each := range listed.Messages {
		line := each.Level + " " + display.Quote(display.Shorten(a.secrets.Hide(each.Text), 280))
		if len(each.Stack) > 0 {
			line += " at " + logs.View{Address: display.Address}.Line(logs.Blame(each.Stack))
		}
		add(each.Time, func(step *report.StepResult) *[]string { return &step.Console }, line)
	}
}
