package sentence

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page/locator"
)

// reading is the steps that a sentence stands for. There are none if no form fits it.
type reading = []command.Invocation

// slot is the words that took the place of a <name> in a pattern.
type slot struct {
	name  string
	words locator.Phrase
}

func isWord(word locator.Token, choices string) bool {
	said := word.Word()
	for choice := range strings.SplitSeq(choices, "|") {
		if stem, mayEndInS := strings.CutSuffix(choice, "+"); said == stem || mayEndInS && said == stem+"s" {
			return true
		}
	}
	return false
}

// fit calls found for every way in which the words fit the parts of a pattern.
func fit(parts []string, words locator.Phrase, slots []slot, found func([]slot)) {
	if len(parts) == 0 || parts[0] == "§" || parts[0] == "¶" {
		if len(words) == 0 && (len(parts) == 0 || parts[0] == "§" ||
			!has(slots[0].words, "dropdown|drop-down|combobox|select")) {
			found(slots)
		}
		return
	}
	if name, isSlot := strings.CutPrefix(parts[0], "<"); isSlot {
		for end := 1; end <= len(words) && !words[end-1].Is(pivot); end++ {
			fit(parts[1:], words[end:], append(slices.Clip(slots), slot{strings.TrimSuffix(name, ">"), words[:end]}), found)
		}
		return
	}
	// An optional word that is there is taken, so it is never the start of a name.
	if choices, optional := strings.CutSuffix(parts[0], "?"); len(words) > 0 && isWord(words[0], choices) {
		fit(parts[1:], words[1:], slots, found)
	} else if optional {
		fit(parts[1:], words, slots, found)
	}
}

// formFilter quickly rules out the forms that need a word which is not there.
func formFilter(words locator.Phrase) func(form) bool {
	stems := map[string]bool{}
	for _, word := range words {
		stems[word.Word()], stems[strings.TrimSuffix(word.Word(), "s")] = true, true
	}
	lacks := func(choices []string) bool {
		return !slices.ContainsFunc(choices, func(choice string) bool { return stems[choice] })
	}
	return func(each form) bool { return !slices.ContainsFunc(each.needs, lacks) }
}

// read takes the first form that fits.
func read(said claim, scope locator.Target, forms []form) (reading, error) {
	mayFit := formFilter(said.words)
	for _, each := range forms {
		if !mayFit(each) {
			continue
		}
		var steps reading
		var refusal error
		fit(each.parts, said.words, nil, func(slots []slot) {
			if step, ok, err := each.build(slots, scope, said.not); ok && !slices.ContainsFunc(steps, step.Equal) {
				steps, refusal = append(steps, step), err
			}
		})
		switch {
		case len(steps) == 0:
			continue
		case each.command == "":
			return nil, fault.New(fault.Invalid, "the step does not say enough").WithHint("%s", each.example)
		case len(steps) > 1:
			return nil, fault.New(fault.Invalid, "the step can be read in %d ways", len(steps)).
				WithHint("put its names and values in quotes, as in: %s", each.example)
		case refusal != nil:
			return nil, refusal
		case each.expand != nil:
			return each.expand(steps[0]), nil
		}
		return steps, nil
	}
	return nil, nil
}

// build makes the step, and says why it is refused if its words only describe a value or an absent element.
func (f form) build(slots []slot, scope locator.Target, not bool) (step command.Invocation, ok bool, refusal error) {
	step = command.Invoke(f.command)
	var vague error
	for _, each := range slots {
		argument, kind, _ := strings.Cut(each.name, ":")
		values, ok, isValue := readSlot(kind, each.words)
		switch {
		case !isValue:
			var found subject
			found, ok = readElementSlot(kind, each.words)
			step, values, vague = place(step, argument, found), nil, found.vague
		case kind == "values" && f.command == "select" && len(each.words) > 2 && has(each.words, "and") &&
			!locator.HasQuotes(each.words):
			refusal = fault.New(fault.Invalid, "the step may choose one option or several").
				WithHint("put each in quotes")
		case (kind == "value" || kind == "values") && !slices.Contains(values, "${today}"):
			refusal = cmp.Or(refusal, locator.RefuseDescribedValue(each.words))
		case argument == "target" && (kind == "text" || kind == "textTarget"):
			vague = locator.RefuseDescribedElement(each.words)
		}
		if !ok {
			return step, false, nil
		} else if kind == "menu-path" {
			step, values = step.With("target", string(locator.NamedTarget("control", values[0]))), values[1:]
		}
		if argument != "_" && values != nil {
			step.Args[argument] = append(step.Args[argument], values...)
		}
	}
	hasOwnTarget := step.Has("target") || step.Has("source")
	for pair := range slices.Chunk(f.fixed, 2) {
		if !step.Has(pair[0]) {
			step.Args[pair[0]] = pair[1:2:2]
		}
	}
	if step, ok = within(step, scope, hasOwnTarget); !ok || scope == "" && f.parts[len(f.parts)-1] == "§" {
		return step, false, nil
	} else if not {
		if step, ok = negate(step); !ok {
			return step, false, nil
		}
	}
	if step.Command == "expect element_not_visible" || step.Switch("gone") {
		refusal = cmp.Or(refusal, vague)
	}
	return adjusted(step), true, refusal
}

// place gives a subject to an argument. Only a step's own target can use --in and --nth.
func place(step command.Invocation, argument string, found subject) command.Invocation {
	if argument != "target" && (argument != "source" || found.scope != "") {
		return step.With(argument, string(found.whole()))
	}
	if step = step.With(argument, string(found.target)); found.scope != "" {
		step = step.With("in", string(found.scope))
	}
	if found.nth > 0 {
		step = step.With("nth", strconv.Itoa(found.nth))
	}
	return step
}

// within narrows a step to a scope, if the step has an element to look for.
func within(step command.Invocation, scope locator.Target, hasOwnTarget bool) (command.Invocation, bool) {
	switch name := strings.TrimPrefix(step.Command, "expect "); {
	case scope == "":
		return step, true
	case name == "rows" && !hasOwnTarget:
		return step.With("target", string(scope)), true
	case !step.Has("target") && !step.Has("source") && name != "count", step.Text("in") == "any=menu",
		slices.Contains([]string{"request", "download", "cookie", "storage"}, name):
		return step, false
	case step.Has("in"):
		scope = locator.Target(step.Text("in")).Inside(scope)
	}
	return step.With("in", string(scope)), true
}

// adjusted mends the readings in which a subject means something else to its verb.
func adjusted(step command.Invocation) command.Invocation {
	target, scope := locator.Target(step.Text("target")), step.Text("in")
	query, _ := target.Parse()
	isFold := step.Command == "click" ||
		step.Command == "expect state" && slices.Contains([]string{"expanded", "collapsed", "selected"}, step.Text("value"))
	switch {
	// A section is folded by its title.
	case isFold && query.Role == "section" && query.Outer == nil && query.Position == 0:
		return step.With("target", string(withKind(target, "control")))
	// A row is known by one of its cells.
	case step.Command == "expect text_equals" && isRow(target) && !step.Has("contains"):
		step.Command = "expect text_contains"
	// The options of a closed list are not visible, so their absence from view shows nothing.
	case step.Command == "expect element_not_visible" && strings.HasPrefix(scope, "list=") && query.Outer == nil &&
		(query.Kind == "text" || query.Role == "named" || query.Role == "option"):
		return command.Invoke("expect rows", "target", scope, "how", "none", "value", query.Text)
	}
	return step
}
