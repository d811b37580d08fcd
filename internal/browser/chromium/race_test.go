package chromium

import (
	"context"
	"errors"
	"testing"

	"github.com/reins/reins/internal/browser/engine"
)

func TestACallAfterANavigationBeganIsNotReportedAsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancelCause(context.Background())
	cancel(engine.ErrDocumentGone)
	idle := &tab{browser: &Browser{connection: &connection{}}, usable: context.Background()}
	if err := idle.race(ctx, func(context.Context) error { return nil }); !errors.Is(err, engine.ErrDocumentGone) {
		t.Errorf("got %v", err)
	}
}
