// Package heal proposes a patch for the steps that have lost their targets, and proves it by running the case.
package heal

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/reins/reins/internal/agent"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/runner"
	"github.com/reins/reins/internal/qa/suite"
)

// mostReruns bounds the runs of one case with candidates.
const mostReruns = 12

type healer struct {
	config  *runner.Config
	model   *agent.Agent
	browser runner.Browser
	// reruns is what is left for the present case.
	reruns int
}

// fix is a step that was rewritten to target a candidate.
type fix struct {
	*loss
	to candidate
}

// Suite runs the chosen cases of a suite, and looks for a patch that makes those with a lost target
// pass. It writes nothing.
func Suite(ctx context.Context, given *runner.Config, source *suite.Suite) (healing *Result, err error) {
	config := *given
	h := &healer{config: &config, model: given.Model}
	defer func() {
		if h.browser != nil {
			h.browser.Close()
		}
	}()
	if config.Out, err = os.MkdirTemp("", "reins-heal-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(config.Out)
	plan, err := runner.NewPlan(given, []*suite.Suite{source})
	if err == nil {
		err = plan.RequireVariables()
	}
	if err != nil {
		return nil, err
	}
	config.Model, config.Retries, config.UpdateBaselines, config.OnScreenshot = nil, 0, false, nil
	healing = &Result{Suite: source.Path, Cases: []HealedCase{}}
	if healing.before, err = suite.ReadFile(source.Path, suite.Largest); err != nil {
		return nil, err
	}
	text, passedWith := healing.before, map[*suite.Case]string{}
	for _, each := range source.Cases {
		if !given.Selects(each) || each.Skip != "" {
			continue
		}
		patched, outcome, err := h.healCase(ctx, text, each)
		if err != nil {
			return nil, err
		} else if outcome != nil {
			healing.Cases = append(healing.Cases, *outcome)
		}
		if patched != "" {
			text, passedWith[each] = patched, patched
		}
	}
	if text == healing.before {
		return healing, nil
	}
	if broken, err := h.firstBroken(ctx, source, text, passedWith); err != nil {
		return nil, err
	} else if broken != "" {
		for i := range healing.Cases {
			healing.Cases[i].Healed = false
			healing.Cases[i].Detail += "\nno patch is offered, since it changes a step that " + display.Quote(
				broken) + " shares and then fails at"
		}
		return healing, nil
	}
	healing.after, healing.Patch = text, unifiedDiff(source.Path, healing.before, text)
	return healing, nil
}

// firstBroken runs the cases again that passed before a step of theirs was patched for another.
func (h *healer) firstBroken(
	ctx context.Context, source *suite.Suite, text string, passedWith map[*suite.Case]string,
) (string, error) {
	final, err := suite.Parse(source.Path, text)
	for i, each := range source.Cases {
		if err != nil || passedWith[each] == "" || passedWith[each] == text {
			continue
		}
		then, _ := suite.Parse(source.Path, passedWith[each])
		if slices.Equal(stepsOf(then.Cases[i]), stepsOf(final.Cases[i])) {
			continue
		}
		if again, err := h.try(ctx, text, each, nil); err != nil || again.finding.Status != report.Pass {
			return each.Name, err
		}
	}
	return "", err
}

// healCase returns the suite text with which the case passes, if it finds one. The outcome is nil if
// the case passed unchanged.
func (h *healer) healCase(ctx context.Context, text string, c *suite.Case) (string, *HealedCase, error) {
	first, err := h.try(ctx, text, c, nil)
	if err != nil || first.finding.Status == report.Pass {
		return text, nil, err
	}
	h.reruns = mostReruns
	var notes []string
	patched, fixes, err := h.search(ctx, text, c, first, &notes)
	for _, each := range fixes {
		if err == nil && patched != "" && !each.to.isKin {
			var without *rerun
			if without, err = h.try(ctx, patched, c, &each.Position); err == nil && without.finding.Status == report.Pass {
				patched, notes = "", append(
					notes,
					fmt.Sprintf(
						"%s is only in the same place, and the case passes without that step too, so nothing shows that it is the "+
							"same feature",
						describe(each.to.Fingerprint),
					),
				)
			}
		}
	}
	if patched == "" || err != nil {
		return "", &HealedCase{
			Name: c.Name, Detail: strings.Join(append([]string{briefly(first.finding)}, notes...), "\n"),
		}, err
	}
	notes = nil
	for _, each := range fixes {
		notes = append(
			notes,
			fmt.Sprintf("line %d: %s is now %s; alike in %s", each.Step.Line, describe(each.Was), describe(each.to.Fingerprint),
				strings.Join(each.to.reasons, ", ")),
		)
	}
	return patched, &HealedCase{c.Name, true, strings.Join(notes, "\n")}, nil
}

// briefly returns a failure's step and cause.
func briefly(finding report.Finding) string {
	return strings.TrimSpace(display.Shorten(report.Headline(finding.Detail), 300) + "\n" + finding.SharedTab)
}

// search tries each candidate for a lost target. If one gets the case further, it goes on to the next lost target.
func (h *healer) search(
	ctx context.Context, text string, c *suite.Case, failed *rerun, notes *[]string,
) (string, []fix, error) {
	note := func(format string, values ...any) { *notes = append(*notes, fmt.Sprintf(format, values...)) }
	lost := failed.lost
	if lost == nil {
		note("no action has lost its target, and a check or a wait is never changed")
		return "", nil, nil
	} else if !lost.Known {
		note("line %d has no record of a pass as it is written, so there is nothing to compare with", lost.Step.Line)
		return "", nil, nil
	}
	candidates, err := h.shortlist(ctx, lost)
	if len(candidates) == 0 {
		note("nothing new on the page is like %s, so the feature may have been removed", describe(lost.Was))
	}
	for _, each := range candidates {
		reworded, isWorded := lost.reworded(each)
		patched, isPatched := text, false
		if lost.Step.File == c.Suite.Path {
			patched, isPatched = withStep(text, lost.Step, reworded)
		}
		if source, err := suite.Parse(c.Suite.Path, patched); !isWorded || !isPatched || err != nil ||
			!sameChecks(c.Suite, source) {
			note("%s may be meant, but line %d cannot be rewritten; a step on one line can", describe(each.Fingerprint),
				lost.Step.Line)
			continue
		} else if h.reruns--; h.reruns < 0 {
			note("gave up after %d runs", mostReruns)
			break
		}
		next, err := h.try(ctx, patched, c, nil)
		if err != nil || next.finding.Status == report.Pass {
			return patched, []fix{{lost, each}}, err
		}
		note("tried %s: %s", describe(each.Fingerprint), briefly(next.finding))
		if next.lost != nil && isAfter(next.lost.Position, lost.Position) {
			if patched, more, err := h.search(ctx, patched, c, next, notes); err != nil || patched != "" {
				return patched, append([]fix{{lost, each}}, more...), err
			}
		}
	}
	return "", nil, err
}

// Model has no tools to call, and is asked one short question for each lost step.
func Model(name string) (*agent.Agent, error) { return agent.New(name, 2, 100_000) }
