// Package sentence reads the steps that people write, such as `Fill email "ada@example.com"`, as commands.
// It never guesses: a sentence that can be read in two ways is an error.
package sentence

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page/locator"
)

// Parse reads a step.
func Parse(text string) (command.Invocation, error) {
	words, err := locator.Tokenize(text)
	if err != nil {
		return command.Invocation{}, err
	}
	words = withoutLeadIn(words)
	rest, scope := locator.CutScope(words)
	if claim, stated := withoutVerify(rest); stated {
		if step, ok, err := read(claim, scope, checkForms()); ok || err != nil {
			return step, err
		}
		return command.Invocation{}, notUnderstood(text, claim, checkForms())
	}
	all := slices.Concat(actionForms(), checkForms())
	if step, ok, err := read(rest, scope, all); ok || err != nil {
		return step, err
	}
	return command.Invocation{}, notUnderstood(text, words, all)
}

// Expectation reads a case's expected outcome, if it is a sentence that can be checked.
func Expectation(text string) (command.Invocation, bool) {
	words, err := locator.Tokenize(text)
	if err != nil {
		return command.Invocation{}, false
	}
	words, _ = withoutVerify(withoutLeadIn(words))
	words, scope := locator.CutScope(words)
	step, ok, _ := read(words, scope, checkForms())
	// Prose such as "Should not see other people's orders" would pass on any page.
	isProse := step.Command == "expect element_not_visible" && !locator.HasQuotes(words)
	return step, ok && !isProse
}

func withoutLeadIn(words locator.Phrase) locator.Phrase {
	words, _ = words.Without("given|when|then|and|but")
	if len(words) > 2 && words[0].Is("the") && words[1].Is("user") {
		words = words[1:]
	}
	words, _ = words.Without("i|we|you|user")
	return words
}

func withoutVerify(words locator.Phrase) (locator.Phrase, bool) {
	if len(words) > 2 && (words[0].Is("check") && words[1].Is("that") || words[0].Is("make") && words[1].Is("sure")) {
		return withoutLeadIn(words[2:]), true
	}
	words, stated := words.Without("verify|assert|ensure|expect")
	if stated {
		words, _ = words.Without("that|to")
		words = withoutLeadIn(words)
	}
	return words, stated
}

// read takes the first form that fits.
func read(words locator.Phrase, scope locator.Target, forms []form) (command.Invocation, bool, error) {
	for _, each := range forms {
		var readings []command.Invocation
		var refusal error
		fit(each.parts, words, nil, func(slots []slot) {
			if step, ok := each.build(slots); ok && (scope == "" || takesScope(step)) {
				if scope != "" {
					step = step.With("in", string(scope))
				}
				readings, refusal = append(readings, step), refuseDescriptions(step, slots)
			}
		})
		if len(readings) == 1 {
			return readings[0], refusal == nil, refusal
		} else if len(readings) > 1 {
			return command.Invocation{}, false, fault.New(fault.Invalid, "the step can be read in %d ways", len(readings)).
				WithHint("put its names and values in quotes, as in: %s", each.example)
		}
	}
	return command.Invocation{}, false, nil
}

func takesScope(step command.Invocation) bool { return step.Has("target") || step.Has("source") }

// slot is the words that took the place of a <name> in a pattern.
type slot struct {
	name  string
	words locator.Phrase
}

// fit calls found for every way in which the words fit the parts of a pattern.
func fit(parts []string, words locator.Phrase, slots []slot, found func([]slot)) {
	if len(parts) == 0 {
		if len(words) == 0 {
			found(slots)
		}
		return
	}
	if name, isSlot := strings.CutPrefix(parts[0], "<"); isSlot {
		for end := 1; end <= len(words); end++ {
			fit(parts[1:], words[end:], append(slices.Clip(slots), slot{strings.TrimSuffix(name, ">"), words[:end]}), found)
		}
		return
	}
	// An optional word that is there is taken, so it is never the start of a name.
	if choices, optional := strings.CutSuffix(parts[0], "?"); len(words) > 0 && words[0].Is(choices) {
		fit(parts[1:], words[1:], slots, found)
	} else if optional {
		fit(parts[1:], words, slots, found)
	}
}

func (f form) build(slots []slot) (command.Invocation, bool) {
	step := command.Invoke(f.command, f.fixed...)
	for _, each := range slots {
		argument, kind, _ := strings.Cut(each.name, ":")
		value, nth, ok := readSlot(kind, each.words)
		// --nth counts among a drag's sources only.
		if !ok || nth > 0 && argument == "destination" {
			return step, false
		}
		if list, isList := value.([]string); isList {
			step.Args[argument] = list
		} else {
			step.Args[argument] = []string{fmt.Sprint(value)}
		}
		if nth > 0 {
			step.Args["nth"] = []string{strconv.Itoa(nth)}
		}
	}
	return step, true
}

// notUnderstood offers the form whose verb, and then whose other words, are nearest.
func notUnderstood(text string, words locator.Phrase, forms []form) error {
	best, most := forms[0], 0
	for _, each := range forms {
		score := 0
		for i, part := range each.parts {
			choices := strings.Split(strings.TrimSuffix(part, "?"), "|")
			switch {
			case i == 0 && len(words) > 0 && words[0].Is(strings.Join(choices, "|")):
				score += 20
			case i == 0 && len(words) > 0 && len(words[0].Word()) > 3 && fault.Nearest(words[0].Word(), choices[:1]) != "":
				score += 10
			case !strings.HasSuffix(part, "?") &&
				slices.ContainsFunc(words, func(word locator.Token) bool { return word.Is(part) }):
				score++
			}
		}
		if score > most {
			best, most = each, score
		}
	}
	failure := fault.New(fault.Invalid, "the step %s is not understood", display.Quote(display.Shorten(text, 200)))
	if most < 2 {
		return failure.WithHint(
			"the nearest form is: %s\n  steps begin with go to, click, fill, select, check, press, wait for, should see and "+
				"the like; `run: …` takes any command",
			best.example,
		)
	}
	return failure.WithHint("the nearest form is: %s", best.example)
}

// refuseDescriptions looks at the words of a step that has been read.
func refuseDescriptions(step command.Invocation, slots []slot) (err error) {
	isNegative := step.Command == "expect element_not_visible" || step.Switch("gone")
	for _, each := range slots {
		if argument, kind, _ := strings.Cut(each.name, ":"); kind == "value" && err == nil {
			err = locator.RefuseDescribedValue(each.words)
		} else if argument == "target" && isNegative && err == nil {
			err = locator.RefuseDescribedElement(each.words)
		}
	}
	return err
}
