package session

import (
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/policy"
)

// withinLimits refuses a command that the browser cannot serve, and has one that it serves in part say so.
func (p *execution) withinLimits(run func() command.Response) command.Response {
	if p.declared.Needs == nil {
		return run()
	} else if err := p.declared.Needs.Require(p.current()); err != nil {
		return command.Failure(err)
	}
	limit := p.declared.Needs.LimitIn(p.current())
	response := run()
	if response.Error == nil && limit.Reason != "" {
		response.Notice = strings.TrimSpace(response.Notice + "\n" + limit.Reason)
	}
	return response
}

// guardDownloads refuses a policy on downloads where a page could begin one unseen.
func (s *Session) guardDownloads(browser engine.Browser) error {
	limit := engine.Downloads.LimitIn(browser)
	if limit.Total &&
		s.config.Guards.Decide(policy.Act{Command: "download", Effect: policy.Download}).Verdict != policy.Allow {
		return fault.New(fault.Unsupported,
			"this browser cannot enforce a policy that limits downloads, as --read-only does: %s", limit.Reason).
			WithHint("let reins start a Chrome of its own")
	}
	return nil
}
