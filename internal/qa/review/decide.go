package review

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/fault"
)

// The verdicts.
const (
	Approved = "approved"
	Rejected = "rejected"
	// Undone takes a decision back. Only the record keeps it.
	Undone = "undone"
)

const longestNote = 2000

// Decision is a reviewer's verdict on a check.
type Decision struct {
	Signature
	Verdict string `json:"verdict"`
	// Way is how it was given: on the page, at a terminal, or by --update-baselines.
	Way  string `json:"way"`
	Note string `json:"note,omitempty"`
	// From is the earlier build in which the same screenshot was rejected, if it was not in this one.
	From int `json:"from_build,omitempty"`
}

// Ruling is a decision on some checks, in the revision that the reviewer saw.
type Ruling struct {
	Build    int      `json:"build"`
	Revision int      `json:"revision"`
	Checks   []string `json:"checks"`
	Verdict  string   `json:"verdict"`
	Note     string   `json:"note"`
}

// Decide applies a ruling to all of its checks or to none. The caller must have made sure that a person gave it.
func (s Store) Decide(ctx context.Context, ruling Ruling, by, way string) (*Build, error) {
	if !slices.Contains([]string{Approved, Rejected, Undone}, ruling.Verdict) || len(ruling.Checks) == 0 ||
		len(ruling.Note) > longestNote {
		return nil, fault.New(fault.Usage, "a decision is %s or %s, on at least one check, with a note of at most %d bytes",
			Approved, Rejected, longestNote)
	}
	decision := Decision{Signature: signed(by), Verdict: ruling.Verdict, Way: way, Note: ruling.Note}
	return s.holding(ctx, ruling.Build, func(build *Build) (err error) {
		if build.Revision != ruling.Revision {
			return fault.New(fault.Stale, "build %d has been compared again since it was shown", build.ID).
				WithHint("look at it again")
		}
		defer func() { err = cmp.Or(err, s.rollBack()) }()
		swap := &replacement{store: s}
		checks, err := build.Find(ruling.Checks...)
		if err == nil && ruling.Verdict == Approved {
			err = s.refuseSuperseded(build, checks)
		}
		for _, check := range checks {
			if err == nil {
				err = s.prepare(build, check, ruling.Verdict, swap)
			}
			check.Decision = &decision
		}
		if err == nil {
			err = s.log(build, checks, swap)
		}
		if ruling.Verdict == Undone {
			for _, check := range checks {
				check.Decision = nil
			}
		}
		if err == nil {
			err = swap.stage(s.file(build.ID, buildFile), buildFormat.Encode(build))
		}
		if err == nil {
			err = swap.commit()
		}
		return err
	})
}

func (s Store) prepare(build *Build, check *Check, verdict string, swap *replacement) error {
	switch {
	case verdict == Undone:
		return s.prepareUndo(build, check, swap)
	case check.Status == Unchanged || check.Unreached:
		return fault.New(fault.Failed, "%s has no difference to decide on", check.title()).
			WithHint("if its case failed, mend that and build again")
	case check.Decision != nil && (check.Decision.Verdict == Approved || verdict == Rejected):
		return fault.New(fault.Failed, "%s was %s by %s already", check.title(), check.Decision.Verdict,
			quote(check.Decision.By, 64)).
			WithHint("the review page can undo that")
	case verdict == Rejected:
		return nil
	}
	path := filepath.Join(s.Root, check.Baseline)
	if now, err := baseline.Read(path); err != nil {
		return err
	} else if now.Digest() != check.Before {
		return fault.New(fault.Stale, "%s has changed since build %d, so nothing was approved", check.Baseline, build.ID).
			WithHint("`visual recompare` compares with it as it is now")
	}
	after, err := s.readTaken(build.ID, check)
	if err != nil {
		return err
	}
	return swap.stageBaseline(path, after)
}

// prepareUndo brings back the baseline that an approval replaced, unless it has been replaced again.
func (s Store) prepareUndo(build *Build, check *Check, swap *replacement) error {
	if check.Decision == nil {
		return fault.New(fault.Failed, "%s has no decision to undo", check.title())
	} else if check.Decision.Verdict == Rejected {
		return nil
	}
	path := filepath.Join(s.Root, check.Baseline)
	now, nowErr := baseline.Read(path)
	before, err := baseline.Read(s.screenshot(build.ID, check, "before"))
	if err = cmp.Or(nowErr, err); err != nil {
		return err
	} else if now.Digest() != check.After || before.Digest() != check.Before {
		return fault.New(fault.Stale, "%s has changed since it was approved, so nothing was undone", check.Baseline).
			WithHint("git can bring an earlier baseline back")
	}
	return swap.stageBaseline(path, before)
}

// stageBaseline writes a baseline, or for nil removes it.
func (r *replacement) stageBaseline(path string, screenshot *baseline.Screenshot) error {
	if screenshot == nil {
		return cmp.Or(r.stage(path, nil), r.stage(baseline.MapPath(path), nil))
	}
	for name, data := range screenshot.Files(path) {
		if err := r.stage(name, data); err != nil {
			return err
		}
	}
	return nil
}

// readTaken gives a check's screenshot, which must be the one that was compared, or nil if it has none.
func (s Store) readTaken(build int, check *Check) (*baseline.Screenshot, error) {
	after, err := baseline.Read(s.screenshot(build, check, "after"))
	if err == nil && after.Digest() != check.After {
		return nil, fault.New(fault.Stale, "the picture of %s is not the one that build %d took", check.ID, build).
			WithHint("build again")
	}
	return after, err
}

// open returns the checks that can still get the verdict. A rejected check can be approved if it is named.
func (s Store) open(args approveArgs, verdict string) (*Build, []*Check, error) {
	build, err := s.Read(args.Build)
	if err != nil {
		return nil, nil, err
	}
	checks := Awaiting(build.Checks)
	if len(args.ID) > 0 {
		checks, err = build.Find(args.ID...)
		checks = slices.DeleteFunc(checks, func(check *Check) bool {
			return !check.awaits() && (check.Decision == nil || check.Decision.Verdict == Approved || verdict == Rejected)
		})
	}
	if err == nil && len(checks) == 0 {
		err = fault.New(fault.Failed, "none of that awaits a decision in build %d", build.ID).
			WithHint("`visual pending` lists what does")
	} else if err == nil && verdict == Approved {
		err = s.refuseSuperseded(build, checks)
	}
	return build, checks, err
}

// RulingOn is a decision on checks as this revision has them.
func (b *Build) RulingOn(checks []*Check, verdict string) Ruling {
	ruling := Ruling{Build: b.ID, Revision: b.Revision, Verdict: verdict}
	for _, check := range checks {
		ruling.Checks = append(ruling.Checks, check.ID)
	}
	return ruling
}
