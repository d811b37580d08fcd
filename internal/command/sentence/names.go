package sentence

import (
	"slices"
	"strings"

	"github.com/reins/reins/internal/page/locator"
)

// written is the words as a sentence.
func written(words locator.Phrase) string {
	var all []string
	for _, word := range words {
		if all = append(all, word.Text); word.Quoted {
			quote := map[bool]string{true: "'", false: `"`}[strings.Contains(word.Text, `"`)]
			all[len(all)-1] = quote + word.Text + quote
		}
	}
	return strings.Join(all, " ")
}

// eachOfSeveral makes a step for each name in a list, as in: the "Save" and "Cancel" buttons should be visible.
func eachOfSeveral(words locator.Phrase) []locator.Phrase {
	words, _ = words.Without("both")
	start := slices.IndexFunc(words, func(word locator.Token) bool { return word.Quoted })
	end := start + 1
	for start >= 0 && end < len(words) && (words[end].Quoted || words[end].Is("and") && end+1 < len(words) &&
		words[end+1].Quoted) {
		end++
	}
	if start < 0 || end-start < 3 || !words[end-2].Is("and") || len(claimsIn(words, false)) == 0 {
		return nil
	}
	before, after := slices.Clone(words[:start]), slices.Clone(words[end:])
	isPlural := func(word locator.Token) bool {
		return word.Is("buttons|links|fields|tabs|columns|rows|options|checkboxes")
	}
	if before, _ = cutEnd(before, "to"); len(before) > 0 && isPlural(before[len(before)-1]) {
		before, after = before[:len(before)-1], append(locator.Phrase{before[len(before)-1]}, after...)
	} else {
		before = slices.Clone(words[:start])
	}
	if len(after) > 0 && isPlural(after[0]) {
		before, _ = cutEnd(before, "the")
		before, after[0] = append(before, phrase("the")...), singular(after[0])
	} else if len(before) > 0 && (len(before) > 1 || !before[0].Is("the")) {
		return nil
	}
	var steps locator.Phrase
	for _, name := range words[start:end] {
		if name.Quoted {
			steps = slices.Concat(steps, before, locator.Phrase{name}, after, locator.Phrase{{Text: separator}})
		}
	}
	return []locator.Phrase{steps[:len(steps)-1]}
}

func cutEnd(words locator.Phrase, choices string) (locator.Phrase, bool) {
	if len(words) > 0 && words[len(words)-1].Is(choices) {
		return slices.Clip(words[:len(words)-1]), true
	}
	return words, false
}

func singular(noun locator.Token) locator.Token {
	return phrase(strings.TrimSuffix(strings.Replace(noun.Word(), "xes", "x", 1), "s"))[0]
}

// withNamesQuoted puts quotes around each run of words with a capital, such as Book 02. At the start of a
// sentence a capital alone proves nothing, unless the caller is only making a suggestion.
func withNamesQuoted(words locator.Phrase, alsoFirst bool) (quoted locator.Phrase) {
	isCapital := func(word locator.Token) bool {
		return !word.Quoted && isProper(word) && !isLower(word) && !strings.ContainsAny(word.Text, "/=$") &&
			!word.Is("i|a|url|api|get|post|put|patch|delete|csv|pdf|javascript|z|a-z|z-a")
	}
	for at := 0; at < len(words); {
		end := at
		for end < len(words) && (isCapital(words[end]) || end > at && strings.Trim(words[end].Word(), "0123456789") == "" &&
			!words[end].Quoted && (end+1 == len(words) || !words[end+1].Is("times"))) &&
			(end == at || !strings.HasSuffix(words[end-1].Text, ",")) {
			end++
		}
		if end == at || at == 0 && (end == 1 && !alsoFirst || isGrammar(words[0])) ||
			end > at+1 && words[end-1].Is("message|messages|error|errors|spinner|loader|banner|button|link|field") ||
			end == at+1 && words[at].Is("spinner|loader|popup|error|errors|toast") {
			quoted, at = append(quoted, words[at]), at+1
			continue
		}
		text, _ := words[at:end].Name()
		quoted, at = append(quoted, locator.Token{Text: strings.TrimSuffix(text, ","), Quoted: true}), end
	}
	return quoted
}

// isGrammar tells a word that begins sentences, and so is no name there.
func isGrammar(word locator.Token) bool {
	return word.Is("the|an|there|should|both|no|all|every|each|only|none|verify|check|confirm|ensure|assert|expect|"+
		"validate|make|in|on|it") ||
		slices.ContainsFunc(actionForms(), func(each form) bool { return isWord(word, each.parts[0]) })
}
