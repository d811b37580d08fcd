package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/files"
)

func (h *Host) pending(_ context.Context, args pendingArgs) (*Summary, error) {
	const mostEarlier = 5
	build, err := h.Read(args.Build)
	if err != nil {
		return nil, err
	}
	summary, newer := build.summarize(h.review(build.ID), max(args.Skip, 0)), map[string]bool{}
	for _, id := range h.finished() {
		if args.Build != 0 || len(summary.Earlier) == mostEarlier {
			break
		}
		earlier, err := h.Read(id)
		if err != nil {
			continue
		}
		if id != build.ID &&
			slices.ContainsFunc(earlier.Checks, func(check *Check) bool { return check.awaits() && !newer[check.Baseline] }) {
			summary.Earlier = append(summary.Earlier, id)
		}
		for _, check := range earlier.Checks {
			newer[check.Baseline] = true
		}
	}
	return summary, nil
}

func (h *Host) diff(_ context.Context, args diffArgs) (Difference, error) {
	const mostOthers = 30
	build, err := h.Read(args.Build)
	if err != nil {
		return Difference{}, err
	}
	checks, err := build.Find(args.ID)
	if failure, isFailure := build.failure(args.ID); isFailure && err != nil {
		return h.describeFailure(build, failure), nil
	} else if err != nil {
		return Difference{}, err
	}
	check := checks[0]
	told := Difference{
		Build: build.ID, Title: fmt.Sprintf("%s is %s", check.title(), check.Status), Group: check.Group,
		Screenshots: map[string]string{}, Masks: firstOf(masksOf(check), 3),
	}
	if check.Status == Changed {
		told.Title = fmt.Sprintf("%s has changed in %d pixels", check.title(), check.Pixels)
	}
	if decided := check.Decision; decided != nil {
		told.Title += fmt.Sprintf("; %s by %s", decided.Verdict, quote(decided.By, 64)) +
			strings.TrimSuffix(": "+quote(decided.Note, 300), `: ""`)
	}
	for _, other := range build.Checks {
		if other.Group == check.Group && other != check && check.Group != "" {
			told.Others = append(told.Others, other.ID)
		}
	}
	told.Others = firstOf(told.Others, mostOthers)
	for side, exists := range map[string]bool{"before": check.Before != "" && check.Status != Unchanged,
		"after": check.After != "", "diff": check.Status == Changed} {
		if exists {
			told.Screenshots[side] = h.Link(h.screenshot(build.ID, check, side))
		}
	}
	return told.within(slices.Concat(check.Words, check.Notes)), nil
}

func (h *Host) describeFailure(build *Build, failure Failure) Difference {
	told, id := Difference{
		Build: build.ID, Title: failure.ID + ": " + quote(failure.Case, 100) + " failed", Screenshots: map[string]string{},
	}, baseline.Slug(failure.ID)
	if failure.HasScreenshot {
		told.Screenshots["page"] = h.Link(h.file(build.ID, id+".png"))
	}
	shown, _ := files.ReadFile(h.file(build.ID, id+".txt"), 1<<20) // The failure is worth telling without it.
	return told.within(strings.Split(strings.TrimSpace(failure.Detail+"\n"+shown), "\n"))
}

const workflow = `Visual review compares a suite's pictures with baselines that a person has approved.
1. visual build SUITE runs it. Each "Take a snapshot" step and screenshot_diff is a check (c1), which is unchanged,
changed, new or missing. A case that fails is f1.
2. visual pending lists what awaits a decision. Checks with the same cause are one group.
3. visual diff ID tells one in words, and links its pictures.
4. Then, by the cause:
- a bug: mend the site and build again.
- text that changes by itself: add the proposed mask to the suite (mask: "#clock", on the suite, a case or a check),
then visual recompare, which needs no browser.
- a step that lost its target: visual heal f1 offers a patch, and never applies it.
- a change that is meant: visual propose GROUP approve REASON, and visual evidence for a note or pictures.
5. Give a person the review link. Only they can approve: on that page after their own sign-in, or at a terminal. No tool or key can, and visual approve always refuses a tool.`
