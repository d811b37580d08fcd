package chromium

import (
	"context"
	"crypto/rand"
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
		Expression: fmt.Sprintf("%s\nreins.document = %q", b.plainScript(), d.world), ContextID: d.context,
	})
	if err == nil && answer.ExceptionDetails != nil {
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
	params.FunctionDeclaration = fmt.Sprintf(
		"function (...values) { if (globalThis.reins?.document !== %q) throw new Error(%q); return (%s)(...values); }",
		d.world, otherDocument, params.FunctionDeclaration)
	answer, err := ask(ctx, d.tab, d.session, runtime.CallFunctionOn, params)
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
