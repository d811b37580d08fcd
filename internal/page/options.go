package page

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/keyboard"
	"github.com/reins/reins/internal/page/snapshot"
)

// option is an entry of a list that a page builds itself.
type option struct {
	Node   snapshot.Node `json:"node"`
	Label  string        `json:"label"`
	Chosen bool          `json:"chosen"`
	// Command is true for a menu's item, which runs and leaves no choice to see.
	Command bool `json:"command"`
	// Replaces is true in a list of several that is set to what is named.
	Replaces bool `json:"replaces"`
	// Toggle is what opens a tree's closed node.
	Toggle *snapshot.Node `json:"toggle"`
}

type listStart struct {
	Open bool   `json:"open"`
	Text string `json:"text"`
}

type listState struct {
	Open bool `json:"open"`
	// Standing is true for a list that is part of the page.
	Standing bool `json:"standing"`
	HasFocus bool `json:"hasFocus"`
	InDialog bool `json:"inDialog"`
}

type choiceShown struct {
	Missing []string `json:"missing"`
	All     string   `json:"all"`
}

// choice is the choosing from one scripted list, as a person does it: open it, search it if need be, click, close it.
type choice struct {
	*action
	list  Element
	start listStart
	// search is the field that still holds a search for typed.
	search *Element
	typed  string
	// chosen are the labels that the list must show at the end, and ran those of a menu's commands.
	chosen, ran []string
	replaces    bool
	// emptied is true if options were unticked.
	emptied bool
}

// chooseScripted takes the values in turn. One that opens a further list is a step on the way to the next.
func (a *action) chooseScripted(ctx context.Context, ready field, values []string) (filled, error) {
	result := filled{field: ready, verb: "selected"}
	start, err := askBounded(ctx, a.Page, ready.Element, jsBeginChoice())
	if err != nil {
		return result, err
	}
	c := &choice{action: a, list: ready.Element, start: start}
	err = c.takeAll(ctx, values)
	var whileOpen choiceShown
	if err == nil {
		whileOpen, err = askBounded(ctx, a.Page, c.list, jsChoiceShown(c.chosen))
	}
	if _, isRefusal := Refused(err); err != nil && !isRefusal {
		result.wanted = strings.Join(slices.Concat(c.chosen, c.ran), ", ")
		if result.wanted != "" && (isGone(err) || isInterruption(err)) {
			return result, nil
		}
		return result, err
	}
	c.close(ctx, err != nil)
	if err != nil {
		if len(c.chosen) > 0 {
			a.did("selected", c.list, "value="+display.QuoteBriefly(strings.Join(c.chosen, ", ")))
		}
		return result, err
	}
	result.wanted, err = c.verify(ctx, whileOpen.Missing)
	return result, ignoreGone(err)
}

// pathSeparator splits "Europe / Oslo" where no option has all of that as its label.
var pathSeparator = regexp.MustCompile(` [/>›] `)

func (c *choice) takeAll(ctx context.Context, values []string) error {
	clears := slices.Equal(values, []string{""})
	for len(values) > 0 {
		if err := c.open(ctx); err != nil {
			return err
		}
		if clears {
			return c.clear(ctx)
		}
		if path := pathSeparator.Split(values[0], -1); len(path) > 1 && !c.offers(ctx, values[0]) && c.offers(ctx, path[0]) {
			values = append(path, values[1:]...)
		}
		found, err := c.find(ctx, values[0])
		if err == nil {
			err = c.take(ctx, found, values[1:])
		}
		if values = values[1:]; err != nil {
			return err
		}
	}
	if c.replaces {
		return c.dropOthers(ctx)
	}
	return nil
}

func (c *choice) offers(ctx context.Context, label string) bool {
	_, err := askBounded(ctx, c.Page, c.list, jsFindOption(label))
	_, missing := Refused(err, fault.NotFound)
	return !missing
}

func (c *choice) open(ctx context.Context) error {
	state, err := askBounded(ctx, c.Page, c.list, jsListState())
	if err != nil || state.Open {
		return err
	}
	return c.clickAndSettle(ctx, c.list, 0)
}

// commandKey makes a click leave a list's other choices alone.
func commandKey() engine.Modifiers { return keyboard.Named(keyboard.Command()).Modifier }

func (c *choice) clickAndSettle(ctx context.Context, target Element, held engine.Modifiers) error {
	if err := c.clickHolding(ctx, target, held); err != nil {
		return err
	}
	return c.settle(ctx)
}

func (c *choice) take(ctx context.Context, found option, rest []string) error {
	c.replaces = c.replaces || found.Replaces
	if found.Toggle != nil && len(rest) > 0 && !c.offers(ctx, rest[0]) {
		return c.clickAndSettle(ctx, c.list.In(*found.Toggle), 0)
	}
	if found.Chosen && (len(rest) == 0 || found.Replaces || found.Node.Record == 0 || found.Node.Role == "option") {
		c.chosen = append(c.chosen, found.Label)
		return nil
	}
	if found.Chosen && c.offers(ctx, rest[0]) {
		return nil // It is a step of the path that was chosen last.
	}
	// It is noted first, since the click may take the page away.
	noted := &c.chosen
	if found.Command {
		noted = &c.ran
	}
	var held engine.Modifiers
	if found.Replaces {
		held = commandKey()
	}
	if err := c.clickHolding(ctx, c.list.In(found.Node), held); err != nil {
		return err
	}
	*noted, c.search = append(*noted, found.Label), nil
	if err := c.settle(ctx); err != nil {
		return err
	}
	further, err := askBounded(ctx, c.Page, c.list, jsFurtherOptions(found.Node.Record))
	if err != nil || len(further) == 0 {
		return err
	}
	if len(rest) == 0 && !found.Command {
		if shown, err := askBounded(ctx, c.Page, c.list, jsChoiceShown(c.chosen)); err != nil || len(shown.Missing) == 0 {
			return err
		}
	}
	if *noted = (*noted)[:len(*noted)-1]; len(rest) > 0 {
		return nil
	}
	return about(&Refusal{
		Code: fault.Rejected, Reason: "opens further choices under", Quote: &found.Label, Choices: further,
		Hint: "name one of them after it", Final: true,
	}, c.list.Node)
}

// find looks among what is shown, then searches, then scrolls, and then waits.
func (c *choice) find(ctx context.Context, wanted string) (found option, err error) {
	var first *Refusal
	for _, look := range []func(context.Context, string) error{c.typeSearch, c.scrollTo} {
		found, err = askBounded(ctx, c.Page, c.list, jsFindOption(wanted))
		missing, isMissing := Refused(err, fault.NotFound)
		if !isMissing {
			return found, err
		}
		first = cmp.Or(first, missing)
		if err := look(ctx, wanted); err != nil {
			return found, err
		}
	}
	err = c.Retry(ctx, func(ctx context.Context) (err error) {
		found, err = Ask(ctx, c.list, jsFindOption(wanted))
		return err
	})
	// What the list offered before the search is the better hint.
	if _, isMissing := Refused(err, fault.NotFound); isMissing && len(first.Choices) > 0 {
		return found, first
	}
	return found, err
}

func (c *choice) typeSearch(ctx context.Context, wanted string) error {
	box, err := askBounded(ctx, c.Page, c.list, jsSearchField())
	if err != nil || box == nil {
		return err
	}
	c.search, c.typed = new(c.list.In(*box)), wanted
	limited, cancel := c.Bounded(ctx)
	defer cancel()
	if _, err := c.fillText(limited, field{Element: *c.search}, wanted); err != nil {
		return err
	}
	return c.settle(ctx)
}

func (c *choice) scrollTo(ctx context.Context, wanted string) error {
	_, err := askBounded(ctx, c.Page, c.list, jsScrollToOption(wanted, c.options.Timeout.Milliseconds()))
	if err != nil {
		return err
	}
	return c.settle(ctx)
}

func (c *choice) clear(ctx context.Context) error {
	if c.offers(ctx, "") {
		found, err := c.find(ctx, "")
		if err != nil {
			return err
		}
		return c.take(ctx, found, nil)
	}
	return c.dropOthers(ctx)
}

// dropOthers unticks the options that were not named.
func (c *choice) dropOthers(ctx context.Context) error {
	for last := 0; ; {
		if err := c.open(ctx); err != nil {
			return err
		}
		surplus, err := askBounded(ctx, c.Page, c.list, jsSurplusOption(c.chosen))
		if err != nil || surplus == nil {
			return err
		}
		if surplus.Record == last {
			return rejected(c.list, "keeps "+display.QuoteBriefly(surplus.Name)+" chosen after a click on it",
				"`snapshot` shows what the page did")
		}
		last, c.emptied = surplus.Record, true
		if err := c.clickAndSettle(ctx, c.list.In(*surplus), commandKey()); err != nil {
			return err
		}
	}
}

// close shuts a list that select has opened, where it would cover the next field, and takes back a search that led
// nowhere. Escape could close a dialog too, unless the list has the focus.
func (c *choice) close(ctx context.Context, failed bool) {
	const deepestMenu = 4
	if c.search != nil && (c.start.Text == "" || !failed) {
		c.retype(ctx, "")
	}
	for round := range deepestMenu + 1 {
		state, err := askBounded(ctx, c.Page, c.list, jsListState())
		if err != nil || !state.Open || state.Standing || c.start.Open {
			break
		}
		switch {
		case round == deepestMenu:
			// Some lists ignore Escape, and commit their choices only as they close.
			err = c.clickOn(ctx, c.list)
		case round == 0 && !state.HasFocus:
			_, err = askBounded(ctx, c.Page, c.list, jsBlurFocused())
		case state.HasFocus || !state.InDialog:
			err = c.send(ctx, false, func(ctx context.Context) error { return c.pressChord(ctx, "Escape") })
		case round == 1:
			err = c.clickOn(ctx, c.list)
		}
		if err != nil || c.settle(ctx) != nil {
			return
		}
	}
	if c.search != nil {
		c.retype(ctx, c.start.Text)
	}
}

// retype replaces the search, if its field still holds it. A failure here must not hide the one that led to it.
func (c *choice) retype(ctx context.Context, text string) {
	ctx, cancel := c.Bounded(ctx)
	defer cancel()
	now, err := Ask(ctx, *c.search, jsReadBack())
	if err != nil || now == nil || now.Node == nil || now.Value != c.typed {
		return
	}
	if _, err := c.fillText(ctx, field{Element: *c.search}, text); err == nil {
		_ = c.settle(ctx)
	}
}

// verify fails unless the list shows all that was chosen, and returns what it shows. Missing are the labels that it
// did not show before it was closed.
func (c *choice) verify(ctx context.Context, missing []string) (string, error) {
	named := strings.Join(slices.Concat(c.chosen, c.ran), ", ")
	shown, err := askBounded(ctx, c.Page, c.list, jsChoiceShown(missing))
	if err != nil || len(c.ran) > 0 {
		return named, err
	}
	// A closed list may say no more than "3 selected".
	if len(shown.Missing) > 0 && c.open(ctx) == nil {
		again, err := askBounded(ctx, c.Page, c.list, jsChoiceShown(shown.Missing))
		if c.close(ctx, false); err == nil {
			shown.Missing = again.Missing
		}
	}
	switch {
	case len(shown.Missing) > 0 && len(c.chosen) > 1 && shown.All != "":
		return named, rejected(c.list,
			"holds "+display.QuoteBriefly(shown.All)+", without "+display.QuoteBriefly(shown.Missing[0]),
			"it may take only one option")
	case len(shown.Missing) > 0:
		return named, rejected(c.list, "does not show the choice after a click on its option "+
			display.QuoteBriefly(shown.Missing[0]), "`snapshot` shows what the page did")
	case len(c.chosen) == 0 && shown.All != "" && !c.emptied:
		return named, rejected(c.list, "still holds "+display.QuoteBriefly(shown.All),
			"click what clears it, or removes each chip")
	}
	if len(c.chosen) > 0 && !strings.Contains(shown.All, c.chosen[len(c.chosen)-1]) {
		return named, nil // The list shows its choice in another way.
	}
	return shown.All, nil
}
