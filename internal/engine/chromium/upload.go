package chromium

import (
	"context"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/engine"
)

func catchChoosers(session cdp.Session, catch bool) cdp.Waiter {
	return cdp.Send(session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: catch})
}

func (t *tab) CatchChoosers(ctx context.Context, catch bool) error {
	if !t.browser.options.Headed {
		return nil
	}
	documents, _ := t.listDocuments()
	return t.race(ctx, func(ctx context.Context) error {
		calls := make([]cdp.Waiter, len(documents))
		for i, each := range documents {
			calls[i] = catchChoosers(each.session, catch)
		}
		return cdp.WaitAll(ctx, calls...)
	})
}

func (t *tab) chooserOpened(session cdp.Session, e page.EventFileChooserOpened) {
	var world runtime.ExecutionContextID
	if in := t.frames[e.FrameID]; in != nil && in.document != nil {
		world = in.document.context
	}
	t.browser.options.Listen(engine.ChooserOpened{
		Tab:      t,
		Multiple: e.Mode == page.FileChooserOpenedModeSelectMultiple,
		Choose: func(ctx context.Context, paths []string) error {
			resolved, err := ask(ctx, t, session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: e.BackendNodeID, ExecutionContextID: world})
			if err != nil {
				return documentError(err)
			}
			defer cdp.Send(session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: resolved.Object.ObjectID})
			return fileInput{t, session, resolved.Object.ObjectID}.fill(ctx, paths)
		},
	})
}

func (t *tab) SetFiles(ctx context.Context, in engine.Document, method string, args any, paths []string) error {
	d, ok := in.(*document)
	if !ok {
		return engine.ErrDocumentGone
	}
	element, err := d.invoke(ctx, "(method, args) => reins.call(method, args)", method, args)
	if err != nil {
		return err
	}
	defer d.release(element)
	return fileInput{t, d.session, element.ObjectID}.fill(ctx, paths)
}
