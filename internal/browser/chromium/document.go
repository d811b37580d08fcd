package chromium

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/chromedp/cdproto/runtime"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

type document struct {
	tab     *tab
	frame   *frame
	parent  *document
	session cdp.Session
	// world is unique across processes; context is the same world's short id.
	world   string
	context runtime.ExecutionContextID
	// rootsRevealed is true if the script has been given the closed roots of the markup.
	rootsRevealed atomic.Bool
}

func (d *document) ID() string    { return d.world }
func (d *document) Frame() string { return string(d.frame.id) }

func (d *document) Parent() engine.Document {
	if d.parent == nil {
		return nil
	}
	return d.parent
}

func (d *document) Call(ctx context.Context, method string, args, result any) error {
	// The answer travels as one string: Chrome's own serializer is slower and limits depth.
	answer, err := d.invoke(ctx, "async (method, args) => JSON.stringify(await reins.call(method, args) ?? null)", method,
		args)
	if err != nil || result == nil {
		return err
	}
	var text string
	if err := cdp.Decode(answer.Value, &text); err != nil {
		return err
	}
	return cdp.Decode([]byte(text), result)
}

func (d *document) invoke(ctx context.Context, function, method string, args any) (*runtime.RemoteObject, error) {
	answer, err := d.callFunction(ctx, runtime.CallFunctionOnParams{
		FunctionDeclaration: function,
		Arguments:           arguments(method, args),
		AwaitPromise:        new(true),
	})
	if err != nil {
		return nil, documentError(err)
	}
	if thrown := answer.ExceptionDetails; thrown != nil {
		return nil, fmt.Errorf("the page script failed in %s: %q", method, exceptionText(thrown))
	}
	return answer.Result, nil
}

func (d *document) Load(ctx context.Context, body string) error {
	answer, err := d.callFunction(ctx, runtime.CallFunctionOnParams{FunctionDeclaration: "function () {" + body + "\n}"})
	if err == nil && answer.ExceptionDetails != nil {
		return &engine.ScriptError{Message: exceptionText(answer.ExceptionDetails)}
	}
	return documentError(err)
}

func arguments(values ...any) []*runtime.CallArgument {
	list := make([]*runtime.CallArgument, len(values))
	for i, value := range values {
		encoded, _ := json.Marshal(value) // Arguments are plain data of our own.
		list[i] = &runtime.CallArgument{Value: encoded}
	}
	return list
}

func (d *document) release(object *runtime.RemoteObject) {
	if object != nil && object.ObjectID != "" {
		cdp.Send(d.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: object.ObjectID})
	}
}

// Chrome has no error code for a document that went away, only these phrases.
var gonePhrases = []string{
	"Cannot find context", "uniqueContextId not found", "context was destroyed", "navigated or closed",
	"Frame with the given id", "No node with given id", "does not belong to the document",
	"Session with given id not found", "Promise was collected", "Not attached to an active page",
}

func documentError(err error) error {
	refusal, ok := errors.AsType[*cdp.Error](err)
	if ok &&
		slices.ContainsFunc(gonePhrases, func(phrase string) bool { return strings.Contains(refusal.Message, phrase) }) {
		return engine.ErrDocumentGone
	}
	return err
}

func (d *document) Eval(ctx context.Context, source string) (json.RawMessage, error) {
	if dialect := d.tab.browser.dialect; dialect != nil && dialect.onlyExpressions {
		return d.evalAsExpression(ctx, source)
	}
	d.tab.browser.mu.Lock()
	world := d.frame.pageWorld
	d.tab.browser.mu.Unlock()
	// REPL mode allows a top-level await, and declaring the same name in a later call.
	evaluated, err := ask(ctx, d.tab, d.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: source, UniqueContextID: world, ReplMode: new(true), AwaitPromise: new(true), UserGesture: new(true),
	})
	if oversize, ok := errors.AsType[*cdp.OversizeError](err); ok {
		// Only a string comes whole with this answer.
		_, oversize.Text, _ = bytes.Cut(oversize.Head, []byte(`"type":"string","value":`))
	}
	if err != nil {
		return nil, documentError(err)
	}
	value := evaluated.Result
	defer d.release(value)
	switch {
	case evaluated.ExceptionDetails != nil:
		return nil, &engine.ScriptError{Message: exceptionText(evaluated.ExceptionDetails)}
	case value.ObjectID != "":
		return d.serialize(ctx, value)
	case value.UnserializableValue == "-0":
		return json.RawMessage("0"), nil
	case value.UnserializableValue != "":
		return json.Marshal(strings.TrimSuffix(string(value.UnserializableValue), "n"))
	case len(value.Value) == 0:
		return json.RawMessage("null"), nil
	default:
		return json.RawMessage(value.Value), nil
	}
}

func (d *document) serialize(ctx context.Context, value *runtime.RemoteObject) (json.RawMessage, error) {
	answer, err := ask(ctx, d.tab, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "async function () { 'use strict';\n" + engine.ToJSON() + "return toJSON(await this); }",
		ObjectID:            value.ObjectID, AwaitPromise: new(true),
	})
	if err != nil {
		return nil, documentError(err)
	}
	if answer.ExceptionDetails != nil {
		return nil, &engine.ScriptError{Message: exceptionText(answer.ExceptionDetails)}
	}
	var text string
	if cdp.Decode(answer.Result.Value, &text) != nil || !json.Valid([]byte(text)) {
		return nil, &engine.ScriptError{Message: "the page has replaced the built-ins that write its result as JSON"}
	}
	return json.RawMessage(text), nil
}
