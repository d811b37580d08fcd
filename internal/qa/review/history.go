package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/fault"
)

// supersededBy maps each check for which a later build has a different screenshot to the latest such build.
func (s Store) supersededBy(build *Build) map[string]int {
	later, latest := map[string]int{}, map[string]*Check{}
	for _, id := range s.finished() {
		// A build that was copied from CI may have any number.
		other, err := s.read(id)
		if err != nil || cmp.Or(other.Started.Compare(build.Started), id-build.ID) <= 0 {
			continue
		}
		for _, check := range other.Checks {
			if latest[check.Baseline] == nil && !check.Unreached {
				latest[check.Baseline], later[check.Baseline] = check, id
			}
		}
	}
	byCheck := map[string]int{}
	for _, check := range build.Checks {
		if newer := latest[check.Baseline]; newer != nil && newer.After != check.After {
			byCheck[check.ID] = later[check.Baseline]
		}
	}
	return byCheck
}

func (s Store) refuseSuperseded(build *Build, checks []*Check) error {
	superseded := s.supersededBy(build)
	for _, check := range checks {
		if later := superseded[check.ID]; later != 0 {
			return fault.New(fault.Stale, "build %d has a newer picture of %s, so nothing was approved", later, check.title()).
				WithHint("decide in build %d, or build again", later)
		}
	}
	return nil
}

// keepRejections rejects each screenshot that a person has rejected before, against the same baseline.
func (b *builder) keepRejections() error {
	decisions, err := b.latestDecisions(largestDecisions)
	rules := rulesByBaseline(b.suites, b.Platform)
	for _, check := range Awaiting(b.Checks) {
		at := slices.IndexFunc(decisions, func(earlier logged) bool {
			return earlier.Baseline == check.Baseline && earlier.Before == check.Before &&
				b.looksLike(earlier, check, rules[check.Baseline])
		})
		if at >= 0 && decisions[at].Verdict == Rejected {
			check.Decision = &decisions[at].Decision
			check.Decision.From = decisions[at].Build
		}
	}
	return err
}

// looksLike reports whether a check has the screenshot of an earlier decision, but for what is masked or tolerated.
func (b *builder) looksLike(earlier logged, check *Check, rules baseline.Rules) bool {
	if earlier.After == check.After || earlier.After == "" || check.After == "" {
		return earlier.After == check.After
	}
	build, err := b.read(earlier.Build)
	if err != nil {
		return false
	}
	at := slices.IndexFunc(build.Checks,
		func(each *Check) bool { return each.Baseline == check.Baseline && each.After == earlier.After })
	if at < 0 {
		return false
	}
	was, wasErr := b.readTaken(build.ID, build.Checks[at])
	is, err := b.readTaken(b.ID, check)
	if wasErr != nil || err != nil {
		return false
	}
	compared, err := baseline.Compare(was, is, rules)
	return err == nil && !compared.Differs
}

// regroupAdvice has proposals and evidence follow their checks into the groups of a new comparison. A proposal
// that no longer fits one group exactly becomes a note, so that it is neither lost nor stretched to other checks.
func (b *Build) regroupAdvice(groupWas map[string]string) {
	heirs, sources, members := map[string][]string{}, map[string][]string{}, map[string][]string{}
	for _, check := range b.Checks {
		was := groupWas[check.ID]
		if members[was] = append(members[was], check.ID); check.Group != "" && !slices.Contains(heirs[was], check.Group) {
			heirs[was], sources[check.Group] = append(heirs[was], check.Group), append(sources[check.Group], was)
		}
	}
	heirOf := func(group string) string {
		if group != "" && len(heirs[group]) == 1 {
			return heirs[group][0]
		}
		return ""
	}
	for i := range b.Evidence {
		b.Evidence[i].Group = heirOf(b.Evidence[i].Group)
	}
	proposals := b.Proposals
	b.Proposals = map[string]Proposal{}
	for _, group := range slices.Sorted(maps.Keys(proposals)) {
		proposal := proposals[group]
		if _, isCheck := groupWas[group]; isCheck {
			b.Proposals[group] = proposal
			continue
		}
		if len(heirs[group]) > 0 &&
			!slices.ContainsFunc(heirs[group], func(heir string) bool { return len(sources[heir]) > 1 }) {
			for _, heir := range heirs[group] {
				b.Proposals[heir] = proposal
			}
			continue
		}
		note := fmt.Sprintf("Proposed to %s %s, before the build was compared again: %s",
			proposal.Decision, strings.Join(firstOf(members[group], 10), ", "), proposal.Reason)
		b.Evidence = append(b.Evidence,
			Evidence{Signature: proposal.Signature, Group: heirOf(group), Note: note, Screenshots: []string{}})
	}
}
