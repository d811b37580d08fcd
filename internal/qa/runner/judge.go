package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/agent"
	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/sentence"
	"github.com/reins/reins/internal/page/mask"
	"github.com/reins/reins/internal/qa/suite"
)

const judgeInstructions = `You judge whether a test ended as it was expected to, from the page as it is now. You can look, but not act.
Quote your evidence: a few short texts, each just as the page shows it, without a role or a ref. Choose those that
would be missing if the outcome were wrong, and leave out dates and numbers that change from run to run.
If the outcome also depends on something that is not on the page, as when an error or a row must be gone, set
needs_absence.
${NAME} stands for a value that you are not shown.`

// verdictSchema has the verdict last, so that the model comes to it by way of its evidence.
const verdictSchema = `{"type": "object", "additionalProperties": false, "required": ["evidence", "reason", "verdict"], "properties": {
	"evidence": {"type": "array", "maxItems": 10, "items": {"type": "string", "pattern": "\\S", "maxLength": 300}},
	"needs_absence": {"type": "boolean"},
	"reason": {"type": "string", "description": "one sentence"},
	"verdict": {"type": "string", "enum": ["pass", "fail", "unsure"]}}}`

type verdict struct {
	Evidence        []string
	Reason, Verdict string
	NeedsAbsence    bool `json:"needs_absence"`
	// checks has a step for each quotation that is a visible text, and not, say, an address or a field's state.
	checks []suite.Step
}

// judge decides an expected outcome in free words. It runs after every assertion has passed, so it can fail a case
// but never rescue one.
func (a *attempt) judge(ctx context.Context, bound *binding, step suite.Step) command.Response {
	saved := a.savedFor(step)
	if a.config.Model == nil {
		_, response := a.replay(ctx, bound, saved)
		a.finding.ExpectedJudged, a.finding.ModelJudged = true, true
		a.note("model-judged in an earlier run, whose evidence was looked for: %s", strings.Join(suite.TextsOf(saved), "; "))
		return response
	}
	said, err := a.askVerdict(ctx, bound, step)
	if a.undecided = err != nil || said.Verdict == "unsure"; err != nil {
		return command.Failure(err)
	}
	reason := display.Quote(display.Shorten(a.secrets.Hide(said.Reason), 500))
	if a.undecided {
		return command.Failure(
			fault.New(fault.Failed, "the model cannot tell: %s", reason).WithHint("say what the page should show"))
	}
	a.finding.ExpectedJudged, a.finding.ModelJudged, a.finding.Evidence = true, true, a.secrets.HideAll(said.Evidence)
	evidence := "evidence: " + cmp.Or(display.QuoteAll(a.finding.Evidence, ", "), "none")
	savedHolds := saved != nil && a.holdsNow(ctx, bound, saved...)
	if said.Verdict == "fail" {
		// Saved checks that still pass when the outcome does not would let a run without a model pass wrongly.
		if savedHolds {
			a.learn(step, nil)
		}
		return command.Failure(fault.New(fault.Failed, "model-judged: %s", reason).WithHint("%s", evidence))
	}
	switch a.note("model-judged: %s; %s", reason, evidence); {
	case said.NeedsAbsence:
		if saved != nil {
			a.learn(step, nil)
		}
		a.note("that is not saved, since no quotation shows that something is absent")
	case savedHolds:
	case len(said.checks) == len(said.Evidence):
		a.learn(step, said.checks)
	default:
		a.note("that is not saved, since not all of it is text on the page")
	}
	return command.Response{Text: "model-judged: " + reason + "\n" + evidence}
}

func (a *attempt) askVerdict(ctx context.Context, bound *binding, step suite.Step) (said verdict, err error) {
	schema, err := agent.ParseSchema("the verdict", verdictSchema)
	if err != nil {
		return said, err
	}
	page := a.toolsFor(bound, step, func(tool tools.Tool) bool { return tool.Name == "snapshot" || tool.Name == "find" })
	steps := display.Shorten(a.secrets.Hide(strings.Join(suite.TextsOf(a.Steps), "\n")), 8000)
	prompt, err := page.withSnapshot(ctx,
		fmt.Sprintf("The test %q took these steps:\n%s\nExpected: %s", a.Name, steps, step.Value))
	if err != nil {
		return said, err
	}
	a.finding.Model = a.config.Model.Model.Name
	_, err = a.config.Model.Run(
		ctx,
		agent.Task{
			Tools:        page,
			Instructions: judgeInstructions,
			Prompt:       prompt,
			Schema:       schema,
			Accept: func(answer string) error {
				said = verdict{}
				_ = json.Unmarshal([]byte(answer), &said) // It fits the schema.
				if said.Verdict == "pass" && len(said.Evidence) == 0 {
					return errors.New("a pass needs evidence")
				}
				for _, quoted := range said.Evidence {
					if check, ok := page.shouldSee(quoted); ok && a.holdsNow(ctx, bound, check) {
						said.checks = append(said.checks, check)
					} else if !page.hasShown(quoted) {
						return fmt.Errorf("the page does not show %s", display.Quote(quoted))
					}
				}
				return nil
			},
		},
	)
	return said, err
}

// holdsNow reports whether checks pass now. The page has settled, so they get only a short timeout.
func (a *attempt) holdsNow(ctx context.Context, bound *binding, checks ...suite.Step) bool {
	const timeout = 2 * time.Second
	return !slices.ContainsFunc(checks, func(check suite.Step) bool {
		request, err := bound.request(check)
		request.Options.Timeout = min(request.Options.Timeout, timeout)
		return err != nil || a.session.Do(ctx, request).Error != nil
	})
}

// shouldSee is the check for a quotation.
func (p *modelTools) shouldSee(quoted string) (suite.Step, bool) {
	entry := command.Invoke("expect text_contains", "target", p.secrets.Hide(strings.TrimSpace(quoted)))
	check := suite.ParseStep(sentence.Step(entry))
	return check, check.Command == entry.Command &&
		!slices.ContainsFunc(suite.VariablesIn(quoted), func(name string) bool { return !p.secrets.HasVariable(name) })
}

// hasShown reports whether a text is in a snapshot that the model was given.
func (p *modelTools) hasShown(text string) bool {
	plain := func(text string) string {
		return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(text, `\"`, `"`)), " "))
	}
	return slices.ContainsFunc(p.snapshots, func(shown string) bool { return mask.HasWords(plain(shown), plain(text)) })
}
