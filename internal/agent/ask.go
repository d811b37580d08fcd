package agent

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/reins/reins/internal/agent/model"
	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

// Answer is the result of `reins ask`.
type Answer struct {
	// Answer is a text, or the JSON that a schema asked for. A task that failed has none.
	Answer any `json:"answer"`
	page.Problems
	Model string      `json:"model"`
	Steps int         `json:"steps"`
	Usage model.Usage `json:"usage"`

	// unknown is why the problems could not be read.
	unknown string
}

// Text prints the answer. The session's problems follow a plain answer, but a JSON answer stands alone.
func (a Answer) Text() string {
	switch answer := a.Answer.(type) {
	case json.RawMessage:
		return display.Printable(string(answer))
	case string:
		return display.Printable(answer + "\n\n" + a.problems())
	}
	return ""
}

// Notice reports the problems that Text leaves out.
func (a Answer) Notice() string {
	if _, isText := a.Answer.(string); a.unknown == "" && (isText || len(a.ConsoleErrors)+len(a.FailedRequests) == 0) {
		return ""
	}
	return display.Printable(a.problems())
}

func (a Answer) problems() string {
	if a.unknown != "" {
		return "console errors and failed requests could not be read: " + a.unknown
	}
	var lines []string
	if len(a.ConsoleErrors) > 0 {
		lines = append(lines, "console errors:\n! "+strings.Join(a.ConsoleErrors, "\n! "))
	}
	if len(a.FailedRequests) > 0 {
		lines = append(lines, "failed requests:\n! "+strings.Join(a.FailedRequests, "\n! "))
	}
	if len(lines) == 0 {
		return a.Problems.Text()
	}
	return strings.Join(lines, "\n")
}

// Ask runs a user's prompt in a session. The session's problems are added to the result, even after a failure.
func (a *Agent) Ask(ctx context.Context, box *tools.Box, prompt string, schema *Schema) (Answer, error) {
	// A browser that cannot start, or a session with other launch options, would fail every call.
	if failure := box.Runner.Do(ctx,
		command.Request{Command: "tab list", Options: box.Options}).Error; isMachineFailure(failure) ||
		failure != nil && failure.Code.Exit() == 2 {
		return Answer{}, failure
	}
	answer := Answer{Model: a.Model.Name, Problems: page.Problems{ConsoleErrors: []string{}, FailedRequests: []string{}}}
	readProblems := func() {
		response := box.Runner.Do(ctx, command.Request{Command: "problems", Options: box.Options, JSON: true})
		if answer.unknown = ""; response.Error != nil {
			answer.unknown = response.Error.Error()
		}
		_ = json.Unmarshal([]byte(a.Model.Hide(string(response.Data))), &answer.Problems) // A failure has no data.
	}
	if schema != nil {
		schema = schema.filledBy([]string{"console_errors", "failed_requests"}, func() map[string][]string {
			readProblems()
			return map[string][]string{"console_errors": answer.ConsoleErrors, "failed_requests": answer.FailedRequests}
		})
	}
	// The model may not close the user's session: the next call would start a new one without its guards.
	outcome, err := a.Run(
		ctx,
		Task{Tools: Only(box, func(tool tools.Tool) bool { return tool.Name != "close" }), Prompt: prompt, Schema: schema},
	)
	if answer.Steps, answer.Usage = outcome.Steps, outcome.Usage; ctx.Err() == nil {
		readProblems()
	}
	if err == nil && schema != nil {
		answer.Answer = json.RawMessage(outcome.Answer)
	} else if err == nil {
		answer.Answer = outcome.Answer
	}
	return answer, err
}
