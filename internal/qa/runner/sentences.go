package runner

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/sentence"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/qa/suite"
)

const longestRemembered = 64 << 10

// remember keeps what a command reads, for ${name} in later steps.
func (a *attempt) remember(ctx context.Context, name string, request command.Request) command.Response {
	request.Options.Budget = longestRemembered
	read, err := command.Fetch[struct {
		Value     string
		Truncated bool
	}](ctx, a.session, request)
	value := strings.TrimSpace(read.Value)
	switch {
	case err != nil:
		return command.Failure(err)
	case read.Truncated:
		return command.Failure(fault.New(fault.TooLarge, "a remembered value may have %d bytes", longestRemembered).
			WithHint("remember a part of it"))
	case value == "":
		return command.Failure(fault.New(fault.Failed, "there is nothing to remember as %s, since it is empty", name).
			WithHint("check first that it shows something"))
	}
	if a.values[name] = value; request.Command == "cookies get" || strings.Contains(strings.ToLower(name), "token") {
		a.secrets.KeepVariable(name, value)
	}
	return command.Response{Text: name + " is " + display.QuoteBriefly(value)}
}

// screenshotStep puts the picture into the report.
func (a *attempt) screenshotStep(ctx context.Context, request command.Request) command.Response {
	path := a.screenshotPath(fmt.Sprintf(".step-%d.png", a.at+1))
	request.Confined = nil
	response := a.session.Do(ctx, request.With("path", a.inOut(path)))
	if response.Error == nil {
		a.finding.Steps[a.at].ScreenshotPath, response.Text = path, "saved "+path
	}
	return response
}

// forPage settles what a sentence means where that depends on the page. "The dialog" is the page's own if one is
// open, as is a tab while the browser has only one, and ${today} follows the clock.
func (a *attempt) forPage(ctx context.Context, step suite.Step) suite.Step {
	var visible struct{ Value bool }
	switch title, isTitled := strings.CutPrefix(step.Invocation.Text("id"), sentence.TitledTab); {
	case step.IsCommandLine:
	case step.Command == "dialog dismiss":
		if a.ask(ctx, "is visible", map[string]any{"target": locator.AnyDialog}, &visible) && visible.Value {
			step.Invocation = command.Invoke("click", "target", string(locator.Any("cancel")), "in", string(locator.AnyDialog))
		}
	case step.Command == "tab" && isTitled:
		var open page.Tabs
		own := "tab " + display.Quote(a.bound.expand(title))
		if a.ask(ctx, "tab list", nil, &open) && len(open.Tabs) == 1 &&
			a.ask(ctx, "is visible", map[string]any{"target": own}, &visible) && visible.Value {
			step.Invocation = command.Invoke("click", "target", command.Escape(own))
		}
	case step.Command == "clock set", step.Command == "clock fix":
		if moment := a.bound.expand(step.Invocation.Text("time")); len(moment) >= len(time.DateOnly) {
			a.values[suite.TodayName] = moment[:len(time.DateOnly)]
		}
	}
	return step
}
