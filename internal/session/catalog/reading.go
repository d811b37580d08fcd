package catalog

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect/source"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

var _ = []*command.Command{
	getText("text", "Print an element's visible text", `get text h1`),
	getText("html", "Print the HTML inside an element", `get html '#cart' --all`),
	getText("value", "Print what a field holds, unless it is a password", `get value @e1`),
	is("enabled", "Print whether a control is enabled"),
	is("checked", "Print whether a checkbox, radio button or switch is ticked"),
}

type getArgs struct {
	Target locator.Target `json:"target" arg:"required" help:"the element"`
	All    bool           `json:"all" help:"print the whole value, however long"`
}

func getText(what, summary, example string) *command.Command {
	return command.Define(
		command.Spec{
			Name:     "get " + what,
			Family:   command.Values,
			Summary:  summary,
			Effect:   command.Read,
			Examples: []string{example},
		},
		func(ctx context.Context, env command.Env, args getArgs) (Value, error) {
			text, err := page.Read[string](ctx, env.Page, args.Target, what)
			return textValue(text, budgetOf(env, args.All), display.Printable), err
		},
	)
}

type attrArgs struct {
	Target locator.Target `json:"target" arg:"required" help:"the element"`
	Name   string         `json:"name" arg:"required" help:"the attribute; one that is absent is an error"`
	All    bool           `json:"all" help:"print the whole value, however long"`
}

var _ = command.Define(command.Spec{
	Name: "get attr", Family: command.Values,
	Summary: "Print an attribute", Effect: command.Read, Examples: []string{`get attr @e4 href`},
}, func(ctx context.Context, env command.Env, args attrArgs) (Value, error) {
	text, err := page.Read[string](ctx, env.Page, args.Target, "attr", args.Name)
	return textValue(text, budgetOf(env, args.All), display.Printable), err
})

var _ = command.Define(command.Spec{
	Name: "get title", Family: command.Values,
	Summary: "Print the page's title", Effect: command.Read, Examples: []string{`get title`},
}, func(ctx context.Context, env command.Env, _ command.NoArgs) (Value, error) {
	title, err := env.Page.Title(ctx)
	return textValue(title, env.Options.Budget, display.Printable), err
})

var _ = command.Define(command.Spec{
	Name: "get url", Family: command.Values,
	Summary: "Print the page's address", Effect: command.Read, Examples: []string{`get url`},
}, func(ctx context.Context, env command.Env, _ command.NoArgs) (Value, error) {
	url, err := env.Page.URL(ctx)
	return textValue(url, env.Options.Budget, display.Printable), err
})

var _ = command.Define(command.Spec{
	Name:     "get count",
	Family:   command.Values,
	Summary:  "Print how many elements match, hidden ones too",
	Effect:   command.Read,
	Examples: []string{`get count 'tbody tr'`},
}, func(ctx context.Context, env command.Env, args targetArgs) (Value, error) {
	return plainValue(env.Page.Count(ctx, args.Target))
})

var _ = command.Define(command.Spec{
	Name:     "get box",
	Family:   command.Values,
	Needs:    engine.Layout,
	Summary:  "Print an element's place in the viewport, as JSON",
	Effect:   command.Read,
	Examples: []string{`get box canvas`},
}, func(ctx context.Context, env command.Env, args targetArgs) (Value, error) {
	box, err := env.Page.Box(ctx, args.Target)
	return Value{
		Value: box, text: fmt.Sprintf(`{"x":%g,"y":%g,"width":%g,"height":%g}`, box.X, box.Y, box.Width, box.Height),
	}, err
})

type stylesArgs struct {
	Target     locator.Target `json:"target" arg:"required" help:"the element"`
	Properties []string       `json:"properties" arg:"optional" help:"CSS properties; one alone prints its bare value"`
	Why        bool           `json:"why" help:"name the rule that sets each, and those that it overrides"`
}

func (a stylesArgs) Validate() error {
	if a.Why && len(a.Properties) == 0 {
		return fault.New(fault.Usage, "--why needs a property").WithHint("as in `get styles h1 color --why`")
	}
	return nil
}

var _ = command.Define(command.Spec{
	Name: "get styles", Family: command.Values,
	Summary: "Print computed styles", Effect: command.Read,
	Examples: []string{`get styles h1`, `get styles h1 font-size`, `get styles h1 color --why`},
}, func(ctx context.Context, env command.Env, args stylesArgs) (command.Result, error) {
	if args.Why {
		return source.WhyStyled(ctx, env.Page, args.Target, args.Properties)
	}
	pairs, err := page.Read[[][2]string](ctx, env.Page, args.Target, "styles", args.Properties...)
	styles, lines := map[string]string{}, make([]string, len(pairs))
	for i, pair := range pairs {
		if styles[pair[0]], lines[i] = pair[1], pair[1]; len(pairs) > 1 {
			lines[i] = pair[0] + ": " + pair[1]
		}
	}
	value := textValue(strings.Join(lines, "\n"), env.Options.Budget, display.Printable)
	value.Value = styles
	return value, err
})

var _ = command.Define(command.Spec{
	Name:     "is visible",
	Family:   command.Values,
	Traits:   command.Asks,
	Summary:  "Print whether an element can be seen, without waiting for it",
	Effect:   command.Read,
	Examples: []string{`is visible 'dialog "Cookie notice"'`},
}, func(ctx context.Context, env command.Env, args targetArgs) (Value, error) {
	return plainValue(env.Page.Visible(ctx, args.Target))
})

func is(state, summary string) *command.Command {
	return command.Define(
		command.Spec{
			Name:     "is " + state,
			Family:   command.Values,
			Traits:   command.Asks,
			Summary:  summary,
			Effect:   command.Read,
			Examples: []string{"is " + state + " @e3"},
		},
		func(ctx context.Context, env command.Env, args targetArgs) (Value, error) {
			return plainValue(page.Read[bool](ctx, env.Page, args.Target, state))
		},
	)
}

type evalArgs struct {
	JS  string `json:"js" public:"true" arg:"required" stdin:"true" help:"an expression, or statements whose last value is the result"`
	All bool   `json:"all" help:"print the whole result, however long"`
}

var _ = command.Define(command.Spec{
	Name: "eval", Family: command.Values, Traits: command.Core | command.Common,
	Summary:  "Run JavaScript in the page and print the result as JSON",
	Details:  "A promise is awaited. Unlike an action, it does not wait for the page to settle.",
	Effect:   command.Script,
	Examples: []string{`eval 'document.links.length'`, `eval '(await fetch("/api/cart")).json()'`, `eval --stdin`},
}, func(ctx context.Context, env command.Env, args evalArgs) (Value, error) {
	budget := budgetOf(env, args.All)
	if budget > 0 {
		// A character may take six bytes as JSON.
		ctx = cdp.WithLimit(ctx, 1<<20+6*budget)
	}
	encoded, err := env.Page.Eval(ctx, args.JS)
	if oversize, ok := errors.AsType[*cdp.OversizeError](err); ok && budget > 0 {
		return oversizeValue(oversize, budget)
	}
	if err != nil {
		return Value{}, err
	}
	return jsonValue(encoded, budget)
})
