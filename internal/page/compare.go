package page

import (
	"cmp"
	"context"
	"math"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/page/snapshot"
)

// keptSnapshot is the last snapshot that the caller asked for, and how to take it again.
type keptSnapshot struct {
	Snapshot
	asked   SnapshotOptions
	options Options
}

// Keep makes a snapshot the one that SinceKept compares with.
func (p *Page) Keep(taken Snapshot, asked SnapshotOptions) {
	p.browser.kept = &keptSnapshot{taken, asked, p.options}
}

// Compared is how two snapshots differ.
type Compared struct {
	Edits []snapshot.Edit
	// Partial is true if one of them held only a part of the page.
	Partial bool
}

// SinceKept takes the kept snapshot again, with the same options, and compares the two.
func (p *Page) SinceKept(ctx context.Context) (Compared, error) {
	kept := p.browser.kept
	if kept == nil {
		return Compared{}, fault.New(fault.NotFound, "this session has taken no snapshot to compare with").
			WithHint("run `snapshot` before the change, or name a saved one with --baseline FILE")
	}
	again := *p
	again.options.Budget, again.options.In, again.options.Nth = kept.options.Budget, kept.options.In, kept.options.Nth
	if !kept.Truncated && kept.options.Budget > 0 {
		again.options.Budget = roomy
	}
	now, err := again.Snapshot(ctx, kept.asked)
	if err == nil && kept.Truncated && math.Abs(now.scrolled-kept.scrolled) > 0.01 {
		err = fault.New(fault.Failed,
			"the last snapshot held only a part of the page, which has been scrolled since, so they cannot be compared").
			WithHint("take the first one with `snapshot --all` or `snapshot TARGET`")
	}
	return p.Compare(kept.Snapshot.Snapshot, now.Snapshot, false), err
}

// roomy is a budget that holds a whole page, yet shortens long values and lists of options as any budget does.
const roomy = 1 << 24

// SinceSaved compares the page with a snapshot that was printed earlier, with or without --all.
func (p *Page) SinceSaved(ctx context.Context, saved string, asked SnapshotOptions) (best Compared, err error) {
	budgets := []int{0, roomy}
	if snapshot.ParsePrinted(saved, false).Partial {
		budgets = []int{cmp.Or(p.options.Budget, Defaults.Budget)}
	}
	for i, budget := range budgets {
		again := *p
		again.options.Budget = budget
		now, err := again.Snapshot(ctx, asked)
		if err != nil {
			return best, err
		}
		if compared := p.Compare(saved, now.Snapshot, false); i == 0 ||
			!compared.Partial && len(compared.Edits) < len(best.Edits) {
			best = compared
		}
		if len(best.Edits) == 0 {
			break
		}
	}
	return best, nil
}

// Compare takes two printed snapshots. With anyAddress they may be of different addresses.
func (p *Page) Compare(before, after string, anyAddress bool) Compared {
	// A saved snapshot has had its secrets hidden already.
	was, is := snapshot.ParsePrinted(p.Secrets().Hide(before), anyAddress),
		snapshot.ParsePrinted(p.Secrets().Hide(after), anyAddress)
	return Compared{snapshot.ComparePrinted(was, is), was.Partial || is.Partial}
}
