package chromium

import (
	"context"
	"slices"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

type frame struct {
	id          protocol.FrameID
	parent      *frame
	children    []*frame
	document    *document
	url, origin string
	// pageWorld is the unique id of the context in which the page's own scripts run.
	pageWorld string
	// introduced is true if the parent's script knows which element holds this frame.
	introduced bool

	expected        bool
	loader          protocol.LoaderID
	navigationStart time.Time
}

func (t *tab) addFrame(id, parentID protocol.FrameID) {
	if parent := t.frames[parentID]; parent != nil && t.frames[id] == nil {
		t.frames[id] = &frame{id: id, parent: parent}
		parent.children = append(parent.children, t.frames[id])
	}
}

func (t *tab) removeChildren(parent *frame) {
	for _, child := range parent.children {
		t.removeChildren(child)
		delete(t.frames, child.id)
	}
	parent.children = nil
}

func (t *tab) handleFrame(session cdp.Session, event cdp.Event) bool {
	switch event.Method {
	case page.FrameAttached.Method:
		on(event, func(e page.EventFrameAttached) { t.addFrame(e.FrameID, e.ParentFrameID) })
	case page.FrameDetached.Method:
		on(event, t.frameDetached)
	case runtime.ExecutionContextCreated.Method:
		on(event, func(e runtime.EventExecutionContextCreated) { t.contextCreated(session, e.Context) })
	case runtime.ExecutionContextDestroyed.Method:
		on(event, func(e runtime.EventExecutionContextDestroyed) {
			t.forgetDocuments(func(d *document) bool { return d.world == e.ExecutionContextUniqueID })
		})
	case runtime.ExecutionContextsCleared.Method:
		t.forgetSession(session.ID)
	default:
		return false
	}
	return true
}

func (t *tab) frameDetached(e page.EventFrameDetached) {
	// A swap only moves the frame to another process.
	gone := t.frames[e.FrameID]
	if gone == nil || gone.parent == nil || e.Reason == page.FrameDetachedReasonSwap {
		return
	}
	t.removeChildren(gone)
	delete(t.frames, gone.id)
	gone.parent.children = slices.DeleteFunc(gone.parent.children, func(child *frame) bool { return child == gone })
}

func (t *tab) contextCreated(session cdp.Session, context *runtime.ExecutionContextDescription) {
	var about struct {
		FrameID   protocol.FrameID `json:"frameId"`
		IsDefault bool             `json:"isDefault"`
	}
	if cdp.Decode(context.AuxData, &about) != nil {
		return
	}
	switch owner := t.frames[about.FrameID]; {
	case owner == nil:
	case t.browser.dialect != nil:
		if about.IsDefault && owner == t.top {
			t.newPlainDocument(context.ID)
		}
	case about.IsDefault:
		owner.pageWorld, owner.origin = context.UniqueID, context.Origin
	case context.Name == t.browser.world:
		owner.document = &document{tab: t, frame: owner, session: session, world: context.UniqueID, context: context.ID}
		if owner.parent != nil {
			owner.document.parent = owner.parent.document
			// A frame that moves to a process of its own may have committed there before anyone listened.
			if outer := owner.parent.document; outer != nil && outer.session != session &&
				t.requests[requestOf(owner.loader)] == nil {
				owner.endNavigation()
			}
		}
	}
}

func (t *tab) forgetSession(id string) {
	t.forgetDocuments(func(d *document) bool { return d.session.ID == id })
}

func (t *tab) forgetDocuments(matches func(*document) bool) {
	for _, each := range t.frames {
		if each.document != nil && matches(each.document) {
			each.document = nil
		}
	}
}

func (t *tab) Documents(ctx context.Context) ([]engine.Document, error) {
	t.browser.renewDownloads()
	if err := t.prepareBlank(ctx); err != nil {
		return nil, err
	}
	var documents, strangers []*document
	err := t.race(ctx, func(ctx context.Context) error {
		return t.await(ctx, func(engine.TabState) bool {
			if t.isJoining() {
				return false
			}
			documents, strangers = t.listDocuments()
			return len(documents) > 0
		})
	})
	if err != nil {
		return nil, err
	}
	for _, stranger := range strangers {
		if err := stranger.parent.bestEffort(ctx, stranger.introduce); err != nil {
			return nil, err
		}
	}
	listed := make([]engine.Document, len(documents))
	for i, each := range documents {
		if err := each.revealRootsOnce(ctx); err != nil {
			return nil, err
		}
		listed[i] = each
	}
	return listed, nil
}

func (t *tab) listDocuments() (documents, strangers []*document) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	for queue := []*frame{t.top}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if next.document == nil || next.parent != nil && next.document.parent != next.parent.document {
			continue
		}
		documents = append(documents, next.document)
		if next.parent != nil && !next.introduced {
			strangers = append(strangers, next.document)
		}
		queue = append(queue, next.children...)
	}
	return documents, strangers
}
