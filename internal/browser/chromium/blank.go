package chromium

import (
	"context"

	"github.com/chromedp/cdproto/page"

	"github.com/reins/reins/internal/browser/cdp"
)

// scripts lists the scripts that every document gets, in order. If now is set, they also run in existing documents.
func (b *Browser) scripts(now bool) []page.AddScriptToEvaluateOnNewDocumentParams {
	return []page.AddScriptToEvaluateOnNewDocumentParams{
		{Source: b.options.Script, WorldName: b.world, RunImmediately: &now}, {Source: b.options.Hook, RunImmediately: &now},
	}
}

// prepareBlank runs the scripts in a new tab's blank page when that page is first used. Nearly every tab navigates
// away unseen, and compiling them there would add 5% to a cold start.
func (t *tab) prepareBlank(ctx context.Context) error {
	t.browser.mu.Lock()
	bare := t.bare && t.commits == 0 && t.top.document == nil && !t.top.navigating()
	t.bare = t.bare && !bare
	t.browser.mu.Unlock()
	if !bare {
		return nil
	}
	// Once begun it must finish, or the page would stay without them, and later ones get them twice.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), contextTimeout)
	defer cancel()
	for _, script := range t.browser.scripts(true) {
		added, err := ask(ctx, t, t.session, page.AddScriptToEvaluateOnNewDocument, script)
		if err != nil {
			return err
		}
		cdp.Send(t.session, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams(added))
	}
	return nil
}
