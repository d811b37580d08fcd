package session

import (
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

// noteBlank names the likely cause when something is missing from a blank tab: any command starts
// a session, so one that was never opened, has idled out or is misspelled looks like an empty page.
func (p *execution) noteBlank(current *page.Page, err error) error {
	looksAtPage := p.declared.Effect == command.Read || p.declared.Effect == command.Input
	if !looksAtPage || p.parent != nil || !fault.Is(err, fault.NotFound) {
		return err
	}
	if _, url, _ := current.Where(); url != "about:blank" {
		return err
	}
	failure := fault.From(err)
	return failure.WithHint("the tab is blank: begin with `open URL`, or check --session\n  otherwise: %s", failure.Hint)
}
