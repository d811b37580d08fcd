package heal

import (
	"context"
	"slices"

	"github.com/reins/reins/internal/inspect/naming"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/runner"
	"github.com/reins/reins/internal/qa/suite"
)

// rerun is one run of a case for healing.
type rerun struct {
	finding report.Finding
	lost    *loss
}

// loss is a lost step, with the controls that could take its target's place.
type loss struct {
	runner.Loss
	candidates []candidate
}

// try runs a case from the given suite text, so that what passes is exactly the text that is offered.
func (h *healer) try(ctx context.Context, text string, original *suite.Case, omitted *runner.Position) (*rerun, error) {
	parsed, err := suite.Parse(original.Suite.Path, text)
	if err != nil {
		return nil, err
	}
	config, result := *h.config, &rerun{}
	config.Only = func(each *suite.Case) bool { return each.Name == original.Name }
	config.Probe = &runner.Probe{Original: original, Omitted: omitted,
		OnLoss: func(ctx context.Context, p *page.Page, lost runner.Loss) {
			result.lost = &loss{lost, candidatesFor(ctx, p, lost)}
		}}
	plan, err := runner.NewPlan(&config, []*suite.Suite{parsed})
	if err == nil {
		result.finding, h.browser, err = plan.RunProbed(ctx, h.browser)
	}
	return result, err
}

// candidatesFor ranks the controls that are on the page now, and keeps those that a step could name.
func candidatesFor(ctx context.Context, p *page.Page, lost runner.Loss) (candidates []candidate) {
	if !lost.Known {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, p.Options().Navigation)
	defer cancel()
	present, elements := naming.Controls(ctx, p, lost.Was.Y)
	for i := range present {
		present[i].Rewrite(lost.Redact)
	}
	for _, each := range rank(lost.Was, present) {
		if each.Locator = naming.Locate(ctx, p, elements[each.at], lost.Kind); each.Target != "" && !each.Weak {
			candidates = append(candidates, each)
		}
	}
	return candidates
}

func isAfter(a, b runner.Position) bool {
	return a.InSetup == b.InSetup && a.At > b.At || b.InSetup && !a.InSetup
}

// stepsOf is all that a case does, as it is written.
func stepsOf(c *suite.Case) []string {
	return suite.TextsOf(slices.Concat(c.Suite.Setup, c.Before, c.Steps))
}
