package review

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/qa/suite"
)

func (s Store) screenshot(build int, check *Check, side string) string {
	return s.file(build, check.ID+"."+side+".png")
}

// judge compares a check's screenshot with its baseline, either of which may be nil, and keeps what a reviewer needs.
func (s Store) judge(build int, check *Check, before, after *baseline.Screenshot, rules baseline.Rules) error {
	check.Before, check.After = before.Digest(), after.Digest()
	check.Pixels, check.Top, check.Area, check.Words, check.Notes = 0, 0, nil, nil, nil
	baseline.Remove(s.screenshot(build, check, "before"))
	_ = os.Remove(s.screenshot(build, check, "diff")) // There is one only if it had changed.
	switch {
	case before == nil:
		check.Status, check.Group, check.Words = New, "new", []string{"there is no baseline yet"}
		return nil
	case after == nil && check.Unreached:
		check.Status, check.Group, check.Words = Missing, "unreached", []string{
			"its case failed before the picture was taken",
		}
	case after == nil:
		check.Status, check.Group, check.Words = Missing, "missing", []string{
			"the suite no longer takes this picture; approval deletes its baseline",
		}
	default:
		compared, err := baseline.Compare(before, after, rules)
		if err != nil {
			return err
		}
		check.Notes = idleMasks(compared)
		if check.Status, check.Group, check.Masks = Unchanged, "", nil; !compared.Differs {
			return nil
		}
		words := compared.Words()
		check.Status, check.Group, check.Words = Changed, groupOf(words.Causes), words.Lines
		aligned := compared.Aligned()
		changed := aligned.Bounds
		check.Pixels, check.Top, check.Masks = compared.Pixels, changed.Min.Y, compared.Volatile(false)
		check.Area = &Area{changed.Min.X, changed.Dx(), changed.Dy(), aligned.Highlighted().Min.Y}
		highlight, err := aligned.Highlight()
		if err == nil {
			err = files.Write(s.screenshot(build, check, "diff"), highlight, files.Ordinary)
		}
		if err != nil {
			return err
		}
	}
	return before.Write(s.screenshot(build, check, "before"))
}

func idleMasks(compared *baseline.Comparison) (notes []string) {
	for _, mask := range compared.Idle {
		notes = append(notes, "the mask "+quote(mask, 60)+" matches nothing")
	}
	return notes
}

// recompare takes the suites' rules and the baselines as they are now. What has been decided stays.
func (s Store) recompare(
	ctx context.Context, id int, load func(paths []string) ([]*suite.Suite, error),
) (*Build, error) {
	return s.change(ctx, id, func(build *Build) error {
		suites, err := load(build.Suites)
		if err != nil {
			return err
		}
		rules, groupWas := rulesByBaseline(suites, build.Platform), map[string]string{}
		build.Revision++
		for _, check := range build.Checks {
			// A rejection that was only carried over must not outlast a new mask.
			if groupWas[check.ID] = check.Group; (check.Decision == nil || check.Decision.From != 0) && err == nil {
				if err = s.rejudge(build.ID, check, rules[check.Baseline]); check.Status == Unchanged {
					check.Decision = nil
				}
			}
		}
		build.Checks = slices.DeleteFunc(build.Checks,
			func(check *Check) bool { return check.Before == "" && check.After == "" })
		build.regroupAdvice(groupWas)
		return err
	})
}

func rulesByBaseline(suites []*suite.Suite, platform string) map[string]baseline.Rules {
	rules := map[string]baseline.Rules{}
	for _, source := range suites {
		for _, each := range source.Screenshots() {
			rules[filepath.ToSlash(each.Baseline(platform))] = each.Rules
		}
	}
	return rules
}

func (s Store) rejudge(build int, check *Check, rules baseline.Rules) error {
	before, err := baseline.Read(filepath.Join(s.Root, check.Baseline))
	if err != nil {
		return err
	}
	after, err := s.readTaken(build, check)
	if err != nil {
		return err
	}
	// The second screenshot is gone, so a proposal is dropped once the suite has taken it up.
	check.Masks = slices.DeleteFunc(check.Masks,
		func(proposed baseline.Volatile) bool { return slices.Contains(rules.Masks, proposed.Mask) })
	return s.judge(build, check, before, after, rules)
}
