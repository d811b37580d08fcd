package page

import (
	"slices"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/page/snapshot"
)

// meanwhile lists what the page did by itself between the last reply and this action, in a quarter of the budget.
// It also learns which numbers tick, so that the action's own changes fold them too.
func (a *action) meanwhile() (lines []string) {
	last, now := a.tab.last, a.before
	if last == nil || len(last.Nodes) == 0 || len(now.Nodes) == 0 {
		return nil
	}
	if last.Nodes[0].Document != now.Nodes[0].Document {
		return []string{"~ " + display.Shorten(now.Heading(), MinBudget/2)}
	}
	if !now.Changed {
		return nil
	}
	changes := snapshot.Diff(last, now, snapshot.DiffOptions{
		Target: a.diff.Target, TouchedOnly: last.Above || last.Below || now.Above || now.Below,
		Ticks: func(snapshot.Key) bool { return true },
	})
	a.diff.Ticks = func(key snapshot.Key) bool { return slices.Contains(changes.Ticking, key) }
	budget := a.options.Budget / 4
	if budget > 0 && budget < MinBudget {
		return nil
	}
	return append(changes.Lines(a.Refs(), budget, &a.tab.seen), briefMessage(changes, now.Messages)...)
}

// briefMessage tells of a message that came and went, which would otherwise read as "no change".
func briefMessage(changes *snapshot.Changes, messages []string) []string {
	if !changes.Empty() || len(messages) == 0 {
		return nil
	}
	last := display.Shorten(messages[len(messages)-1], MinBudget/2)
	return []string{"+ status " + display.Quote(last) + " (shown briefly)"}
}

// unlinedChanges are those that no line of a snapshot shows.
func (a *action) unlinedChanges(changes *snapshot.Changes) []string {
	lines := briefMessage(changes, a.messages)
	for _, node := range a.pictures {
		// An icon mostly changes with a state, which says more.
		isNews := node.Role == "img" && node.Name != "" || changes.Empty() && len(a.diff.Announced) == 0
		if isNews && !changes.Mentions(node.Key()) {
			lines = append(lines, "~ "+a.Describe(node)+" shows another picture")
		}
	}
	if a.selected != "" {
		lines = append(lines, "~ selected text "+display.QuoteBriefly(a.selected))
	}
	return lines
}
