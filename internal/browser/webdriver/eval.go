package webdriver

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/reins/reins/internal/browser/engine"
)

// evaluating gives null where eval cannot be used: the page's policy forbids it, or the source awaits.
const evaluating = `try { new window.Function(args); } catch { return null; }
return link.toJSON(await window.eval(args));`

func (d *document) Eval(ctx context.Context, source string) (json.RawMessage, error) {
	var text *string
	err := d.run(ctx, evaluating, source, &text)
	if err == nil && text == nil {
		// A driver refuses what does not parse before any of it has run.
		for _, body := range engine.FunctionBodies(source) {
			err = d.run(ctx, "return link.toJSON(await (async () => {"+body+"\n})())", nil, &text)
			if !isRefusal(err, "javascript error") {
				break
			}
		}
	}
	switch {
	case isRefusal(err, "javascript error"):
		return nil, &engine.ScriptError{Message: "SyntaxError: " + strings.TrimPrefix(err.Error(), "javascript error: ")}
	case err != nil:
		return nil, err
	case text == nil || !json.Valid([]byte(*text)):
		return nil, &engine.ScriptError{Message: "the page has replaced the built-ins that write its result as JSON"}
	}
	return json.RawMessage(*text), nil
}
