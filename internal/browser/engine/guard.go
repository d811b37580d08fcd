package engine

import (
	"context"

	"github.com/reins/reins/internal/guard/policy"
)

// Guardian is a browser that can stop a request before it is sent, whichever target makes it.
type Guardian interface {
	// Guard holds for the browser's life. It fails if some way round the guards would stay open.
	Guard(ctx context.Context, guards *policy.Guards) error
}

// Blocked is a request that the guards stopped.
type Blocked struct {
	// Tab is nil for a request that belongs to none, such as a service worker's.
	Tab         Tab
	Method, URL string
	Reason      string
	// Page is true if it was the tab's own navigation. The tab keeps the page that it had.
	Page bool
}

func (Blocked) event() {}
