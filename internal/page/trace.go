package page

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/reins/reins/internal/artifact/timeline"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/engine"
)

// TraceKind is the command that a trace belongs to. A browser runs one of either at a time.
type TraceKind string

// The kinds. A profile leaves out all but scripts.
const (
	FullTrace TraceKind = "trace"
	Profile   TraceKind = "profiler"
)

// tracePatience is how long the browser may take to hand over a full buffer.
const tracePatience = 5 * time.Minute

type runningTrace struct {
	kind   TraceKind
	tab    *tab
	tracer engine.Tracer
}

// StartTrace traces the current tab, across its navigations.
func (p *Page) StartTrace(ctx context.Context, kind TraceKind) error {
	if running := p.browser.trace; running != nil && p.browser.tabByID(running.tab.id) != nil {
		return fault.New(fault.Rejected, "`%s start` is running already", running.kind).
			WithHint("end it with `%s stop PATH`", running.kind)
	}
	tracer, err := engine.Tracing.In(p.tab.Tab)
	if err != nil {
		return err
	}
	ctx, cancel := p.Bounded(ctx)
	defer cancel()
	// A start that is only late still happens, and must be one that can be stopped.
	if err = tracer.StartTrace(ctx, kind == Profile); err == nil || ctx.Err() != nil {
		p.browser.trace = &runningTrace{kind, p.tab, tracer}
	}
	return err
}

// StopTrace streams the trace to a file. If the file cannot be created, the trace goes on.
func (p *Page) StopTrace(ctx context.Context, kind TraceKind, path string) (summary timeline.Summary, err error) {
	running := p.browser.trace
	if running == nil {
		return summary, fault.New(fault.Rejected, "there is no %s to stop", kind).WithHint("begin with `%s start`", kind)
	} else if running.kind != kind {
		return summary, fault.New(fault.Rejected, "what runs is `%s start`", running.kind).
			WithHint("end it with `%s stop PATH`", running.kind)
	}
	ctx, cancel := context.WithTimeout(ctx, tracePatience)
	defer cancel()
	err = files.WriteWith(path, files.Private, func(out io.Writer) error {
		p.browser.trace = nil
		trace, cut, err := running.tracer.StopTrace(ctx)
		if errors.Is(err, engine.ErrDocumentGone) || err != nil && p.browser.tabByID(running.tab.id) == nil {
			return fault.New(fault.NotFound, "tab %s is gone, and its trace with it", running.tab.id).
				WithHint("stop a trace before its tab closes")
		} else if err != nil {
			return err
		}
		defer trace.Close()
		read, err := p.copyTrace(out, trace, strings.ToLower(filepath.Ext(path)))
		if err == nil {
			view, done := p.locatingView(ctx)
			defer done()
			summary = read.Summary(path, cut, view)
		}
		return err
	})
	return summary, err
}

func (p *Page) copyTrace(out io.Writer, trace io.Reader, extension string) (*timeline.Timeline, error) {
	hide := p.Credentials().HideJSON
	switch extension {
	case ".cpuprofile":
		read, err := timeline.Copy(io.Discard, trace, hide)
		if err != nil {
			return nil, err
		}
		return read, read.WriteProfile(out)
	case ".gz":
		packed := gzip.NewWriter(out)
		read, err := timeline.Copy(packed, trace, hide)
		return read, errors.Join(err, packed.Close())
	default:
		return timeline.Copy(out, trace, hide)
	}
}
