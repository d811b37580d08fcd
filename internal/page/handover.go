package page

import (
	"context"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// Handover waits until a person says that they have done what the message asks, and prints the page as they left it.
func (p *Page) Handover(ctx context.Context, message string, patience time.Duration) (Acted, error) {
	asker, err := engine.Asking.In(p.browser.engine)
	if err != nil {
		return Acted{}, err
	}
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	switch done, err := asker.Ask(limited, message); {
	case err != nil && limited.Err() != nil && ctx.Err() == nil:
		return Acted{}, fault.New(fault.Timeout, "the person did not answer in %s", patience).
			WithHint("ask again, with a longer --timeout")
	case err != nil:
		return Acted{}, err
	case !done:
		return Acted{}, fault.New(fault.Rejected, "the person declined").WithHint("`snapshot` shows the page as they left it")
	}
	result, err := p.Show(ctx)
	result.Done = []string{"the person is done"}
	return result, p.afterSteps(result.Done, err)
}
