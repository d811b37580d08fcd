package cli

import (
	"context"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/qa"
	"github.com/reins/reins/internal/session"
)

// ownBrowser is a browser in this process, whose child sessions run cases.
type ownBrowser struct {
	*session.Session
	close func()
}

func (b ownBrowser) Close() { b.close() }

func (b ownBrowser) Isolate(ctx context.Context, state *engine.Storage) (qa.Session, error) {
	return b.Session.Isolate(ctx, state)
}

// launchForQA keeps a session of withOwnSession open until it is closed.
func (a *app) launchForQA(ctx context.Context) (qa.Browser, error) {
	started, done, ended := make(chan *session.Session), make(chan struct{}), make(chan error, 1)
	go func() {
		ended <- a.withOwnSession(ctx, func(runner command.Runner) error {
			own, _ := runner.(*session.Session)
			started <- own
			<-done
			return nil
		})
	}()
	select {
	case own := <-started:
		return ownBrowser{own, func() { close(done); <-ended }}, nil
	case err := <-ended:
		return nil, err
	}
}
