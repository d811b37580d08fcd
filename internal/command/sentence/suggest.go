package sentence

import (
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/page/locator"
)

// notUnderstood offers a sentence only if it means the same. Otherwise it shows the forms of the verb.
func notUnderstood(text string, words locator.Phrase) error {
	const all = "`reins skills get qa` lists the sentences; `run: …` takes any command, " +
		"and `flows:` names steps of your own"
	failure := fault.New(fault.Invalid, "the step %s is not understood", display.Quote(display.Shorten(text, 200)))
	if len(words) == 0 {
		return failure.WithHint(all)
	}
	for _, each := range []locator.Phrase{withNamesQuoted(words, true), respelled(words)} {
		if steps, _ := readSentence(each, false, mostClauses); steps != nil &&
			(isCheck(steps[0]) || !words[0].Is("check|confirm")) {
			return failure.WithHint("did you mean: %s", display.Printable(written(each)))
		}
	}
	if examples := examplesLike(words); examples != nil {
		return failure.WithHint("that verb has these forms:\n  %s", strings.Join(examples, "\n  "))
	}
	return failure.WithHint(all)
}

// respelled mends a slip in the verb.
func respelled(words locator.Phrase) locator.Phrase {
	verbs := strings.Fields("Click Select Choose Press Enter Upload Scroll Hover Should Verify Uncheck Navigate Search")
	for _, verb := range verbs {
		if said := words[0].Word(); len(said) > 3 && !isGrammar(words[0]) && said[0] == strings.ToLower(verb)[0] &&
			max(len(said)-len(verb), len(verb)-len(said)) < 2 && fault.Nearest(said, []string{strings.ToLower(verb)}) != "" {
			return append(phrase(verb), words[1:]...)
		}
	}
	return nil
}

// examplesLike are those of the forms that have the sentence's verb. For "be" and "have" they would be too many.
func examplesLike(words locator.Phrase) (examples []string) {
	const most = 6
	verb, forms := words[0], actionForms()
	rest, stated, _ := withoutVerify(words)
	if claims := claimsIn(rest, stated); len(claims) > 0 && (stated || has(words, "should|must") || !isGrammar(verb) ||
		verb.Is("the|there|should")) {
		predicate, _ := claims[0].words[claims[0].subject:].Without(pivot)
		predicate, _ = predicate.Without("be")
		verb, forms = predicate[0], claimForms()
	}
	if verb.Is("see") && has(rest, denials+"|longer") {
		return []string{`Should not see "Error"`, `Should not see the "Save" button`}
	}
	isVerb := func(word locator.Token) bool {
		return strings.TrimSuffix(word.Word(), "s") == strings.TrimSuffix(verb.Word(), "s") && !word.Quoted
	}
	for _, each := range forms {
		shown := phrase(each.example)
		if !slices.Contains(each.parts, pivot) {
			shown = shown[:1]
		}
		if each.command != "" && slices.ContainsFunc(shown, isVerb) && !slices.Contains(examples, each.example) &&
			!verb.Is("be|have|has|in|on|at|no|a|an|the|to") {
			examples = append(examples, each.example)
		}
	}
	return examples[:min(len(examples), most)]
}
