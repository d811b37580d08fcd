package page

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/glob"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/mask"
)

// Waited is what a wait ended on.
type Waited struct {
	Found string `json:"found"`
}

// Text is the one line of a wait's reply.
func (w Waited) Text() string { return w.Found }

func (p *Page) notYet(format string, values ...any) error {
	return &Refusal{
		Code: fault.Timeout, Reason: fmt.Sprintf(format, values...) + " after " + p.options.Timeout.String(),
		Hint: "`snapshot` shows the page as it is; --timeout waits longer", advice: fault.WaitLonger,
	}
}

// Sleep waits for a fixed time, unless the page is lost or a dialog opens first.
func (p *Page) Sleep(ctx context.Context, duration time.Duration) (Waited, error) {
	_, err := p.awaitEvent(ctx, duration, func() bool { return false })
	return Waited{"waited " + duration.String()}, err
}

// WaitFor waits until some match of a target is visible, or with gone until none is.
func (p *Page) WaitFor(ctx context.Context, target locator.Target, gone bool) (Waited, error) {
	var result Waited
	err := p.Retry(ctx, func(ctx context.Context) error {
		found, err := p.Search(ctx, target, Lookup{Seen: true})
		visible := err == nil && len(found.Elements) > 0 && !found.Hidden
		if visible {
			visible, err = p.isVisible(ctx, found.Elements[0])
		}
		if _, stale := Refused(err, fault.Stale); stale && (gone || !target.IsRef()) {
			visible, err = !target.IsRef() && gone, nil
		}
		if visible && target == locator.AnyDialog {
			p.browser.sawDialog.Store(true)
		}
		actual := "none"
		switch {
		case err != nil:
			return err
		case gone && !visible && target == locator.AnyDialog && !p.browser.sawDialog.Load():
			return fault.New(fault.Failed, "no dialog has been seen, so this would hold on any page").
				WithHint(
					"a panel without a role or a backdrop is no dialog; check for its text, as in: Should not see \"Edit flow\"")
		case gone && !visible:
			result.Found = "gone " + target.String()
			return nil
		case visible:
			if actual = p.Describe(found.Elements[0].Node); !gone {
				result.Found = "visible " + actual
				return nil
			}
		case len(found.Elements) > 0:
			actual = "hidden"
		}
		subject := target.String()
		if p.options.In != "" {
			subject += " in " + p.options.In.String()
		}
		failure := p.timedOut(subject, map[bool]string{true: "not visible", false: "visible"}[gone], actual)
		if !visible && len(found.near) > 0 {
			return found.missing(failure.Subject + " " + failure.Reason)
		}
		return failure
	})
	return result, err
}

// URLMatcher reads a pattern: re: and a regular expression, a glob with *, or else a part of the address.
func URLMatcher(pattern string) (func(url string) bool, error) {
	expression, isRegexp := strings.CutPrefix(pattern, "re:")
	if !isRegexp && !strings.Contains(pattern, "*") {
		return func(url string) bool { return strings.Contains(url, pattern) }, nil
	}
	if !isRegexp {
		// A glob may leave out the origin, and the query or fragment at the end.
		body := glob.AddressExpression(pattern)
		if strings.HasPrefix(pattern, "*") {
			body = ".*" + body
		}
		expression = `^(?:[a-z]+://(?:[^/]*)??)?` + body + `(?:[?#].*)?$`
	}
	compiled, err := regexp.Compile(expression)
	if err != nil {
		return nil, fault.New(fault.Usage, "the pattern %s is not valid: %s", display.QuoteBriefly(pattern), err).
			WithHint("a pattern is a part of the address, a glob such as **/orders/*, or re:EXPRESSION")
	}
	return compiled.MatchString, nil
}

// WaitForURL waits until the address matches, and its page has been parsed.
func (p *Page) WaitForURL(ctx context.Context, pattern string) (Waited, error) {
	matches, err := URLMatcher(pattern)
	if err != nil {
		return Waited{}, err
	}
	// As a check, /orders/1 must not hold on /orders/17.
	if !strings.HasPrefix(pattern, "re:") && !strings.Contains(pattern, "*") {
		matches = func(url string) bool { return mask.HasWords(url, pattern) }
	}
	return p.waitForAddress(ctx, "to match "+display.QuoteBriefly(pattern), matches)
}

func (p *Page) waitForAddress(ctx context.Context, expected string, holds func(string) bool) (Waited, error) {
	return p.WaitForState(ctx, func(_ context.Context, state engine.TabState) (string, error) {
		if !holds(state.URL) || state.Committed {
			return "", p.timedOut("the address", expected, display.Address(state.URL))
		}
		return "at " + display.Address(state.URL), nil
	})
}

// WaitForState waits until the tab's state passes a test.
func (p *Page) WaitForState(
	ctx context.Context, test func(context.Context, engine.TabState) (string, error),
) (result Waited, err error) {
	err = p.Retry(ctx, func(ctx context.Context) error {
		state, _ := p.tab.State()
		if state.Lost != nil {
			return state.Lost
		}
		if state.Dialog != nil {
			return engine.ErrDialog
		}
		result.Found, err = test(ctx, state)
		return err
	})
	return result, err
}

// LoadStates are what WaitForLoad accepts.
var LoadStates = []string{"load", "domcontentloaded", "networkidle"}

// WaitForLoad waits for one of LoadStates.
func (p *Page) WaitForLoad(ctx context.Context, wanted string) (Waited, error) {
	const idleAfter = 500 * time.Millisecond
	idleSince := time.Now()
	return p.WaitForState(ctx, func(ctx context.Context, state engine.TabState) (string, error) {
		if state.Navigating {
			return "", p.notYet("the page is still arriving")
		}
		page, err := OnTop(ctx, p, jsAbout())
		if err == nil && wanted != "domcontentloaded" && page.ReadyState != "complete" {
			err = p.notYet("the page is still loading")
		}
		if slices.ContainsFunc(state.Requests, func(request engine.Request) bool { return request.Type != "eventsource" }) {
			idleSince = time.Now()
		}
		if err == nil && wanted == "networkidle" && time.Since(idleSince) < idleAfter {
			err = p.notYet("the network is still busy")
		}
		return "reached " + wanted, err
	})
}

// WaitForScript waits until an expression, or a function's result, is truthy. An exception
// counts as "not yet", since what the script reads may not exist yet, but a syntax error does not.
func (p *Page) WaitForScript(ctx context.Context, source string) (Waited, error) {
	test := "(async value => !!(await (typeof value === 'function' ? value() : value)))((\n" + strings.TrimRight(source,
		"; \n") + "\n))"
	return p.WaitForState(ctx, func(ctx context.Context, _ engine.TabState) (string, error) {
		value, err := p.Eval(ctx, test)
		if thrown, ok := errors.AsType[*engine.ScriptError](err); ok && !strings.HasPrefix(thrown.Message, "SyntaxError") {
			return "", p.notYet("the script still throws %s", display.QuoteBriefly(thrown.Message))
		}
		if err == nil && string(value) != "true" {
			err = p.notYet("the script is still false")
		}
		return "the script is true", err
	})
}

// Shows reports at once whether a text can be seen.
func (p *Page) Shows(ctx context.Context, text string) bool {
	_, err := p.With(Options{}).WaitFor(ctx, locator.TextTarget(text), false)
	return err == nil
}
