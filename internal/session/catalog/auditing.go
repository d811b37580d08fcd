package catalog

import (
	"context"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/signin"
)

// arriveAt opens an address, if one is given, and lets the page come to rest. It returns the
// problems that occurred meanwhile.
func arriveAt(ctx context.Context, env command.Env, address command.URL, signIn signInArgs) ([]string, error) {
	if address == "" {
		return nil, nil
	}
	withheld, err := env.Session.SignIns().Give(ctx, env.Page, string(address), signin.Values(signIn))
	if err != nil {
		return nil, err
	}
	problems, err := env.Page.Visit(ctx, string(address))
	if err == nil {
		err = inspect.On(env.Page).AwaitRest(ctx)
	}
	return append(problems, withheld...), err
}

type vitalsArgs struct {
	URL command.URL `json:"url" arg:"optional" help:"load this page first"`

	signInArgs
}

var _ = command.Define(command.Spec{
	Name:    "vitals",
	Family:  command.Auditing,
	Needs:   engine.Timings,
	Summary: "Print LCP, CLS, INP, FCP and TTFB, with ratings and the elements responsible",
	Details: "The figures run from the page's navigation until now, so INP needs a click or a key first. A poor " +
		"rating is no failure; `expect performance` sets a limit.",
	Effect:   command.Read,
	Examples: []string{`vitals`, `vitals localhost:3000 --json`},
}, func(ctx context.Context, env command.Env, args vitalsArgs) (inspect.Vitals, error) {
	problems, err := arriveAt(ctx, env, args.URL, args.signInArgs)
	if err != nil {
		return inspect.Vitals{}, err
	}
	return inspect.On(env.Page).Vitals(ctx, problems)
})

type a11yArgs struct {
	URL      command.URL      `json:"url" arg:"optional" help:"load this page first"`
	Selector locator.Target   `json:"selector" short:"s" help:"only this part of the page"`
	Tags     string           `json:"tags" public:"true" help:"only the rules with one of these tags, as in wcag2a,wcag2aa"`
	Axe      command.ReadPath `json:"axe" nearest:"node_modules/axe-core/axe.min.js" unless:"builtin" help:"the script of axe-core; by default the nearest node_modules/axe-core/axe.min.js"`
	Builtin  bool             `json:"builtin" help:"use the built-in rules even if axe-core is there"`
	All      bool             `json:"all" help:"print every finding"`

	signInArgs
}

func (a a11yArgs) Validate() error {
	if a.Builtin && a.Axe != "" {
		return fault.New(fault.Usage, "--axe and --builtin cannot both be given")
	}
	return nil
}

// Access counts axe-core as the caller's script, since any file can claim to be it.
func (a a11yArgs) Access(access *command.Access) {
	if a.Axe != "" {
		access.Add(command.Script)
	}
}

var _ = command.Define(command.Spec{
	Name:    "a11y",
	Family:  command.Auditing,
	Needs:   engine.Layout,
	Summary: "Name the page's accessibility problems, each with a ref, the WCAG rule and the mend",
	Details: "It uses axe-core if the project has it, and otherwise built-in rules for names, labels, alt text, " +
		"contrast, headings, language, title, " +
		"ARIA and hidden focus. With any finding the exit status is 1.",
	Effect:   command.Read,
	Examples: []string{`a11y`, `a11y localhost:3000/login --tags wcag2a,wcag2aa`, `a11y --selector form --builtin`},
}, func(ctx context.Context, env command.Env, args a11yArgs) (report inspect.Accessibility, err error) {
	const largestAxe = 8 << 20
	options := inspect.AuditOptions{
		Target: args.Selector, Tags: strings.Fields(strings.ReplaceAll(strings.ToLower(args.Tags), ",", " ")),
		AxeName: string(args.Axe),
	}
	if args.Axe != "" {
		if options.Axe, err = files.ReadFile(string(args.Axe), largestAxe); err == nil &&
			!strings.Contains(options.Axe, "runPartial") {
			err = fault.New(fault.Invalid, "%s is not axe-core 4.3 or later", args.Axe).
				WithHint("name axe.min.js of the npm package axe-core, or use --builtin")
		}
	}
	if err == nil {
		options.Problems, err = arriveAt(ctx, env, args.URL, args.signInArgs)
	}
	if err != nil {
		return report, err
	}
	return inspect.On(pageFor(env, args.All)).Accessibility(ctx, options)
})
