package heal

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/reins/reins/internal/agent"
	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/base/fault"
)

const healInstructions = `A step of a test has lost its element. You are told what that was, and which new controls the page has.
Choose the one that is the same feature under other words or in another place. If the feature may have been removed, choose 0: the test is there to find that out.`

type noTools struct{}

func (noTools) List() []tools.Tool { return nil }

func (noTools) Call(context.Context, string, json.RawMessage) tools.Reply {
	return agent.Refusal(fault.New(fault.Denied, "there are no tools for this task"))
}

// shortlist is the candidates that are worth a run. A model can only choose among them.
func (h *healer) shortlist(ctx context.Context, lost *loss) ([]candidate, error) {
	if h.model == nil || len(lost.candidates) == 0 {
		best := slices.DeleteFunc(slices.Clone(lost.candidates), func(each candidate) bool { return each.score < likely })
		return best[:min(len(best), mostTried)], nil
	}
	schema, err := agent.ParseSchema(
		"the choice",
		fmt.Sprintf(`{"type": "object", "additionalProperties": false, "required": ["choice"],
		"properties": {"choice": {"type": "integer", "minimum": 0, "maximum": %d}}}`, len(lost.candidates)),
	)
	if err != nil {
		return nil, err
	}
	prompt := fmt.Sprintf("The step: %s\nIts element was: %s\nThe page now has:", lost.Step.Value, describe(lost.Was))
	for i, each := range lost.candidates {
		prompt += fmt.Sprintf("\n%d. %s, alike in: %s", i+1, describe(each.Fingerprint),
			cmp.Or(strings.Join(each.reasons, ", "), "nothing"))
	}
	outcome, err := h.model.Run(ctx,
		agent.Task{Tools: noTools{}, Instructions: healInstructions, Prompt: lost.Redact(prompt), Schema: schema})
	var answer struct{ Choice int }
	if _ = json.Unmarshal([]byte(outcome.Answer), &answer); err != nil || answer.Choice == 0 {
		return nil, err
	}
	chosen := lost.candidates[answer.Choice-1]
	chosen.reasons = append(chosen.reasons, "the model's view")
	return []candidate{chosen}, nil
}
