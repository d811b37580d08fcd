package chromium

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// This file runs the page script for a Dialect. Isolated worlds and unique context ids cannot be
// relied on there, so the script lives in the top page's own world, and is told which document it is in.

const otherDocument = "reins: another document"

// thrownMark begins a result that stands for an exception, since not every engine reports those.
const thrownMark = "reins caught: "

func catching(statements string) string {
	return "try {" + statements + "\n} catch (error) { return '" + thrownMark + "' + error; }"
}

func caught(result *runtime.RemoteObject) *runtime.ExceptionDetails {
	var text string
	if result == nil || !strings.HasPrefix(string(result.Value), `"`+thrownMark) ||
		cdp.Decode(result.Value, &text) != nil {
		return nil
	}
	return &runtime.ExceptionDetails{Text: text[len(thrownMark):]}
}

// evalAsExpression is Eval for an engine that takes only expressions. Each form is parsed before any of it runs.
func (d *document) evalAsExpression(ctx context.Context, source string) (json.RawMessage, error) {
	forms, _ := json.Marshal(append([]string{source}, engine.FunctionBodies(source)...)) // They are strings.
	const running = `const parse = (Kind, body) => { try { return new Kind(body); } catch {} };
		if (parse(Function, source)) return toJSON(await (0, eval)(source));
		const Async = (async () => {}).constructor;
		return toJSON(await new Async(bodies.find((body) => parse(Async, body)) ?? source)());`
	answer, err := ask(ctx, d.tab, d.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: fmt.Sprintf("(async (source, ...bodies) => {%s\n%s})(...%s)", engine.ToJSON(), catching(running), forms),
		ContextID:  d.context, AwaitPromise: new(true), ReturnByValue: new(true),
	})
	if err != nil {
		return nil, documentError(err)
	}
	if thrown := cmp.Or(answer.ExceptionDetails, caught(answer.Result)); thrown != nil {
		return nil, &engine.ScriptError{Message: exceptionText(thrown)}
	}
	var text string
	if answer.Result == nil || cdp.Decode(answer.Result.Value, &text) != nil || !json.Valid([]byte(text)) {
		return nil, &engine.ScriptError{Message: "the engine gave no result"}
	}
	return json.RawMessage(text), nil
}

// deleting has the next key delete in a field by script, unless the page prevents that.
const deleting = `addEventListener('keydown', (event) => {
	const field = event.composedPath()[0], forward = event.key === 'Delete';
	if (event.defaultPrevented || !/^(Delete|Backspace)$/.test(event.key) || field.readOnly) return;
	if (!/^(input|textarea)$/.test(field.localName)) return;
	event.preventDefault();
	const { value } = field, start = field.selectionStart ?? 0, end = field.selectionEnd ?? value.length;
	const [before, after] = [[...value.slice(0, start)], [...value.slice(end)]];
	if (start === end) forward ? after.shift() : before.pop();
	Reflect.set(Object.getPrototypeOf(field), 'value', before.concat(after).join(''), field);
	if (field.selectionStart !== null) field.setSelectionRange(before.join('').length, before.join('').length);
	const inputType = forward ? 'deleteContentForward' : 'deleteContentBackward';
	field.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true, inputType }));
}, { once: true })`

// plainKey adapts a key to an engine with plainKeys.
func (t *tab) plainKey(ctx context.Context, params *input.DispatchKeyEventParams) {
	if dialect := t.browser.dialect; dialect == nil || !dialect.plainKeys || params.Type != "rawKeyDown" {
		return
	}
	if params.Type = "keyDown"; params.Key == "Delete" || params.Key == "Backspace" {
		// If this fails, so does the key.
		_ = cdp.Send(t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: deleting}).Wait(ctx)
	}
}

func (b *Browser) plainScript() string {
	// The script keeps the timers as they are before the hook wraps them, or it would wait for its own.
	return "if (self === top && !globalThis.reins?.call) {\n{const {setTimeout, clearTimeout, requestAnimationFrame} = " +
		"globalThis;\n" + b.options.Script + "}\n{" + b.options.Hook + "}\n}"
}

func (a *attachment) preparePlainly() []cdp.Waiter {
	b, session := a.browser, a.session
	calls := []cdp.Waiter{
		cdp.Send(session, page.Enable, page.EnableParams{}), cdp.Send(session, runtime.Enable, none), watchNetwork(session),
	}
	// All else works without these.
	cdp.Send(session, runtime.AddBinding, runtime.AddBindingParams{Name: noteBinding})
	cdp.Send(session, page.AddScriptToEvaluateOnNewDocument,
		page.AddScriptToEvaluateOnNewDocumentParams{Source: b.plainScript()})
	a.emulate(nil)
	return append(calls, b.addInitScripts(session)...)
}

func (t *tab) newPlainDocument(context runtime.ExecutionContextID) {
	t.top.document = &document{tab: t, frame: t.top, session: t.session, world: rand.Text(), context: context}
}

// install also adds the script in an engine that accepted it but did not run it.
func (d *document) install(ctx context.Context) error {
	b := d.tab.browser
	answer, err := ask(ctx, d.tab, d.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "(() => {" + catching(fmt.Sprintf("%s\nreins.document = %q", b.plainScript(), d.world)) + "})()",
		ContextID:  d.context, ReturnByValue: new(true),
	})
	if answer.ExceptionDetails = cmp.Or(answer.ExceptionDetails, caught(answer.Result)); err == nil &&
		answer.ExceptionDetails != nil {
		return fault.New(fault.Unsupported, "%s cannot run reins's page script: %.300q", b.dialect.Name,
			exceptionText(answer.ExceptionDetails)).
			WithHint("update it, or use Chrome")
	}
	d.rootsRevealed.Store(err == nil)
	return err
}

// callFunction runs a function in the page script's world of this very document.
func (d *document) callFunction(
	ctx context.Context, params runtime.CallFunctionOnParams,
) (runtime.CallFunctionOnResult, error) {
	b := d.tab.browser
	if b.dialect == nil {
		params.UniqueContextID = d.world
		return ask(ctx, d.tab, d.session, runtime.CallFunctionOn, params)
	}
	params.ExecutionContextID = d.context
	params.AwaitPromise = new(true)
	params.FunctionDeclaration = "async function (...values) {" + catching(fmt.Sprintf(
		"if (globalThis.reins?.document !== %q) throw new Error(%q); return await (%s)(...values);",
		d.world, otherDocument, params.FunctionDeclaration)) + "}"
	answer, err := ask(ctx, d.tab, d.session, runtime.CallFunctionOn, params)
	answer.ExceptionDetails = cmp.Or(answer.ExceptionDetails, caught(answer.Result))
	if err != nil || answer.ExceptionDetails == nil ||
		!strings.Contains(exceptionText(answer.ExceptionDetails), otherDocument) {
		return answer, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if d.frame.document == d {
		d.tab.newPlainDocument(d.context)
	}
	return answer, engine.ErrDocumentGone
}

// probeLayout tests whether the engine has a real layout, by placing a box in the first blank tab and measuring it.
func (t *tab) probeLayout(ctx context.Context) error {
	if dialect := t.browser.dialect; dialect == nil || !dialect.mayLayOut {
		return nil
	}
	const probe = `(() => {
		const box = document.documentElement.appendChild(document.createElement('div'));
		box.innerHTML = '<div style="height:37px"></div><div style="height:11px"></div>';
		const [first, second] = [...box.children].map((each) => each.getBoundingClientRect());
		box.remove();
		return second.top - first.top === 37 && second.height === 11;
	})()`
	answer, err := ask(ctx, t, t.session, runtime.Evaluate,
		runtime.EvaluateParams{Expression: probe, ReturnByValue: new(true)})
	t.browser.laysOut.Store(err == nil && answer.Result != nil && string(answer.Result.Value) == "true")
	return err
}

// insertByKeys is InsertText for an engine without that call.
func (t *tab) insertByKeys(ctx context.Context, text string) error {
	for _, r := range strings.NewReplacer("\r\n", "\r", "\n", "\r").Replace(text) {
		if _, err := ask(
			ctx, t, t.session, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "char", Text: string(r)},
		); err != nil {
			return err
		}
	}
	return nil
}
