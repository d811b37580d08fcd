package scripts

import (
	"context"
	"regexp"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/steps"
)

// pageAtFailure is a short snapshot, or nothing if there is no page that the caller may read.
func pageAtFailure(ctx context.Context, caller command.Caller, runner command.Runner, failure error) string {
	request, err := caller.Bind(command.Invoke("snapshot", "budget", "2000", "timeout", "2s"))
	if err != nil || fault.Is(failure, fault.Launch) || fault.Is(failure, fault.Connection) {
		return ""
	}
	return runner.Do(ctx, request).Text
}

// shownValues hides each value that may be a secret. It shows those that only name a target, a choice or a plain
// address, and those that a field of the page, which is redacted, shows anyway.
func (r Run) shownValues(list []steps.Step, values map[string]string) map[string]string {
	const longest = 200
	secretName := regexp.MustCompile(
		`(?i)pass(wor)?d|pass(phrase|code)|secret|token|key|otp|(^|[^a-z])(pass|pwd?|pin)($|[^a-z])`)
	shown := map[string]string{}
	for name, value := range values {
		isPlain := true
		for _, step := range list {
			for _, param := range step.Declared().Params() {
				if text := step.Text(param.Name); strings.Contains(text, "${"+name+"}") {
					isPlain = isPlain && (param.IsPublic() || param.IsURL() && strings.HasPrefix(text, "${"+name+"}") &&
						!strings.ContainsAny(value, "@?#"))
				}
			}
		}
		shown[name] = "[hidden]"
		if !secretName.MatchString(name) && (isPlain || strings.Contains(r.Page, "value="+display.Quote(value))) {
			shown[name] = display.Shorten(value, longest)
		}
	}
	return shown
}
