package chromium

import (
	"context"
	"errors"
	"strconv"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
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
	withInput := func(ctx context.Context, use func(fileInput) error) error {
		resolved, err := ask(ctx, t, session, dom.ResolveNode,
			dom.ResolveNodeParams{BackendNodeID: e.BackendNodeID, ExecutionContextID: world})
		if err != nil {
			return documentError(err)
		}
		defer cdp.Send(session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: resolved.Object.ObjectID})
		return use(fileInput{t, session, resolved.Object.ObjectID})
	}
	t.browser.options.Listen(engine.ChooserOpened{
		Tab: t,
		Takes: func(ctx context.Context) (kinds engine.FileKinds, err error) {
			kinds.Multiple = e.Mode == page.FileChooserOpenedModeSelectMultiple
			err = withInput(ctx, func(input fileInput) error {
				answer, err := input.call(ctx, "takesFolder")
				kinds.Folder = err == nil && string(answer.Value) == "true"
				return err
			})
			return kinds, err
		},
		Choose: func(ctx context.Context, paths []string) error {
			return withInput(ctx, func(input fileInput) error { return input.upload(ctx, paths) })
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
	return fileInput{t, d.session, element.ObjectID}.upload(ctx, paths)
}

func (t *tab) PathOf(ctx context.Context, in engine.Document, method string) (string, error) {
	d, ok := in.(*document)
	if !ok {
		return "", engine.ErrDocumentGone
	}
	file, err := d.invoke(ctx, "async (method, args) => (await reins.call(method, args)).value", method, nil)
	if err != nil || file.ObjectID == "" {
		return "", err
	}
	defer d.release(file)
	info, err := ask(ctx, t, d.session, dom.GetFileInfo, dom.GetFileInfoParams{ObjectID: file.ObjectID})
	return info.Path, err
}

// upload gives the input its files and reads them back, since Chrome drops some without a word.
func (f fileInput) upload(ctx context.Context, paths []string) error {
	if f.tab.browser.dialect != nil {
		return f.fill(ctx, paths)
	}
	wanted, err := files.Within(paths...)
	if err != nil {
		return err
	}
	if _, err := f.call(ctx, "watch"); err != nil {
		return err
	}
	if err := f.fill(ctx, paths); err != nil {
		return err
	}
	answer, err := f.call(ctx, "received", files.IsFolder(paths[0]))
	// A page that navigates or opens a dialog at once has received the files.
	if errors.Is(err, engine.ErrDocumentGone) || errors.Is(err, engine.ErrDialog) {
		return nil
	} else if err != nil {
		return err
	}
	if got := string(answer.Value); got != strconv.Itoa(len(wanted)) {
		return fault.New(fault.Rejected, "the input took %s of the %d files", got, len(wanted)).
			WithHint("check that the browser can read them")
	}
	return nil
}
