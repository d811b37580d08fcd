package session

import (
	"slices"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/policy"
)

const onlyAPerson = "a person approves changes on the page of `reins visual review`, or with `reins visual approve` " +
	"at a terminal"

// protectBaselines refuses to write a baseline, since that would amount to an approval.
func (p *execution) protectBaselines() error {
	isTool := p.request.Confined != nil
	for _, path := range p.access.Writes {
		isUpdate := path == p.access.Baseline
		if baseline.IsReviewed(path) || baseline.IsReviewed(policy.Resolve(path)) || isTool && isUpdate ||
			(isTool || p.parent != nil) && !isUpdate && baseline.IsOwn(path) {
			return fault.New(fault.Denied, "cannot write %s: baselines, their suites and builds are not for commands to replace",
				display.Quote(path)).
				WithHint(onlyAPerson)
		}
	}
	return nil
}

// protectReviewPage keeps tools from a review page on which a person may have signed in, as in a tab that they share.
func (p *execution) protectReviewPage(addresses []string) error {
	acts := slices.ContainsFunc(p.access.Effects,
		func(effect command.Effect) bool { return effect != command.Read && effect != command.Navigate })
	if p.request.Confined != nil && acts && slices.ContainsFunc(addresses, baseline.IsReviewPage) {
		return fault.New(fault.Denied, "`%s` was refused: a tool may not act on the review page", p.declared.Name).
			WithHint(onlyAPerson)
	}
	return nil
}
