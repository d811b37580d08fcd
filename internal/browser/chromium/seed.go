package chromium

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/chromedp/cdproto/page"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// seed is session storage that is written once its tab reaches its origin, since no other tab can write it.
type seed struct {
	items  []engine.Item
	script page.ScriptIdentifier
}

func (t *tab) seed(ctx context.Context, origin string, items []engine.Item) error {
	encoded, _ := json.Marshal(items) // It is plain data.
	source := fmt.Sprintf(
		"if (self === top && self.origin === %q) for (const {name, value} of %s) sessionStorage.setItem(name, value);",
		origin, encoded)
	if state, _ := t.State(); engine.Origin(state.URL) == origin && state.LoadError == nil {
		documents, err := t.Documents(ctx)
		if err != nil {
			return err
		}
		return documents[0].Load(ctx, source)
	}
	added, err := ask(ctx, t, t.session, page.AddScriptToEvaluateOnNewDocument,
		page.AddScriptToEvaluateOnNewDocumentParams{Source: source, WorldName: "reins-seed"})
	if err != nil {
		return err
	}
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	if t.seedDelivered(origin); t.seeds == nil {
		t.seeds = map[string]seed{}
	}
	t.seeds[origin] = seed{items, added.Identifier}
	return nil
}

// seedDelivered drops a seed once it is written, so that a later page does not overwrite what the first has changed.
func (t *tab) seedDelivered(origin string) {
	if waiting, ok := t.seeds[origin]; ok {
		delete(t.seeds, origin)
		cdp.Send(t.session, page.RemoveScriptToEvaluateOnNewDocument,
			page.RemoveScriptToEvaluateOnNewDocumentParams{Identifier: waiting.script})
	}
}
