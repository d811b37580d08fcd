package webdriver

import (
	"context"
	"encoding/json"
	"strings"
	"unicode"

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
		for _, body := range functionBodies(source) {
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

// functionBodies lists the ways to have a function return the value of the source's last
// statement, the likeliest first.
func functionBodies(source string) []string {
	const mostTries = 40
	source = strings.TrimRightFunc(source, func(r rune) bool { return r == ';' || unicode.IsSpace(r) })
	bodies := []string{"return (" + source + "\n)"}
	for at := len(source) - 1; at > 0 && len(bodies) < mostTries; at-- {
		last := strings.TrimSpace(source[at+1:])
		// A line that begins with a bracket or an operator goes on with the one before.
		if source[at] == ';' || source[at] == '\n' && unicode.IsLetter(rune(last[0])) {
			bodies = append(bodies, source[:at+1]+"\nreturn ("+last+"\n)")
		}
	}
	return append(bodies, source)
}
