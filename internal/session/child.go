package session

import (
	"cmp"
	"context"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/browser/launch"
	"github.com/reins/reins/internal/page"
)

// Isolate starts a session in the same browser that has its own cookies, storage, tabs,
// refs and emulation. Any number may run at once. Closing a child leaves its parent
// running. If the browser has crashed, a new one is started first. Without a signed-in
// state it has the one that the parent started from.
func (s *Session) Isolate(ctx context.Context, storage *engine.Storage) (*Session, error) {
	config := s.config
	child := &Session{
		config: config, parent: s, audit: s.audit, pages: page.NewBrowser(cmp.Or(config.Downloads, config.Files)),
		signIns: s.signIns, closed: make(chan struct{}),
	}
	if config.Coverage {
		child.pages.Cover(s.scripts)
	}
	if err := child.launch(ctx); err != nil {
		return nil, err
	}
	storage = cmp.Or(storage, s.startedWith.Load())
	s.shareSecrets(child)
	if storage != nil {
		current := child.pages.Page(page.Defaults)
		if _, err := current.AddStorage(ctx, *storage); err != nil {
			err = child.explain(current, err)
			child.Close()
			return nil, err
		}
	}
	return child, nil
}

// Storage exports the signed-in state: all cookies, and what is stored by the origins that tabs have been on.
func (s *Session) Storage(ctx context.Context) (*engine.Storage, error) {
	release, err := s.queue.take(ctx, "storage", page.Defaults.Navigation)
	if err != nil {
		return nil, err
	}
	defer release()
	current := s.pages.Page(page.Defaults)
	storage, err := current.Storage(ctx)
	if err != nil {
		return nil, s.explain(current, err)
	}
	return &storage, nil
}

func (s *Session) startBrowser(ctx context.Context) (engine.Browser, error) {
	if s.parent == nil {
		return launch.Open(ctx, s.config.Launch, s.pages.Setup())
	}
	host, err := s.parent.liveBrowser(ctx)
	if err != nil {
		return nil, s.parent.explain(s.pages.Page(page.Defaults), err)
	}
	isolator, err := engine.Isolating.In(host)
	if err != nil {
		return nil, err
	}
	isolated, err := isolator.Isolate(ctx, s.pages.Setup())
	if err != nil {
		return nil, fault.New(fault.Crashed, "the browser could not make an isolated session: %s", err).WithHint("try again")
	}
	return isolated, nil
}

// liveBrowser replaces a lost browser. The queue sees to it that only one of several children does.
func (s *Session) liveBrowser(ctx context.Context) (engine.Browser, error) {
	if !s.BrowserGone() {
		return s.current(), nil
	}
	release, err := s.queue.take(ctx, "restart", s.config.Launch.Timeout)
	if err != nil {
		return nil, err
	}
	defer release()
	s.mu.Lock()
	s.lossReported = true
	s.mu.Unlock()
	err = s.requireBrowser(ctx, true)
	return s.current(), err
}

func (s *Session) browserInfo() launch.BrowserInfo {
	if s.parent != nil {
		return s.parent.browserInfo()
	}
	if located, ok := s.current().(launch.Located); ok {
		return located.BrowserInfo()
	}
	return launch.BrowserInfo{}
}

// skipping never lets time be altered in a browser that reins did not start, or that has a window.
func (s *Session) skipping() page.Skipping {
	switch info := s.browserInfo(); {
	case info.Backend != "" || info.Headed || info.PID == 0:
		return page.SkipNever
	case s.parent != nil:
		return page.SkipAlways
	}
	return page.SkipInActions
}
