package naming

import (
	"context"
	"slices"

	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

// Recorder finds a locator for each target of one command, at the moment that the command uses it.
type Recorder struct {
	Of map[locator.Target]Locator
	// Reached lists the targets that the command came to, in order. LastTook is true if the last one took its input.
	Reached  []locator.Target
	LastTook bool

	kind    string
	targets []locator.Target
}

// Record watches the given targets of the page's command, which are elements of one kind.
func Record(p *page.Page, kind string, targets []locator.Target) *Recorder {
	recorder := &Recorder{Of: map[locator.Target]Locator{}, kind: kind, targets: targets}
	p.Watch(recorder)
	return recorder
}

// Using is part of page.Watcher.
func (r *Recorder) Using(ctx context.Context, p *page.Page, target locator.Target, found page.Element) {
	if !slices.Contains(r.targets, target) {
		return
	}
	page.Piggyback(p, found, jsPropose(ctx, p, r.kind), func(ctx context.Context, proposed *proposal, err error) error {
		// The action itself explains a refusal better.
		if _, isRefusal := page.Refused(err); err != nil && !isRefusal {
			return err
		}
		r.Of[target] = proposed.choose(ctx, p, found, target)
		return nil
	})
}

// Used is part of page.Watcher.
func (r *Recorder) Used(_ context.Context, _ *page.Page, target locator.Target, err error) {
	if slices.Contains(r.targets, target) {
		r.Reached, r.LastTook = append(r.Reached, target), err == nil
	}
}
