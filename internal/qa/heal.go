package qa

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/reins/reins/internal/agent"
	"github.com/reins/reins/internal/base/display"
)

// mostTrials bounds the runs of one case with candidates.
const mostTrials = 12

type healer struct {
	config  *Config
	model   *agent.Agent
	browser Browser
	// trials is what is left for the present case.
	trials int
}

// fix is a step that was aimed at a candidate.
type fix struct {
	*loss
	to candidate
}

// Heal runs the chosen cases of a suite, and looks for a patch with which those that have lost a target pass. It writes
// nothing.
func Heal(ctx context.Context, given *Config, suite *Suite) (healing *Healing, err error) {
	config := *given
	h := &healer{config: &config, model: given.Model}
	defer func() { (&worker{browser: h.browser}).dropBrowser() }()
	if config.Out, err = os.MkdirTemp("", "reins-heal-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(config.Out)
	plan, err := NewPlan(given, []*Suite{suite})
	if err == nil {
		err = plan.RequireVariables()
	}
	if err != nil {
		return nil, err
	}
	config.Model, config.Retries, config.UpdateBaselines, config.OnScreenshot = nil, 0, false, nil
	healing = &Healing{Suite: suite.Path, Cases: []HealedCase{}}
	if healing.before, err = readFile(suite.Path, largestSuite); err != nil {
		return nil, err
	}
	text, passedWith := healing.before, map[*Case]string{}
	for _, each := range suite.Cases {
		if !given.selects(each) || each.Skip != "" {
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
	if broken, err := h.firstBroken(ctx, suite, text, passedWith); err != nil {
		return nil, err
	} else if broken != "" {
		for i := range healing.Cases {
			healing.Cases[i].Healed = false
			healing.Cases[i].Detail += "\nno patch is offered, since it changes a step that " + display.Quote(
				broken) + " shares and then fails at"
		}
		return healing, nil
	}
	healing.after, healing.Patch = text, unifiedDiff(suite.Path, healing.before, text)
	return healing, nil
}

// firstBroken runs the cases again that passed before a step of theirs was patched for another.
func (h *healer) firstBroken(
	ctx context.Context, suite *Suite, text string, passedWith map[*Case]string,
) (string, error) {
	final, err := ParseSuite(suite.Path, text)
	for i, each := range suite.Cases {
		if err != nil || passedWith[each] == "" || passedWith[each] == text {
			continue
		}
		then, _ := ParseSuite(suite.Path, passedWith[each])
		if slices.Equal(stepsOf(then.Cases[i]), stepsOf(final.Cases[i])) {
			continue
		}
		if again, err := h.try(ctx, text, each, nil); err != nil || again.finding.Status != Pass {
			return each.Name, err
		}
	}
	return "", err
}

// healCase gives the text with which the case passes, if there is one, and no outcome if it passed as it was.
func (h *healer) healCase(ctx context.Context, text string, c *Case) (string, *HealedCase, error) {
	first, err := h.try(ctx, text, c, nil)
	if err != nil || first.finding.Status == Pass {
		return text, nil, err
	}
	h.trials = mostTrials
	var notes []string
	patched, fixes, err := h.search(ctx, text, c, first, &notes)
	for _, each := range fixes {
		if err == nil && patched != "" && !each.to.isKin {
			var without *trial
			if without, err = h.try(ctx, patched, c, &each.position); err == nil && without.finding.Status == Pass {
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
			fmt.Sprintf("line %d: %s is now %s; alike in %s", each.step.Line, describe(each.was), describe(each.to.Fingerprint),
				strings.Join(each.to.reasons, ", ")),
		)
	}
	return patched, &HealedCase{c.Name, true, strings.Join(notes, "\n")}, nil
}

// briefly is a failure's step and cause.
func briefly(finding Finding) string {
	return strings.TrimSpace(display.Shorten(Headline(finding.Detail), 300) + "\n" + finding.SharedTab)
}

// search tries the candidates for a loss, and goes on to the next loss with each that gets the case further.
func (h *healer) search(
	ctx context.Context, text string, c *Case, failed *trial, notes *[]string,
) (string, []fix, error) {
	note := func(format string, values ...any) { *notes = append(*notes, fmt.Sprintf(format, values...)) }
	lost := failed.lost
	if lost == nil {
		note("no action has lost its target, and a check or a wait is never changed")
		return "", nil, nil
	} else if !lost.known {
		note("line %d has not passed on this machine as it is written, so there is nothing to compare with", lost.step.Line)
		return "", nil, nil
	}
	candidates, err := h.shortlist(ctx, lost)
	if len(candidates) == 0 {
		note("nothing new on the page is like %s, so the feature may have been removed", describe(lost.was))
	}
	for _, each := range candidates {
		reworded, isWorded := lost.reworded(each)
		patched, isPatched := withStep(text, lost.step, reworded)
		if suite, err := ParseSuite(c.Suite.Path, patched); !isWorded || !isPatched || err != nil ||
			!sameChecks(c.Suite, suite) {
			note("%s may be meant, but line %d cannot be rewritten; a step on one line can", describe(each.Fingerprint),
				lost.step.Line)
			continue
		} else if h.trials--; h.trials < 0 {
			note("gave up after %d runs", mostTrials)
			break
		}
		next, err := h.try(ctx, patched, c, nil)
		if err != nil || next.finding.Status == Pass {
			return patched, []fix{{lost, each}}, err
		}
		note("tried %s: %s", describe(each.Fingerprint), briefly(next.finding))
		if next.lost != nil && next.lost.isAfter(lost.position) {
			if patched, more, err := h.search(ctx, patched, c, next, notes); err != nil || patched != "" {
				return patched, append([]fix{{lost, each}}, more...), err
			}
		}
	}
	return "", nil, err
}
