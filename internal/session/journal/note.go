package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect/naming"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

// note is a command that is running.
type note struct {
	*command.Recording
	page  *page.Page
	steps []command.Invocation
	// locators gets a locator for each target at the moment of its use.
	locators *naming.Recorder
	// focus is the field that a command without a target types into, and address the page that it began on.
	focus   naming.Locator
	address string
}

func begin(ctx context.Context, current *page.Page, given command.Invocation) *note {
	n := &note{Recording: given.Declared().Record, page: current, address: current.LastURL()}
	// The locators that are found take the place of --in and --nth, and the environment is the next run's own.
	if !n.KeepsScope {
		given = given.With("in").With("nth")
	}
	for _, param := range given.Declared().Params() {
		if len(param.Variables) > 0 {
			given = given.With(param.Name)
		}
	}
	if n.steps = []command.Invocation{given}; n.Split != nil {
		n.steps = n.Split(given)
	}
	var targets []locator.Target
	for _, step := range n.steps {
		for _, name := range step.Targets() {
			targets = append(targets, locator.Target(step.Text(name)))
		}
	}
	if n.Kind != "" {
		n.locators = naming.Record(current, n.Kind, targets)
	}
	if n.types(given) && len(targets) == 0 {
		n.focus = naming.Focused(ctx, current)
	}
	return n
}

// types reports whether a step puts text into a field. A key does only if it is a character.
func (n *note) types(step command.Invocation) bool {
	text := step.Text(n.Types)
	if n.Types == "key" {
		return utf8.RuneCountInString(strings.TrimPrefix(strings.ToLower(text), "shift+")) == 1
	}
	return text != ""
}

// entries is what to record once the command has ended.
func (n *note) entries(ctx context.Context, result command.Result, failure error) (entries []Entry) {
	for _, step := range n.done(failure) {
		entries = append(entries, n.worded(ctx, step, result)...)
	}
	return entries
}

// done lists the steps that happened. After a failure those are the fields before the one that failed.
func (n *note) done(failure error) []command.Invocation {
	if failure == nil {
		return n.steps
	} else if n.locators == nil {
		return nil
	}
	reached, last := len(n.locators.Reached), &n.steps[len(n.steps)-1]
	isAboutValue := fault.Is(failure, fault.NotFound) ||
		fault.Is(failure, fault.Rejected) && !errors.Is(failure, page.ErrNotSubmitted)
	if last.Has("submit") && reached == len(n.steps) && n.locators.LastTook && !isAboutValue {
		*last = last.With("submit")
		return n.steps
	}
	return n.steps[:max(min(reached, len(n.steps))-1, 0)]
}

// worded puts locators in the place of a step's targets, and a variable in the place of a password.
func (n *note) worded(ctx context.Context, step command.Invocation, result command.Result) (entries []Entry) {
	unsaved := func(format string, values ...any) []Entry {
		return []Entry{{Invocation: command.Invoke(step.Command), Unsaved: fmt.Sprintf(format, values...)}}
	}
	field, isWeak := n.focus, false
	for i, target := range n.targetsOf(ctx, step) {
		if field = target.Locator; field.Target == "" {
			return unsaved("`%s` was used on %s, and no name or selector meant that alone", step.Command,
				strings.TrimSpace(cmp.Or(field.Role, "an element")+" "+display.Quote(display.Shorten(field.Name, 80))))
		} else if isWeak = isWeak || field.Weak; i > 0 && string(field.In) != step.Text("in") {
			// The two ends of a drag then each carry their own scope.
			first := step.Targets()[0]
			step = step.With(first, string(locator.Target(step.Text(first)).Inside(locator.Target(step.Text("in"))))).With("in")
			field.Target, field.In = field.Target.Inside(field.In), ""
		}
		if step = step.With(target.argument, string(field.Target)); field.In != "" {
			step = step.With("in", string(field.In))
		}
	}
	switch {
	case !n.types(step):
	case n.Types == "key" && !field.Public:
		return unsaved("a password was typed with `%s`, which `fill` could have done", step.Command)
	case n.Types == "text" && strings.Contains(step.Text(n.Types), "\t"):
		return unsaved("a text with a tab was typed, which may have run into a password field")
	case !field.Public:
		return []Entry{{
			Invocation: escaped(step).With(n.Types, variableFor(field.Name)),
			PasswordOn: cmp.Or(PathOf(n.address), "/"), password: step.Text(n.Types), Weak: isWeak,
		}}
	}
	reworded := []command.Invocation{step}
	if n.Reword != nil {
		reworded = n.Reword(step, field.Role, result)
	}
	for _, each := range reworded {
		entries = append(entries, Entry{Invocation: escaped(each), Weak: isWeak})
	}
	return entries
}

type wordedTarget struct {
	naming.Locator
	argument string
}

func (n *note) targetsOf(ctx context.Context, step command.Invocation) (targets []wordedTarget) {
	if n.Awaits != nil {
		if element, gone := n.Awaits(step); element != "" {
			return []wordedTarget{{naming.Checked(ctx, n.page, element, gone), "target"}}
		}
	} else if n.locators != nil {
		for _, name := range step.Targets() {
			targets = append(targets, wordedTarget{n.locators.Of[locator.Target(step.Text(name))], name})
		}
	}
	return targets
}

// PathOf is the path of an address, or the route in its fragment.
func PathOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		if route, _, _ := strings.Cut(strings.TrimPrefix(parsed.EscapedFragment(), "!"), "?"); strings.HasPrefix(route, "/") {
			return route
		}
		return cmp.Or(parsed.EscapedPath(), "/")
	}
	return ""
}
