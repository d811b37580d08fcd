package chromium

import (
	"context"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"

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
	t.browser.options.Listen(engine.ChooserOpened{
		Tab:      t,
		Multiple: e.Mode == page.FileChooserOpenedModeSelectMultiple,
		Choose: func(ctx context.Context, paths []string) error {
			_, err := ask(ctx, t, session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, BackendNodeID: e.BackendNodeID})
			return documentError(err)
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
	_, err = ask(ctx, t, d.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, ObjectID: element.ObjectID})
	return documentError(err)
}
