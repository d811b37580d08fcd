package chromium

import (
	"cmp"
	"context"
	"io"

	stream "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/tracing"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// traceBuffer bounds a trace in Chrome, in KiB.
const traceBuffer = 200 << 10

func (t *tab) StartTrace(ctx context.Context, scriptsOnly bool) error {
	categories := []string{
		"devtools.timeline", "disabled-by-default-devtools.timeline", "disabled-by-default-v8.cpu_profiler", "v8",
		"v8.execute", "blink.user_timing",
	}
	if !scriptsOnly {
		categories = append(categories, "loading", "latencyInfo", "blink.console",
			"disabled-by-default-devtools.timeline.frame", "disabled-by-default-devtools.timeline.stack",
			"disabled-by-default-devtools.screenshot")
	}
	_, err := ask(ctx, t, t.session, tracing.Start, tracing.StartParams{
		TransferMode: "ReturnAsStream",
		TraceConfig: &tracing.TraceConfig{
			IncludedCategories: categories, ExcludedCategories: []string{"*"}, TraceBufferSizeInKb: traceBuffer,
		},
	})
	return err
}

func (t *tab) traceEnded(e tracing.EventTracingComplete) { t.trace = &e }

func (t *tab) StopTrace(ctx context.Context) (io.ReadCloser, bool, error) {
	// Discard a trace that an earlier call gave up waiting for.
	t.takeTrace()
	if _, err := cdp.Call(ctx, t.session, tracing.End, none); err != nil {
		return nil, false, documentError(translate(err))
	}
	var ended *tracing.EventTracingComplete
	err := t.await(ctx, func(state engine.TabState) bool {
		ended = t.takeTrace()
		return ended != nil || state.Lost != nil
	})
	if ended == nil {
		return nil, false, cmp.Or(err, engine.ErrDocumentGone)
	}
	return &streamReader{ctx: ctx, session: t.session, handle: ended.Stream}, ended.DataLossOccurred, nil
}

func (t *tab) takeTrace() *tracing.EventTracingComplete {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	ended := t.trace
	t.trace = nil
	return ended
}

// streamReader reads a file of Chrome's, a piece at a time.
type streamReader struct {
	ctx     context.Context
	session cdp.Session
	handle  stream.StreamHandle
	piece   stream.ReadResult
}

func (r *streamReader) Read(into []byte) (n int, err error) {
	const pieceSize = 1 << 20
	for len(r.piece.Data) == 0 {
		if r.piece.EOF {
			return 0, io.EOF
		}
		if r.piece, err = cdp.Call(
			r.ctx, r.session, stream.Read, stream.ReadParams{Handle: r.handle, Size: pieceSize},
		); err != nil {
			return 0, translate(err)
		}
	}
	n = copy(into, r.piece.Data)
	r.piece.Data = r.piece.Data[n:]
	return n, nil
}

func (r *streamReader) Close() error {
	cdp.Send(r.session, stream.Close, stream.CloseParams{Handle: r.handle})
	return nil
}
