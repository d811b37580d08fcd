package page

import (
	"context"
	"errors"
	"slices"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/snapshot"
)

// lacks reports whether the browser has nothing of an ability.
func (p *Page) lacks(ability engine.Need) bool { return ability.LimitIn(p.browser.engine).Total }

// skip notes for the reply that checks could not be made.
func (a *action) skip(checks ...string) {
	for _, check := range checks {
		if !slices.Contains(a.skipped, check) {
			a.skipped = append(a.skipped, check)
		}
	}
}

// clickByScript is click where there is no real pointer.
func (a *action) clickByScript(
	ctx context.Context, target Element, click Click, held engine.Modifiers,
) (_ Element, err error) {
	if !a.lacks(engine.Layout) {
		target, _, err = a.aim(ctx, target, aiming{})
	} else {
		var node snapshot.Node
		if node, err = Ask(ctx, target, jsVetPress()); err == nil {
			target = target.In(node)
		}
		a.skip("not covered", "in view", "at rest")
	}
	if err == nil {
		err = a.arm(ctx, gesture{target: target})
	}
	if err != nil {
		return target, err
	}
	held |= a.tab.modifiers
	a.skip("real input arrived")
	_, err = Ask(ctx, target, jsPressByScript(map[string]int{"middle": 1, "right": 2}[click.Button], max(click.Count, 1),
		Args{
			"altKey": held&engine.Alt != 0, "ctrlKey": held&engine.Control != 0, "metaKey": held&engine.Meta != 0,
			"shiftKey": held&engine.Shift != 0,
		}))
	if errors.Is(err, engine.ErrDocumentGone) {
		// Another try could click twice.
		return target, fault.New(fault.Navigation, "the page was replaced before the click was seen to reach %s",
			a.Describe(target.Node)).
			WithHint("take a new snapshot")
	}
	return target, err
}
