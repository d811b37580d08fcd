package chromium

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
)

//go:embed ask.html
var askPage string

// Ask opens a small window of its own, which outlasts the page's navigations. Closing it declines.
func (b *Browser) Ask(ctx context.Context, message string) (bool, error) {
	if !b.options.Headed {
		return false, fault.New(fault.Unsupported, "nobody can see this browser").
			WithHint("use --live, or a session that was started with --headed")
	}
	window := &scratch{browser: b}
	defer window.close()
	err := window.adopt(ctx, "", func(ctx context.Context) error {
		_, err := b.createPage(ctx,
			target.CreateTargetParams{NewWindow: new(true), Background: new(false), Width: 520, Height: 340})
		return err
	})
	if err != nil {
		return false, translate(err)
	}
	texts, _ := json.Marshal([]string{askPage, message}) // Strings always encode.
	answer, err := cdp.Call(ctx, window.session, runtime.Evaluate, runtime.EvaluateParams{
		AwaitPromise: new(true), Expression: fmt.Sprintf(`new Promise(resolve => {
			const [page, message] = %s;
			document.documentElement.innerHTML = page;
			document.querySelector('p').textContent = message;
			for (const button of document.querySelectorAll('button')) button.onclick = () => resolve(button.id === 'done');
		})`, texts),
	})
	if _, left := errors.AsType[*cdp.Error](err); left || errors.Is(err, cdp.ErrDetached) {
		return false, nil
	} else if err != nil {
		return false, translate(err)
	}
	return answer.Result != nil && string(answer.Result.Value) == "true", nil
}
