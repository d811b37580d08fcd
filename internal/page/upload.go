package page

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/locator"
)

// Upload gives files, or one folder, to a file input, or to the chooser that a click on the target opens.
func (p *Page) Upload(ctx context.Context, target locator.Target, paths []string) (Acted, error) {
	uploader, err := engine.Uploading.In(p.tab.Tab)
	if err != nil {
		return Acted{}, err
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = filepath.Base(path)
	}
	return p.act(ctx, func(a *action) error {
		a.chooserExpected = true
		var ready field
		err := a.withElement(ctx, target, Lookup{}, func(ctx context.Context, found Element) (err error) {
			if ready, err = a.prepare(ctx, found, false); err != nil || ready.Kind != "file" {
				ready.Element = found
				return err
			}
			takes, err := Ask(ctx, ready.Element, jsFileKinds())
			if err != nil {
				return err
			} else if err := vetFiles(ready.Element, takes, paths); err != nil {
				return err
			}
			if err := a.arm(ctx, gesture{target: ready.Element, edits: true}); err != nil {
				return err
			}
			return uploader.SetFiles(ctx, ready.Document, "fileInput", Args{"record": ready.Node.Record}, paths)
		})
		if err == nil && ready.Kind != "file" {
			err = a.uploadByChooser(ctx, uploader, ready.Element, paths)
		}
		if err == nil {
			a.done = append(a.done, "uploaded "+display.Shorten(display.QuoteAll(names, ", "),
				500)+" to "+a.Describe(ready.Node))
		}
		return err
	})
}

func (a *action) uploadByChooser(ctx context.Context, uploader engine.Uploader, button Element, paths []string) error {
	if err := uploader.CatchChoosers(ctx, true); err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), AnswerGrace)
		defer cancel()
		_ = uploader.CatchChoosers(ctx, false)
	}()
	if err := a.clickOn(ctx, button); err != nil {
		return err
	}
	var chooser *engine.ChooserOpened
	opened, err := a.awaitEvent(ctx, min(a.options.Timeout, a.options.Settle), func() bool {
		chooser = a.tab.chooser
		return chooser != nil
	})
	switch {
	case err != nil:
		return err
	case !opened:
		return rejected(button, "was clicked, but opened no file chooser",
			"name the file input, or the button that asks for a file")
	}
	ctx, cancel := a.Bounded(ctx)
	defer cancel()
	takes, err := chooser.Takes(ctx)
	if err != nil {
		return err
	} else if err := vetFiles(button, takes, paths); err != nil {
		return err
	}
	return chooser.Choose(ctx, paths)
}

// vetFiles refuses what an input would drop without a word.
func vetFiles(input Element, takes engine.FileKinds, paths []string) error {
	hasFolder := slices.ContainsFunc(paths, files.IsFolder)
	switch {
	case takes.Folder && (!hasFolder || len(paths) > 1):
		return rejected(input, "takes one folder, and not files", "name the folder")
	case !takes.Folder && hasFolder:
		return rejected(input, "takes files, and not a folder", "name the files themselves")
	case !takes.Multiple && len(paths) > 1:
		return rejected(input, "takes only one file", "upload them one at a time")
	}
	return nil
}

// awaitEvent waits until happened, which runs under the browser's lock, is true.
func (p *Page) awaitEvent(ctx context.Context, limit time.Duration, happened func() bool) (bool, error) {
	timeout := time.After(limit)
	for {
		p.browser.mu.Lock()
		done, event := happened(), p.browser.changed
		p.browser.mu.Unlock()
		state, changed := p.tab.State()
		switch {
		case done:
			return true, nil
		case state.Lost != nil:
			return false, state.Lost
		case state.Dialog != nil:
			return false, engine.ErrDialog
		}
		select {
		case <-event:
		case <-changed:
		case <-timeout:
			return false, nil
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
}
