package catalog

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/glob"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/session/journal"
)

var _ = []*command.Command{
	expectNone("no_console_errors", "console error", `'ResizeObserver loop'`,
		func(p page.Problems) []string { return p.ConsoleErrors }),
	expectNone("no_network_failures", "failed request", `'re:/analytics/|^401 '`,
		func(p page.Problems) []string { return p.FailedRequests }),
}

// awaits says how a check's target is recorded.
func awaits(gone bool) *command.Recording {
	return &command.Recording{Awaits: func(step command.Invocation) (locator.Target, bool) {
		// Without a value, the target of text_contains is the text itself.
		if !step.Has("target") || step.Command == "expect text_contains" && !step.Has("value") {
			return "", false
		}
		return locator.OrName(step.Text("target")), gone
	}}
}

// testTool offers a check to a model that takes a step of a test.
func testTool(spec command.Spec) command.Spec {
	spec.Traits |= command.TestTool
	return spec
}

func checkSpec(name, summary, details string, examples ...string) command.Spec {
	spec := command.Spec{
		Name: "expect " + name, Family: command.Testing, Summary: summary, Details: details,
		Effect: command.Read, Traits: command.Check, Record: awaits(name == "element_not_visible"),
	}
	if dashed := strings.ReplaceAll(name, "_", "-"); dashed != name {
		spec.Aliases = []string{dashed}
	}
	for _, example := range examples {
		spec.Examples = append(spec.Examples, strings.TrimSpace(spec.Name+" "+example))
	}
	return spec
}

type visibilityArgs struct {
	Target locator.Target `json:"target" arg:"required" help:"the element; plain words are taken for its name"`
}

var _ = command.Define(
	testTool(checkSpec("element_visible", "Fail unless an element becomes visible", "", `'button "Save"'`)),
	func(ctx context.Context, env command.Env, args visibilityArgs) (page.Waited, error) {
		return env.Page.WaitFor(ctx, locator.OrName(string(args.Target)), false)
	},
)

type absenceArgs visibilityArgs

func (a absenceArgs) Validate() error {
	_, err := locator.Absent(string(a.Target))
	return err
}

var _ = command.Define(
	testTool(checkSpec("element_not_visible", "Fail unless an element is gone or hidden", "", `.spinner`)),
	func(ctx context.Context, env command.Env, args absenceArgs) (page.Waited, error) {
		return env.Page.WaitFor(ctx, locator.OrName(string(args.Target)), true)
	},
)

type expectTextArgs struct {
	Target string  `json:"target" arg:"required" help:"the element; or the text, if there is no VALUE"`
	Value  *string `json:"value" arg:"optional" help:"whole words or numbers, in any letter case"`
	Not    bool    `json:"not" help:"the element is there, and does not show them"`
}

func (a expectTextArgs) Validate() error {
	if strings.TrimSpace(a.Target) == "" || a.Value != nil && strings.TrimSpace(*a.Value) == "" {
		return fault.New(fault.Usage, "the text is empty, and every page contains that")
	} else if a.Value == nil {
		return locator.TextTarget(a.Target).Validate()
	}
	return locator.OrName(a.Target).Validate()
}

var _ = command.Define(
	testTool(
		checkSpec("text_contains", "Fail unless the page, or one element, comes to show a text", "", `'Order placed'`,
			`'#total' 42.00`),
	),
	func(ctx context.Context, env command.Env, args expectTextArgs) (page.Waited, error) {
		if args.Value == nil {
			return env.Page.WaitFor(ctx, locator.TextTarget(args.Target), args.Not)
		} else if args.Not {
			return env.Page.WaitForNoTextIn(ctx, locator.Target(args.Target), *args.Value)
		}
		return env.Page.WaitForTextIn(ctx, locator.OrName(args.Target), *args.Value)
	},
)

type expectURLArgs struct {
	Pattern string `json:"pattern" arg:"required" help:"a part of the address, a glob, or re:EXPRESSION"`
	Path    bool   `json:"path" help:"PATTERN is the whole path, so /login?next=/home is not /home"`
	Not     bool   `json:"not" help:"expect the opposite"`
}

func (a expectURLArgs) Validate() error {
	if strings.TrimSpace(strings.TrimPrefix(a.Pattern, "re:")) == "" {
		return fault.New(fault.Usage, "the pattern is empty, and every address matches that")
	}
	_, err := page.URLMatcher(a.Pattern)
	return err
}

var _ = command.Define(
	testTool(
		checkSpec("url_matches", "Fail unless the address comes to match", "", `/dashboard`, `'**/orders/*'`, `/ --path`),
	),
	func(ctx context.Context, env command.Env, args expectURLArgs) (page.Waited, error) {
		isPlain := !strings.Contains(args.Pattern, "*") && !strings.HasPrefix(args.Pattern, "re:")
		if args.Not {
			return env.Page.Expect(ctx, "the address", "no match of "+display.QuoteBriefly(args.Pattern),
				func(ctx context.Context) (page.Finding, error) {
					address, err := env.Page.URL(ctx)
					matches, _ := page.URLMatcher(args.Pattern) // Validate has checked it.
					is := matches(address)
					if args.Path && isPlain {
						is = page.IsAt(address, args.Pattern)
					}
					return page.Finding{Holds: !is, Actual: display.Address(address)}, err
				})
		} else if args.Path && isPlain {
			return env.Page.WaitForPath(ctx, args.Pattern)
		}
		return env.Page.WaitForURL(ctx, args.Pattern)
	},
)

type ignoreArgs struct {
	Ignore []string `json:"ignore" arg:"optional" help:"what does not count: a part of the line, with * for anything, or re:EXPRESSION"`
}

func (a ignoreArgs) patterns() (patterns []*regexp.Regexp, err error) {
	for _, text := range a.Ignore {
		expression, isRegexp := strings.CutPrefix(text, "re:")
		if !isRegexp {
			expression = "(?i)" + glob.Expression(text)
		}
		pattern, err := regexp.Compile(expression)
		if err != nil {
			return nil, fault.New(fault.Usage, "the pattern %q is not valid: %s", text, err)
		} else if pattern.MatchString("") {
			return nil, fault.New(fault.Usage, "the pattern %q would ignore everything", text)
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

func (a ignoreArgs) Validate() error {
	_, err := a.patterns()
	return err
}

func expectNone(name, what, example string, pick func(page.Problems) []string) *command.Command {
	spec := checkSpec(name, "Fail if the session has had a "+what, "`problems --clear` starts afresh.", "", example)
	spec.Needs, spec.Traits = engine.Problems, spec.Traits|command.Cumulative
	return command.Define(spec, func(ctx context.Context, env command.Env, args ignoreArgs) (page.Waited, error) {
		// The round trip brings in what the page has already reported.
		if _, err := env.Page.Title(ctx); err != nil {
			return page.Waited{}, err
		}
		patterns, _ := args.patterns() // Validate has checked them.
		all := pick(env.Page.Problems(false))
		counted := slices.DeleteFunc(slices.Clone(all), func(line string) bool {
			return slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(line) })
		})
		switch {
		case len(counted) > 0:
			return page.Waited{}, fault.New(fault.Failed, "%ss: expected none, actual %d, first: %s", what, len(counted),
				counted[0]).WithHint("fix the page, or give a pattern to ignore")
		case len(all) == page.MostProblems:
			return page.Waited{}, fault.New(fault.Failed,
				"there were more %ss than the %d that are kept, so not all could be ignored", what, len(all)).
				WithHint("fix some")
		case len(all) > 0:
			return page.Waited{Found: fmt.Sprintf("no %ss but %d ignored", what, len(all))}, nil
		}
		return page.Waited{Found: "no " + what + "s"}, nil
	})
}

type performanceArgs struct {
	Metric string `json:"metric" arg:"required" choices:"lcp,cls,inp,fcp,ttfb,load" help:"what to measure on the present page"`
	Limit  string `json:"limit" arg:"required" help:"the most that it may be, as 2500 or 2.5s; for cls, as 0.1"`
}

func (a performanceArgs) limit() (float64, error) {
	text := strings.TrimLeft(a.Limit, "<= ")
	if a.Metric != "cls" {
		duration, err := config.ParseDuration(text)
		return float64(duration.Microseconds()) / 1000, err
	}
	score, err := strconv.ParseFloat(text, 64)
	if err != nil || strings.Trim(text, "0123456789.") != "" {
		return 0, fault.New(fault.Usage, "the limit of cls is a number such as 0.1, not %q", a.Limit)
	}
	return score, nil
}

func (a performanceArgs) Validate() error {
	_, err := a.limit()
	return err
}

var _ = command.Define(
	checkSpec("performance", "Fail if a Web Vital or a load time is over a limit",
		"A metric that the page has no value for fails too.", `lcp 2.5s`, `cls 0.1`),
	func(ctx context.Context, env command.Env, args performanceArgs) (page.Waited, error) {
		limit, _ := args.limit() // Validate has checked it.
		return inspect.On(env.Page).WaitForMetric(ctx, args.Metric, limit)
	},
)

type clearArgs struct {
	Clear bool `json:"clear" help:"then forget them"`
}

var _ = command.Define(command.Spec{
	Name: "problems", Family: command.Testing, Traits: command.Immediate,
	Needs: engine.Problems, Summary: "List the session's console errors and failed requests", Effect: command.Read,
	Examples: []string{`problems`, `problems --clear`},
	WithoutSession: func(string) command.Result {
		return page.Problems{ConsoleErrors: []string{}, FailedRequests: []string{}}
	},
}, func(_ context.Context, env command.Env, args clearArgs) (page.Problems, error) {
	return env.Page.Problems(args.Clear), nil
})

var _ = command.Define(command.Spec{
	Name: "journal", Family: command.Testing,
	Summary: "List the session's steps, as `qa save` would write them", Effect: command.Read,
	Details:        "After --clear, the recording starts from the present page.",
	Examples:       []string{`journal`, `journal --clear`},
	WithoutSession: func(string) command.Result { return journal.Record{Entries: []journal.Entry{}} },
}, func(ctx context.Context, env command.Env, args clearArgs) (command.Result, error) {
	return env.Session.Journal(ctx, env.Page, args.Clear), nil
})
