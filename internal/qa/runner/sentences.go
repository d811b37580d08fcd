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

// forPage settles what a sentence means where that depends on the page, and has ${today} follow the clock.
func (a *attempt) forPage(ctx context.Context, step suite.Step) suite.Step {
	target, scope := step.Invocation.Text("target"), step.Invocation.Text("in")
	switch answer := strings.ToLower(target[strings.Index(target, "=")+1:]); {
	case step.IsCommandLine:
	case step.Command == "tab close":
		step.Invocation = command.Invoke("tab", "id", closing)
	case step.Command == "dialog dismiss":
		step.Invocation = a.dismissal(ctx, step)
	case step.Command == "click" && (answer == "ok" || answer == "cancel") &&
		(scope == "" || scope == string(locator.AnyDialog)) && a.currentTab(ctx).Dialog != nil:
		step.Invocation = command.Invoke(map[string]string{"ok": "dialog accept", "cancel": "dialog dismiss"}[answer])
	case saysPopup(step) && (target == string(locator.AnyDialog) || scope == string(locator.AnyDialog)):
		step.Invocation = a.inPopupWindow(ctx, step.Invocation)
	case step.Has(sentence.Unless):
		check := step.With("value", step.Invocation.Text(sentence.Unless)).With("timeout", "1ms")
		check.Command = "expect state"
		a.poll(ctx, a.config.Options.Timeout, func() bool {
			if a.works(ctx, check) {
				step.Invocation = check.With("timeout")
			}
			return step.Command == check.Command || a.works(ctx, check.With("not", "true"))
		})
	case isForEveryBox(step):
		step.Invocation = a.setEveryBox(ctx, step.Invocation)
	case step.Command == "clock set", step.Command == "clock fix":
		if moment := a.bound.expand(step.Invocation.Text("time")); len(moment) >= len(time.DateOnly) {
			a.values[suite.TodayName] = moment[:len(time.DateOnly)]
		}
	}
	return step
}

// works takes a step of the runner's own making.
func (a *attempt) works(ctx context.Context, invocation command.Invocation) bool {
	request, err := a.bound.request(suite.Step{Invocation: invocation})
	return err == nil && a.session.Do(ctx, request).Error == nil
}

// shows reports at once whether a target can be seen.
func (a *attempt) shows(ctx context.Context, target locator.Target, scope ...string) bool {
	var visible struct{ Value bool }
	question := command.Invoke("is visible", "target", string(target)).With("in", scope...)
	if request, err := a.bound.request(suite.Step{Invocation: question}); err == nil {
		visible, _ = command.Fetch[struct{ Value bool }](ctx, a.session, request) // What gives no answer is not seen.
	}
	return visible.Value
}

// dismissal waits for a dialog, and is the way to close it: the browser's, the page's own, or a popup window.
func (a *attempt) dismissal(ctx context.Context, step suite.Step) command.Invocation {
	meant := step.Invocation
	a.poll(ctx, a.config.Options.Timeout, func() bool {
		switch tab := a.currentTab(ctx); {
		case tab.Dialog != nil:
		case a.shows(ctx, locator.AnyDialog.At(1)):
			meant = command.Invoke("click", "target", string(locator.Any("cancel")), "in", string(locator.AnyDialog))
		case tab.ID != "t1" && saysPopup(step):
			meant = command.Invoke("tab close")
		default:
			return false
		}
		return true
	})
	return meant
}

func saysPopup(step suite.Step) bool {
	return strings.Contains(strings.ReplaceAll(strings.ToLower(step.Value), "-", ""), "popup")
}

// inPopupWindow reads "the popup" as a window, if there is one and the page has no dialog.
func (a *attempt) inPopupWindow(ctx context.Context, step command.Invocation) command.Invocation {
	tabs := func(value string) command.Invocation { return command.Invoke("expect tabs", "value", value) }
	switch isOpen := a.works(ctx, tabs("opened").With("timeout", "1ms")); {
	case a.shows(ctx, locator.AnyDialog.At(1)):
	case step.Has("in") && isOpen && a.currentTab(ctx).ID != "t1":
		return step.With("in")
	case step.Has("in"):
	case step.Command == "expect element_visible" && isOpen:
		return tabs("opened")
	case step.Command == "expect element_not_visible" && (isOpen || a.works(ctx, tabs("closed").With("timeout", "1ms"))):
		return tabs("closed")
	}
	return step
}

func isForEveryBox(step suite.Step) bool {
	target := locator.Target(step.Invocation.Text("target"))
	return step.Command == "check" && target == sentence.Unticked || step.Command == "uncheck" && target == sentence.Ticked
}

// setEveryBox acts on the first box in the wrong state until there is none, and returns the step that proves it.
func (a *attempt) setEveryBox(ctx context.Context, set command.Invocation) command.Invocation {
	const most = 500
	proof := set.With("target", string(locator.Any("checkbox"))).With("value", ">=1")
	if proof.Command = "expect count"; !a.works(ctx, proof) {
		return proof.With("timeout", "1ms")
	}
	wrong := set.Text("target")
	for range most {
		first := locator.Target(wrong).At(1)
		if !a.shows(ctx, first, set.Args["in"]...) || !a.works(ctx, set.With("target", string(first))) {
			break
		}
	}
	return proof.With("target", wrong).With("value", "0")
}
