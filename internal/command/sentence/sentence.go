// Package sentence reads the steps that people write, such as `Fill email "ada@example.com"`, as commands.
// A sentence is clauses, each of a subject, a verb or predicate, and a value. It never guesses: a sentence that can
// be read in two ways is an error.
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

const (
	mostClauses = 8
	mostRepeats = 20
)

// Parse reads a sentence as the steps that it stands for.
func Parse(text string) ([]command.Invocation, error) {
	words, err := locator.Tokenize(text)
	if err != nil {
		return nil, err
	}
	steps, err := readWhole(withoutLeadIn(words), false)
	if err == nil && steps == nil {
		err = notUnderstood(text, withoutLeadIn(words))
	}
	return steps, err
}

// Expectation reads a case's expected outcome, if it is a sentence that can be checked.
func Expectation(text string) ([]command.Invocation, bool) {
	words, _ := locator.Tokenize(text) // What cannot be split is no sentence.
	steps, _ := readWhole(withoutLeadIn(words), true)
	// Prose such as "Should not see other people's orders" would pass on any page.
	isProse := func(step command.Invocation) bool {
		return step.Command == "expect element_not_visible" && !locator.HasQuotes(words) || !isCheck(step)
	}
	return steps, steps != nil && !slices.ContainsFunc(steps, isProse)
}

// readWhole reads a sentence. In a check, the names with a capital need no quotes.
func readWhole(words locator.Phrase, onlyClaims bool) (reading, error) {
	steps, err := readSentence(words, onlyClaims, mostClauses)
	if quoted := withNamesQuoted(words, false); steps == nil && err == nil && len(quoted) > 0 {
		// One word may be a description that somebody gave a capital, whose absence holds on any page.
		isDoubtful := func(step command.Invocation) bool {
			query, _ := locator.Target(step.Text("target")).Parse()
			return !isCheck(step) || step.Command == "expect element_not_visible" && !step.Has("in") &&
				(query.Role == "named" || query.Kind == "text") && !strings.Contains(query.Text, " ")
		}
		if steps, _ = readSentence(quoted, true, mostClauses); slices.ContainsFunc(steps, isDoubtful) {
			return nil, nil
		}
	}
	return steps, err
}

func isCheck(step command.Invocation) bool { return strings.HasPrefix(step.Command, "expect ") }

func withoutLeadIn(words locator.Phrase) locator.Phrase {
	if len(words) > 1 && strings.HasSuffix(words[0].Text, ",") {
		words, _ = words.Without("now|next|finally|first")
	}
	words, _ = words.Without("given|when|then|and|but")
	words, _ = words.Without("then")
	if len(words) > 2 && words[0].Is("the") && words[1].Is("user") && isLower(words[1]) &&
		!words[2].Is("field|list|table|menu|row|dropdown|link|button|name|column") {
		words = words[1:]
	}
	if len(words) > 1 && !words[1].Is("field|list|table|menu|row|dropdown|link|button|name|column") {
		words, _ = words.Without("i|we|you|user")
	}
	return words
}

// withoutVerify takes off the words that announce a check. It is sure of that unless the verb can also act.
func withoutVerify(words locator.Phrase) (rest locator.Phrase, stated, sure bool) {
	if len(words) > 2 && words[0].Is("make") && words[1].Is("sure") {
		words = append(locator.Phrase{{Text: "ensure"}}, words[2:]...)
	}
	rest, stated = words.Without("verify|assert|ensure|expect|validate|observe|check|confirm")
	if !stated {
		return words, false, false
	}
	rest, sure = rest.Without("that|to|whether|if")
	return withoutLeadIn(rest), true, sure || !words[0].Is("check|confirm")
}

// readSentence reads clauses that are joined by "and", "but" or "then". A name or a value without quotes may have
// those words too, so a sentence that can be read both ways is refused.
func readSentence(words locator.Phrase, onlyClaims bool, clauses int) (reading, error) {
	if len(words) == 0 || clauses == 0 {
		return nil, nil
	} else if user, rest := cutUser(words); user != "" && !onlyClaims {
		steps, err := readSentence(rest, false, clauses-1)
		if steps == nil {
			return nil, err
		}
		return append(reading{switchTo(user)}, steps...), err
	}
	words, timeout := cutTimeout(words)
	whole, wholeErr := readClause(words, onlyClaims)
	for at := 1; at < len(words)-1; at++ {
		if !isLower(words[at]) || !words[at].Is("and|but|then|or") || words[at-1].Is("and") {
			continue
		}
		before := slices.Clone(words[:at])
		if last := &before[at-1]; !last.Quoted && len(last.Text) > 1 {
			last.Text = strings.TrimSuffix(last.Text, ",")
		}
		first, err := readClause(before, onlyClaims)
		if first == nil {
			wholeErr = cmp.Or(wholeErr, map[bool]error{true: err}[whole == nil])
			continue
		}
		rest, err := readFollowing(before, first, words[at], words[at+1:], onlyClaims, clauses-1)
		joint := " " + words[at].Text + " "
		switch {
		case rest == nil && whole == nil:
			return nil, cmp.Or(err, wholeErr)
		case rest == nil && err == nil:
		case whole == nil:
			return withTimeout(append(first, rest...), timeout), nil
		case swallows(whole, words, joint):
			return nil, fault.New(fault.Invalid, "the step can be read as one or as two").
				WithHint(`put its names and values in quotes, as in: Fill "Name" with "Ada" and click "Save"`)
		}
	}
	return withTimeout(whole, timeout), wholeErr
}

// swallows reports whether a name or a value has taken in a conjunction that no quotes hold.
func swallows(steps reading, words locator.Phrase, joint string) bool {
	quoted := 0
	for _, word := range words {
		quoted += strings.Count(word.Text, joint)
	}
	return slices.ContainsFunc(steps, func(step command.Invocation) bool {
		held := 0
		for _, values := range step.Args {
			held += strings.Count(strings.Join(values, "\n"), joint)
		}
		return held > quoted
	})
}

// readFollowing reads what comes after a conjunction. After a check, it may leave out the subject, or all but a value.
func readFollowing(
	before locator.Phrase, first reading, joint locator.Token, words locator.Phrase, onlyClaims bool, clauses int,
) (reading, error) {
	last := first[len(first)-1]
	words, _ = words.Without("then")
	if joint.Is("or") && !isNegative(last) {
		return nil, nil
	}
	var said *claim
	stated, _, _ := withoutVerify(before)
	for _, each := range claimsIn(stated, true) {
		if steps, _ := readScoped(each, claimForms()); steps != nil && said == nil && isCheck(last) {
			said = &each
		}
	}
	value, not := words.Without("not")
	if said != nil && value[0].Quoted && (len(value) == 1 || value[1].Is("and|or|but")) {
		at := len(before) - 1
		// "But" turns a check round, and only "but not" says so.
		if !before[at].Quoted || joint.Is("but") != not || not && said.not {
			return nil, nil
		}
		again := slices.Concat(said.words[:said.subject], locator.Phrase{{Text: "should"}},
			map[bool]locator.Phrase{true: {{Text: "not"}}}[not || said.not], said.words[said.subject+1:len(said.words)-1], value)
		return readSentence(again, true, clauses)
	} else if joint.Is("or") {
		return nil, nil
	}
	if said != nil && !said.not && !words[0].Is("the|a|an|there") {
		subject := said.words[:said.subject]
		for _, verb := range []locator.Phrase{nil, {{Text: "should"}}, {{Text: "is"}}} {
			if steps, _ := readSentence(slices.Concat(subject, verb, words), true, 1); steps != nil && isLower(words[0]) {
				return steps, nil
			}
		}
	}
	if slices.Contains([]string{"fill", "check", "uncheck"}, last.Command) && !words[0].Is("submit") {
		if steps, _ := readSentence(slices.Concat(before[:1], words), false, clauses); steps != nil &&
			(words[0].Quoted || partOf("literal", words[len(words)-1:]) != nil && (words[0].Is("the") || isProper(words[0]))) {
			return steps, nil
		}
	}
	return readSentence(withoutLeadIn(words), onlyClaims, clauses)
}

// readClause reads one action or one check.
func readClause(words locator.Phrase, onlyClaims bool) (reading, error) {
	words, timeout := cutTimeout(words)
	steps, err := readParaphrase(words, func(words locator.Phrase) (reading, error) {
		return readAsSaid(words, onlyClaims)
	})
	return withTimeout(steps, timeout), err
}

func readAsSaid(words locator.Phrase, onlyClaims bool) (reading, error) {
	rest, stated, sure := withoutVerify(words)
	var action reading
	var actionErr error
	if !sure && !onlyClaims {
		action, actionErr = readAction(words)
	}
	isWait := len(words) > 2 && words[0].Is("wait|waits") && words[1].Is("for|until")
	if isWait {
		rest = withoutLeadIn(words[2:])
	}
	if (action != nil || actionErr != nil) && !stated {
		return action, actionErr
	}
	check, err := readCheck(rest, isWait || stated)
	if check != nil && action != nil {
		return nil, fault.New(fault.Invalid, "the step may tick a box or check the page").
			WithHint(`begin with Tick or with Verify, and put the name in quotes`)
	} else if check == nil && action != nil {
		return action, nil
	}
	return check, cmp.Or(err, map[bool]error{true: actionErr}[check == nil])
}

func readAction(words locator.Phrase) (reading, error) {
	times := 1
	for length := 1; length <= 2 && length < len(words)-1; length++ {
		if count, ok := readTimes(words[len(words)-length:]); ok && words[0].Is("press|presses|hit|click|clicks") {
			times, _ = strconv.Atoi(count) // A bound such as "at least" gives 0.
			words = words[:len(words)-length]
			break
		}
	}
	if last := len(words) - 1; last > 1 && words[last].Is("again") &&
		(words[last-1].Quoted || words[last-1].Is("button|link")) {
		words = words[:last]
	}
	if times < 1 || times > mostRepeats {
		return nil, nil
	}
	steps, err := readScoped(claim{words: words}, actionForms())
	if steps == nil {
		return nil, err
	}
	return slices.Repeat(steps, times), nil
}

func readCheck(words locator.Phrase, takesTo bool) (steps reading, refusal error) {
	if last := len(words) - 3; last > 0 && words[last].Is("on") && words[last+1].Is("the") &&
		words[last+2].Is("page|screen") {
		words = words[:last]
	}
	for _, each := range claimsIn(words, takesTo) {
		steps, err := readScoped(each, claimForms())
		if steps != nil {
			return steps, nil
		}
		refusal = cmp.Or(refusal, err)
	}
	if refusal != nil || !takesTo && !words[0].Is("no") {
		return nil, refusal
	}
	return readScoped(claim{words: words}, terseForms())
}

// readScoped reads a clause that may begin or end with where to look.
func readScoped(said claim, forms []form) (reading, error) {
	words := said.words
	for at := 2; at < len(words)-1 && words[0].Is("in|within|inside|on"); at++ {
		if scope := readScope(words[1:at+1], !words[0].Is("in|on")); scope != "" {
			if steps, err := read(claim{words: withoutLeadIn(words[at+1:]), not: said.not}, scope, forms); steps != nil ||
				err != nil {
				return steps, err
			}
		}
	}
	for at := said.subject + 1; at < len(words)-1; at++ {
		isPlace := words[at].Is("in|within|inside|on|under") ||
			words[at].Is("from") && words[at-1].Is("gone|disappear|disappears")
		if !isPlace || !isLower(words[at]) || words[at-1].Is("selected|chosen") ||
			words[at].Is("under") && has(words, "error|validation") {
			continue
		} else if scope := readPlace(words[at], words[at+1:]); scope != "" {
			if steps, err := read(claim{words: words[:at], not: said.not}, scope, forms); steps != nil || err != nil {
				return steps, err
			}
		}
	}
	return read(said, "", forms)
}

// cutTimeout takes off "within 30 seconds", and the "up to 30 seconds" of a wait.
func cutTimeout(words locator.Phrase) (rest locator.Phrase, timeout string) {
	for at := 1; at < len(words); at++ {
		start := at + 1
		if words[at].Is("up") && words[0].Is("wait|waits") && start < len(words) && words[start].Is("to") {
			start++
		} else if !words[at].Is("within") {
			continue
		}
		for end := min(start+2, len(words)); end > start; end-- {
			if timeout, ok := readTime(words[start:end]); ok && (end == len(words) || at == 1) {
				return slices.Concat(words[:at], words[end:]), timeout
			}
		}
	}
	return words, ""
}

func withTimeout(steps reading, timeout string) reading {
	for i := range steps {
		if timeout != "" && !steps[i].Has("timeout") {
			steps[i] = steps[i].With("timeout", timeout)
		}
	}
	return steps
}

// cutUser takes `As bob,` off the start.
func cutUser(words locator.Phrase) (user string, rest locator.Phrase) {
	rest, isAs := words.Without("as")
	rest, _ = rest.Without("the")
	rest, _ = rest.Without("user")
	if !isAs || len(rest) < 2 || !rest[0].Quoted && !strings.HasSuffix(rest[0].Text, ",") {
		return "", words
	}
	return strings.TrimSuffix(rest[0].Text, ","), withoutLeadIn(rest[1:])
}

func switchTo(user string) command.Invocation { return command.Invoke("tab list", User, user) }

// Call matches a sentence with the name of a flow, in which each ${parameter} stands for a word or a quotation.
// Before are the steps that come first.
func Call(name, text string) (arguments map[string]string, before []command.Invocation, ok bool) {
	pattern, _ := locator.Tokenize(name) // A name that cannot be split matches nothing.
	words, _ := locator.Tokenize(text)
	user, words := cutUser(withoutLeadIn(words))
	if user != "" {
		before = reading{switchTo(user)}
	}
	arguments = map[string]string{}
	return arguments, before, len(words) > 0 &&
		slices.EqualFunc(withoutLeadIn(pattern), words, func(part, word locator.Token) bool {
			if parameter, is := strings.CutPrefix(part.Text, "${"); is && strings.HasSuffix(parameter, "}") {
				arguments[strings.TrimSuffix(parameter, "}")] = word.Text
				return true
			}
			return part.Word() == word.Word() && (!part.Quoted || part.Text == word.Text)
		})
}
