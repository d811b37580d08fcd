package page

import (
	"context"

	"github.com/reins/reins/internal/page/locator"
)

// Watcher is told which elements a command's targets turn out to be. Recording and healing are built on it.
type Watcher interface {
	// Using is called before each attempt to use an element. Piggyback asks about it without a further round trip.
	Using(ctx context.Context, p *Page, target locator.Target, found Element)
	// Used is called once for each target, with the outcome of the last attempt.
	Used(ctx context.Context, p *Page, target locator.Target, err error)
}

// Watch adds a watcher for the present command.
func (p *Page) Watch(watcher Watcher) { p.watchers = append(p.watchers, watcher) }

type watcherKey struct{}

// WithWatcher carries a watcher through a session's pipeline, which admits it only to a page that may be read.
func WithWatcher(ctx context.Context, watcher Watcher) context.Context {
	return context.WithValue(ctx, watcherKey{}, watcher)
}

// AdmitWatcher adds the context's watcher, if it has one.
func (p *Page) AdmitWatcher(ctx context.Context) {
	if watcher, ok := ctx.Value(watcherKey{}).(Watcher); ok {
		p.Watch(watcher)
	}
}
