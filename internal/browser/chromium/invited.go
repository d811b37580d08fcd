package chromium

import (
	"context"
	"errors"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

const (
	// openedMark begins the session id of a tab that the extension opened for the agent.
	openedMark = "opened-"
	// refusalCode is on the calls that the extension will not make.
	refusalCode = -32403
)

func (c *connection) invited() bool { return c.guest != nil && c.guest.Invited }

func (c *connection) isPersons(tab cdp.Session) bool {
	return c.invited() && !strings.HasPrefix(tab.ID, openedMark)
}

// receive notes a tab that the extension has announced. It begins with the one that was last in use.
func (c *connection) receive(t *tab) {
	if !c.invited() {
		return
	}
	t.taken = c.isPersons(t.session)
	if c.guest.first == nil {
		c.guest.first = t
	}
}

func (b *Browser) firstInvited(ctx context.Context) (*tab, error) {
	if err := autoAttach(b.root).Wait(ctx); err != nil {
		return nil, err
	}
	b.mu.Lock()
	first := b.guest.first
	b.mu.Unlock()
	if first == nil {
		return nil, fault.New(fault.Denied, "the tab is no longer shared").WithHint("ask the person to share it again")
	}
	brief, cancel := context.WithTimeout(ctx, wakeTimeout)
	defer cancel()
	err := first.ready(brief)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.Connection, "the shared tab does not answer").
			WithHint("it may be stuck or showing a dialog: ask the person to look at it")
	}
	return first, err
}

// recoverFromBadEvent keeps a malformed event from crashing the server, since anyone with a key can pretend
// to be an extension.
func (c *connection) recoverFromBadEvent() {
	if recover() != nil {
		go c.root.Conn.Close()
	}
}

func (c *connection) whyGone() error {
	if c.invited() {
		return engine.ErrTabUnshared
	}
	return engine.ErrTabClosed
}

func explainRefusal(err error) error {
	if refusal, ok := errors.AsType[*cdp.Error](err); ok && refusal.Code == refusalCode {
		return fault.New(fault.Denied, "the extension refused: %s", refusal.Message).
			WithHint("use a session without --live, or ask the person with `handover`")
	}
	return err
}
