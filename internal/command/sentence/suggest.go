package sentence

import (
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/page/locator"
)

// nearness is high for a form whose verb, and then whose other words, the sentence has.
func (f form) nearness(words locator.Phrase, isClaim bool) (score int) {
	for i, part := range f.parts {
		choices, optional := strings.CutSuffix(part, "?")
		verb, _, _ := strings.Cut(strings.ReplaceAll(choices, "+", ""), "|")
		switch isSaid := slices.ContainsFunc(words, func(word locator.Token) bool { return isWord(word, choices) }); {
		case i == 0 && !isClaim && isWord(words[0], choices):
			// A form that is shown with the same verb is nearer than one that merely takes it.
			if score += 40; strings.HasPrefix(strings.ToLower(f.example), words[0].Word()) {
				score += 10
			}
		case i == 0 && !isClaim && len(words[0].Word()) > 3 && fault.Nearest(words[0].Word(), []string{verb}) != "":
			score += 20
		case optional || part == pivot || part[0] == '<':
		case !isSaid:
			score--
		case !slices.Contains([]string{"be", "the", "a", "to", "in", "of", "on", "page"}, verb):
			score += 4
		}
	}
	return score
}

// notUnderstood offers the nearest sentence of the same sort, an action for an action and a check for a check.
func notUnderstood(text string, words locator.Phrase) error {
	failure := fault.New(fault.Invalid, "the step %s is not understood", display.Quote(display.Shorten(text, 200)))
	rest, stated, _ := withoutVerify(words)
	isClaim := has(rest, "should|must|shouldn't") || len(rest) > 0 && rest[0].Is("should|see") ||
		(stated || len(rest) > 0 && (rest[0].Is("the|a|an|there") || rest[0].Quoted)) && len(claimsIn(rest, true)) > 0
	forms, best, most := actionForms(), "", 1
	if isClaim {
		forms = claimForms()
	}
	for _, each := range forms {
		if len(words) == 0 || each.command == "" || slices.Contains(each.parts, menuPath) && !has(words, ">") {
			continue
		} else if score := each.nearness(words, isClaim); score > most {
			best, most = each.example, score
		}
	}
	switch {
	case !isClaim && len(words) > 0 && words[0].Is("select|choose|pick") && !has(words, ">"):
		best = `Select "Express" from "Delivery"`
	case isClaim && has(rest, "see") && has(rest, denials+"|longer"):
		best = `Should not see "Error"`
	case isClaim && best == "":
		return failure.WithHint("name the element in quotes and say what it shows or is, as in: " +
			`The "Total" field should contain "42", or: Should see "Welcome back"`)
	case best == "":
		return failure.WithHint("steps begin with go to, click, fill, select, check, press, wait for, should see and " +
			"the like, as in: Click \"Save\"\n  `run: …` takes any command, and `flows:` names steps of your own")
	}
	return failure.WithHint("the nearest form is: %s", best)
}
