package session

import (
	"context"

	"github.com/reins/reins/internal/page"
)

// Rejoin takes up a browser that has outlived its connection, and tells whether the current tab shows the page that it
// did.
func (s *Session) Rejoin(ctx context.Context) (samePage bool, err error) {
	_, before, _ := s.pages.Page(page.Defaults).Where()
	_, err = s.liveBrowser(ctx)
	_, after, _ := s.pages.Page(page.Defaults).Where()
	return before == after, err
}
