package runner

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/sentence"
	"github.com/reins/reins/internal/page"
)

// findTab waits for the one tab that "the new tab" or `the "Help" tab` means.
func (a *attempt) findTab(ctx context.Context, request command.Request) (command.Request, error) {
	const pause = 25 * time.Millisecond
	var args struct{ ID string }
	_ = json.Unmarshal(request.Args, &args) // They have been checked.
	for deadline := time.Now().Add(request.Options.Timeout); ; {
		var open page.Tabs
		if !a.ask(ctx, "tab list", nil, &open) {
			return request, nil
		}
		matches := tabsMeant(open.Tabs, args.ID)
		switch {
		case len(matches) == 1:
			return request.With("id", matches[0].ID), nil
		case len(matches) > 1:
			return request, fault.New(fault.Ambiguous, "%d tabs match", len(matches)).
				WithHint("name one, as in: Switch to tab 2\n%s", open.Text())
		case time.Now().After(deadline):
			return request, fault.New(fault.NotFound, "there is no such tab").WithHint("these are open:\n%s", open.Text())
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return request, ctx.Err()
		}
	}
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
