package session

import (
	"context"

	"github.com/reins/reins/internal/page"
)

// Rejoin reconnects to a browser that has outlived its connection, and reports whether the current tab still
// shows the same page.
func (s *Session) Rejoin(ctx context.Context) (samePage bool, err error) {
	_, before, _ := s.pages.Page(page.Defaults).Where()
	_, err = s.liveBrowser(ctx)
	_, after, _ := s.pages.Page(page.Defaults).Where()
	return before == after, err
}
