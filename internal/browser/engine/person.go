package engine

import (
	"context"
	"fmt"
)

// ErrTabUnshared is a tab that a person has stopped sharing or has closed, which cannot be told apart.
var ErrTabUnshared = fmt.Errorf("%w, or is no longer shared", ErrTabClosed)

// Asker is a browser that may have a person in front of it.
type Asker interface {
	// Ask shows a message where no page can forge the answer, and waits until the person is done or declines.
	Ask(ctx context.Context, message string) (done bool, err error)
}
