package engine

import (
	"context"
	"io"
)

// Tracer is a tab whose work can be traced, with that of its frames and workers.
type Tracer interface {
	// StartTrace with scriptsOnly leaves out rendering, requests and screenshots.
	StartTrace(ctx context.Context, scriptsOnly bool) error
	// StopTrace streams JSON in the Trace Event Format. Cut tells that the browser's buffer filled up.
	StopTrace(ctx context.Context) (trace io.ReadCloser, cut bool, err error)
}

// VideoSource is a tab that can announce what it shows, as Painted and Pointed events.
type VideoSource interface {
	Video(ctx context.Context, on bool) error
}

// Painted is a new screenshot of a tab's viewport.
type Painted struct {
	JPEG []byte
	// Width is how many CSS pixels the screenshot shows across.
	Width float64
}

// Pointed is mouse input to a tab that is being recorded.
type Pointed struct {
	PointerEvent
}

func (Painted) event() {}
func (Pointed) event() {}
