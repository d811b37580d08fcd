package runner

import (
	"context"
	"encoding/json"
	"slices"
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

// poll asks until the answer is yes or the time is up.
func (a *attempt) poll(ctx context.Context, timeout time.Duration, isDone func() bool) {
	const pause = 25 * time.Millisecond
	for deadline := time.Now().Add(timeout); !isDone() && time.Now().Before(deadline) && ctx.Err() == nil; {
		time.Sleep(pause)
	}
}

func (a *attempt) currentTab(ctx context.Context) page.TabInfo {
	var open page.Tabs
	a.ask(ctx, "tab list", nil, &open)
	if at := slices.IndexFunc(open.Tabs, func(tab page.TabInfo) bool { return tab.Current }); at >= 0 {
		return open.Tabs[at]
	}
	return page.TabInfo{}
}

// closing stands for the id in a step that closes the tab.
const closing = "close"

// findTab waits for the one tab that "the new tab" or `the "Help" tab` means, which may be the page's own.
func (a *attempt) findTab(ctx context.Context, request command.Request) (command.Request, error) {
	var args struct{ ID string }
	_ = json.Unmarshal(request.Args, &args) // They have been checked.
	var open page.Tabs
	if args.ID == closing {
		if a.ask(ctx, "tab list", nil, &open) && len(open.Tabs) == 1 && a.shows(ctx, locator.Any("tab").At(1)) {
			return request, fault.New(fault.Ambiguous, "the browser has one tab, and the page has tabs of its own").
				WithHint("click the close button of the page's, or write: run: tab close")
		}
		return a.bound.request(suite.Step{Invocation: command.Invoke("tab close")})
	}
	var matches []page.TabInfo
	var own locator.Target
	a.poll(ctx, request.Options.Timeout, func() bool {
		open = page.Tabs{}
		a.ask(ctx, "tab list", nil, &open)
		matches, own = tabsMeant(open.Tabs, args.ID), a.ownTab(ctx, args.ID, len(open.Tabs))
		return len(matches) > 0 || own != ""
	})
	switch isElsewhere := slices.ContainsFunc(matches, func(tab page.TabInfo) bool { return !tab.Current }); {
	case own != "" && (isElsewhere || !strings.HasPrefix(args.ID, sentence.TitledTab)):
		return request, fault.New(fault.Ambiguous, "this may be a tab of the page or of the browser").
			WithHint("for the page's, write Click; for the browser's, give its id, as in: run: tab t2\n%s", open.Text())
	case own != "":
		return a.bound.request(suite.Step{Invocation: command.Invoke("click", "target", string(own))})
	case len(matches) == 1:
		return request.With("id", matches[0].ID), nil
	case len(matches) > 1:
		return request, fault.New(fault.Ambiguous, "%d tabs match", len(matches)).
			WithHint("name one, as in: Switch to tab 2\n%s", open.Text())
	}
	return request, fault.New(fault.NotFound, "there is no such tab").WithHint("these are open:\n%s", open.Text())
}

// ownTab is the tab in the page that a sentence could mean. One without the role counts only if it is a link within
// the page, since any other link of that name may be what should have opened the browser's tab.
func (a *attempt) ownTab(ctx context.Context, id string, open int) locator.Target {
	title, isTitled := strings.CutPrefix(id, sentence.TitledTab)
	declared := locator.Target(command.Escape("tab " + display.Quote(title)))
	loose := locator.Target(command.Escape(string(locator.NamedTarget("tab", title))))
	var link struct{ Value string }
	switch said := strings.ToLower(a.steps[a.at].Value); {
	case !isTitled && open == 1 && strings.Contains(said, " first tab") && !strings.Contains(said, " back "):
		declared = locator.Any("tab").At(1)
	case !isTitled:
		return ""
	}
	if a.shows(ctx, declared) {
		return declared
	} else if isTitled && open == 1 && a.shows(ctx, loose) &&
		a.ask(ctx, "get attr", map[string]any{"target": locator.NamedTarget("tab", title), "name": "href"}, &link) &&
		strings.HasPrefix(link.Value, "#") {
		return loose
	}
	return ""
}

func tabsMeant(open []page.TabInfo, id string) []page.TabInfo {
	keep := func(test func(tab page.TabInfo) bool) []page.TabInfo {
		return slices.DeleteFunc(slices.Clone(open), func(tab page.TabInfo) bool { return !test(tab) })
	}
	title, isTitle := strings.CutPrefix(id, sentence.TitledTab)
	if whole := keep(func(tab page.TabInfo) bool { return strings.EqualFold(tab.Title, title) }); isTitle &&
		len(whole) > 0 {
		return whole
	}
	return keep(func(tab page.TabInfo) bool {
		return isTitle && strings.Contains(strings.ToLower(tab.Title), strings.ToLower(title)) || tab.ID == id ||
			!tab.Current && (id == sentence.OtherTab || id == sentence.NewestTab && tab.ID == open[len(open)-1].ID)
	})
}
