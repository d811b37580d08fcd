package engine

import (
	"context"
	"time"
)

// TouchStep is how long a finger takes from one point of its path to the next.
const TouchStep = 16 * time.Millisecond

// TouchRest is how long a finger rests before it lifts, so that a swipe does not turn into a fling.
const TouchRest = 150 * time.Millisecond

// Toucher is a tab that may have a touch screen.
type Toucher interface {
	// Touch puts a finger on the first point of the top viewport, moves it through the others and lifts it.
	Touch(ctx context.Context, path ...Point) error
}

// NoTouchScreen is the limit of a Toucher that has no touch screen just now.
var NoTouchScreen = Limit{Reason: "this browser has no touch screen", Total: true}
