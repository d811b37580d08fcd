package page

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/snapshot"
)

// frameTimeout keeps one stuck frame from another process from holding up the whole page.
const frameTimeout = 2 * time.Second

// FrameContext bounds a call to an inner frame, beyond the time that the call is meant to take.
func FrameContext(ctx context.Context, expected time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, expected+frameTimeout)
}

// FrameFailed is true if an error concerns only one inner frame, which is then passed over.
func FrameFailed(ctx context.Context, err error) bool {
	return isGone(err) || errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil
}

// InEach runs visit in all documents at once. The first is the one that matters; a later
// one that is gone or stuck gives the zero result.
func InEach[R any](
	ctx context.Context, documents []engine.Document, visit func(context.Context, engine.Document) (R, error),
) ([]R, error) {
	return InEachFor(ctx, 0, documents, visit)
}

// InEachFor is InEach for a call that is expected to take some time in each document.
func InEachFor[R any](
	ctx context.Context, expected time.Duration, documents []engine.Document,
	visit func(context.Context, engine.Document) (R, error),
) ([]R, error) {
	results, failures := make([]R, len(documents)), make([]error, len(documents))
	var running sync.WaitGroup
	for i := 1; i < len(documents); i++ {
		running.Go(func() {
			limited, cancel := FrameContext(ctx, expected)
			defer cancel()
			if result, err := visit(limited, documents[i]); !FrameFailed(ctx, err) {
				results[i], failures[i] = result, err
			}
		})
	}
	if len(documents) > 0 {
		results[0], failures[0] = visit(ctx, documents[0])
	}
	running.Wait()
	if at := slices.IndexFunc(failures, func(err error) bool { return err != nil }); at >= 0 {
		return results, failures[at]
	}
	return results, nil
}

// frameCapture is one document's capture, as the page script gives it.
type frameCapture struct {
	snapshot.Capture `json:",inline"`
	KeptIDs          []int `json:"kept"`
	// Forgotten are the records that the page script has dropped.
	Forgotten []int `json:"forgotten"`
	// Loading is true if the document is still being parsed.
	Loading bool `json:"loading"`
}

// stitch captures a document, and puts into it the captures of the frames that it shows.
func (p *Page) stitch(ctx context.Context, root engine.Document, all []engine.Document,
	take func(context.Context, engine.Document) (*frameCapture, error),
) (*snapshot.Capture, error) {
	own, err := take(ctx, root)
	if err != nil {
		return nil, err
	}
	if own == nil {
		return &snapshot.Capture{}, nil
	}
	p.browser.mu.Lock() // Frames are taken at once.
	p.browser.refs.forget(root.ID(), own.Forgotten)
	p.browser.mu.Unlock()
	capture := &own.Capture
	stamp(capture.Nodes, root)
	stamp(capture.Elsewhere, root)
	capture.Kept = map[snapshot.Key]bool{}
	for _, id := range own.KeptIDs {
		capture.Kept[snapshot.Key{Document: root.ID(), ID: id}] = true
	}
	if own.Loading && len(capture.Nodes) == 0 && root.Parent() != nil {
		return nil, nil
	}
	// The root has been taken already, and only holds the place of the document that matters.
	shown := []engine.Document{root}
	for _, inner := range all {
		if inner.Parent() == root &&
			slices.ContainsFunc(capture.Nodes, func(node snapshot.Node) bool { return node.Frame == inner.Frame() }) {
			shown = append(shown, inner)
		}
	}
	// A frame that is on its way to another process has no document to ask.
	for i := range capture.Nodes {
		if node := &capture.Nodes[i]; node.Role == "iframe" {
			node.Remark = notAnswering
		}
	}
	inner, err := InEach(ctx, shown, func(ctx context.Context, document engine.Document) (*snapshot.Capture, error) {
		if document == root {
			return nil, nil
		}
		return p.stitch(ctx, document, all, take)
	})
	for i := 1; i < len(shown); i++ {
		embed(capture, shown[i].Frame(), inner[i])
	}
	return capture, err
}

// notAnswering marks a frame whose content is not known, because it is stuck or has not arrived yet.
const notAnswering = "(not answering)"

func embed(outer *snapshot.Capture, frame string, inner *snapshot.Capture) {
	at := slices.IndexFunc(outer.Nodes, func(node snapshot.Node) bool { return node.Frame == frame })
	owner := &outer.Nodes[at]
	if inner == nil || owner.Sourced && inner.URL == "about:blank" && len(inner.Nodes) == 0 {
		return
	}
	owner.Remark = ""
	for i := range inner.Nodes {
		node := &inner.Nodes[i]
		node.Depth += owner.Depth + 1
		if owner.Y < 0 {
			node.Y = owner.Y
		} else if owner.Y > 0 {
			node.Y = owner.Y + max(node.Y, 0)
		}
	}
	outer.Nodes = slices.Insert(outer.Nodes, at+1, inner.Nodes...)
	outer.Elsewhere = append(outer.Elsewhere, inner.Elsewhere...)
	outer.Changed, outer.Messages = outer.Changed || inner.Changed, append(outer.Messages, inner.Messages...)
	outer.Above, outer.Below = outer.Above || inner.Above, outer.Below || inner.Below
	for key := range inner.Kept {
		outer.Kept[key] = true
	}
}

// Capture reads the page, or one element of it, with its frames.
func (p *Page) Capture(ctx context.Context, scope *Element, with Args) (*snapshot.Capture, error) {
	documents, err := p.Documents(ctx)
	if err != nil {
		return nil, err
	}
	root := documents[0]
	if scope != nil {
		root = scope.Document
	}
	return p.stitch(ctx, root, documents, func(ctx context.Context, document engine.Document) (*frameCapture, error) {
		options := Args{"budget": p.options.Budget}
		for name, value := range with {
			options[name] = value
		}
		if scope != nil && document == root {
			options["scope"] = scope.Node.Record
		}
		return Call(ctx, document, jsCapture(options))
	})
}
