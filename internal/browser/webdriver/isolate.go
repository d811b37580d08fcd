package webdriver

import (
	"context"
	"slices"
	"sync"

	"github.com/reins/reins/internal/browser/engine"
)

// family tracks the child browsers that Isolate has made.
type family struct {
	mu       sync.Mutex
	children []*Browser
	// lent is true if the first child has taken over the session.
	lent bool
	// vacated is closed and replaced when a child's session has ended.
	vacated chan struct{}
}

// close ends the children, and tells whether the session went with one.
func (f *family) close() (lent bool) {
	f.mu.Lock()
	children, lent := slices.Clone(f.children), f.lent
	f.mu.Unlock()
	for _, child := range children {
		child.Close()
	}
	return lent
}

// Isolate makes a session for each child. Many drivers hold only one, so the first child gets this
// browser's if no page has used it, and a child that is refused waits for another to end.
func (b *Browser) Isolate(ctx context.Context, setup engine.Setup) (engine.Browser, error) {
	f := &b.family
	for {
		f.mu.Lock()
		child, err := b.makeChild(ctx, setup)
		if err == nil {
			f.children = append(f.children, child)
			child.ended = func() { f.vacate(child) }
		}
		if f.vacated == nil {
			f.vacated = make(chan struct{})
		}
		others, vacated := len(f.children), f.vacated
		f.mu.Unlock()
		if err == nil {
			return child, nil
		}
		if others == 0 || !isRefusal(err, "session not created") {
			return nil, err
		}
		select {
		case <-vacated:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (f *family) vacate(child *Browser) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.children = slices.DeleteFunc(f.children, func(each *Browser) bool { return each == child })
	close(f.vacated)
	f.vacated = make(chan struct{})
}

func (b *Browser) makeChild(ctx context.Context, setup engine.Setup) (*Browser, error) {
	session := b.session
	err := b.inTurn(ctx, func(u turn) error {
		u.mu.Lock()
		unused := len(u.origins) == 0 && len(u.tabs) == 1 && u.tabs[0].commits == 0
		u.mu.Unlock()
		if !unused {
			session = nil
			return nil
		}
		b.family.lent = true
		u.forget(u.openTabs()[0])
		return nil
	})
	if err == nil && session == nil {
		session, err = b.options.Another(ctx)
	}
	if err != nil {
		return nil, err
	}
	return Connect(ctx, session, setup, b.options)
}
