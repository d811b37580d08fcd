package live

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/browser/launch"
	"github.com/reins/reins/internal/guard/policy"
)

// browser is the Chromium engine, connected through the extension.
type browser struct {
	*launch.Joined
	channel *channel
}

func (p *peer) join(ctx context.Context, options launch.Options, setup engine.Setup) (engine.Browser, error) {
	opened := p.begin()
	host := launch.Host{
		Transport: opened, Invited: true, Remote: true, BrowserInfo: launch.BrowserInfo{Backend: "shared tabs"},
	}
	running, err := launch.Join(ctx, host, options, setup)
	joined, ok := running.(*launch.Joined)
	if err != nil || !ok {
		return nil, fault.New(fault.Connection, "the extension did not hand over the shared tabs").
			WithHint("try again; if it lasts, ask the person to share the tab anew")
	}
	return browser{joined, opened}, nil
}

// Ask shows the message in the panel.
func (b browser) Ask(ctx context.Context, message string) (bool, error) {
	return b.channel.ask(ctx, rand.Text(), message)
}

// Guard has nothing to do for folders, since the extension shares no file: page.
func (browser) Guard(_ context.Context, guards *policy.Guards) error { return unenforceable(guards) }

func unenforceable(guards *policy.Guards) error {
	if guards.LimitsSites() {
		return errors.New("an extension cannot stop a shared tab's popups, sockets and service workers")
	}
	return nil
}
