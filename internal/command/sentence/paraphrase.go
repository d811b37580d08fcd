package sentence

import (
	"slices"
	"strings"

	"github.com/reins/reins/internal/page/locator"
)

// A paraphrase turns words that no form fits into others that mean the same. Its pattern is a form's. In the
// result $a stands for the words of the slot <a>, $1 for the first word, ∎ for "should" or "should not" as the
// clause has it, and ∎! for the opposite. A semicolon separates steps.
type paraphrase struct {
	form
	result []string
}

func paraphrasesOf(lines ...string) (all []paraphrase) {
	for _, line := range lines {
		patterns, result, _ := strings.Cut(line, " => ")
		for _, each := range ways("", nil, "", strings.Split(patterns, " / ")...) {
			all = append(all, paraphrase{each, strings.Fields(result)})
		}
	}
	return all
}

// readParaphrase reads a clause as it is, or else as the nearest of its paraphrases that is understood.
func readParaphrase(words locator.Phrase, read func(locator.Phrase) (reading, error)) (reading, error) {
	const longest, mostTried = 30, 40
	for tried, queue := 0, []locator.Phrase{words}; tried < min(len(queue), mostTried); tried++ {
		if steps, err := readEach(queue[tried], read); steps != nil || err != nil || len(words) > longest {
			return steps, err
		}
		for _, each := range rewordings(queue[tried]) {
			if !slices.ContainsFunc(queue, func(known locator.Phrase) bool { return slices.Equal(known, each) }) {
				queue = append(queue, each)
			}
		}
	}
	return nil, nil
}

// separator stands between the steps of a paraphrase. No word of a sentence has a space.
const separator = " ; "

func readEach(words locator.Phrase, read func(locator.Phrase) (reading, error)) (all reading, _ error) {
	if !slices.Contains(words, locator.Token{Text: separator}) {
		return read(words)
	}
	for len(words) > 0 {
		end := slices.Index(append(slices.Clip(words), locator.Token{Text: separator}), locator.Token{Text: separator})
		steps, err := readParaphrase(words[:end], read)
		if steps == nil {
			return nil, err
		}
		all, words = append(all, steps...), words[min(end+1, len(words)):]
	}
	return all, nil
}

func rewordings(words locator.Phrase) (all []locator.Phrase) {
	if slices.Contains(words, locator.Token{Text: separator}) {
		return nil
	}
	stated, takesTo, _ := withoutVerify(words)
	for _, said := range append(claimsIn(stated, takesTo), claim{words: words}) {
		mayFit := formFilter(said.words)
		for _, each := range paraphrases() {
			if mayFit(each.form) {
				fit(each.parts, said.words, nil, func(slots []slot) {
					if result := each.apply(slots, said); result != nil {
						all = append(all, result)
					}
				})
			}
		}
	}
	return slices.Concat(all, eachOfSeveral(stated))
}

// apply writes the result, if each slot holds what its kind asks for.
func (p paraphrase) apply(slots []slot, said claim) (result locator.Phrase) {
	named := map[string]locator.Phrase{"$1": {{Text: said.words[0].Word()}}}
	for _, each := range slots {
		name, kind, _ := strings.Cut(each.name, ":")
		if named["$"+name] = partOf(kind, each.words); named["$"+name] == nil {
			return nil
		}
	}
	for _, word := range p.result {
		switch name, end := word[:min(2, len(word))], word[min(2, len(word)):]; {
		case strings.HasPrefix(word, pivot):
			result = append(result, phrase(map[bool]string{true: "should", false: "should not"}[said.not == (word != pivot)])...)
		case named[name] != nil:
			result = append(result, named[name]...)
			result[len(result)-1].Text += end
		case word == ";":
			result = append(result, locator.Token{Text: separator})
		default:
			result = append(result, phrase(word)...)
		}
	}
	if said.not && !slices.ContainsFunc(p.result, func(word string) bool { return strings.HasPrefix(word, pivot) }) {
		return nil
	}
	return result
}

// phrase is words of the grammar's own, each after a space.
func phrase(text string) locator.Phrase {
	words, _ := locator.Tokenize(" " + text) // Their quotes are closed.
	return words
}

// partOf returns the words of a paraphrase's slot as the result needs them, or nil if they are not of its kind.
func partOf(kind string, words locator.Phrase) locator.Phrase {
	last, text := words[len(words)-1], strings.ToLower(written(words))
	var ok bool
	switch kind {
	case "":
		ok = true
	case "comma", "possessive":
		mark := map[string]string{"comma": ",", "possessive": "'s"}[kind]
		words = slices.Clone(words)
		words[len(words)-1].Text, ok = strings.CutSuffix(strings.ReplaceAll(last.Text, "’", "'"), mark)
		ok = ok && words[0].Is("the") || kind == "comma" && last.Quoted
	case "noun":
		// A word that chooses among several, or that tells a state, may not be dropped.
		ok = len(words) == 1 && isLower(last) && locator.Ordinal(last) == 0 && !strings.HasSuffix(text, "ed") &&
			!last.Is("last|other|next|previous|same|current|active|new|old|only|top|bottom|left|right|open|hidden|empty|"+
				"column|cell|option|value|tab|dialog|cookie|url|title")
	case "kind":
		ok = len(words) == 1 && !last.Is("file")
	case "lead":
		words = slices.Clone(words)
		words[len(words)-1].Text, ok = strings.CutSuffix(last.Text, ",")
		ok = ok || last.Quoted
	case "message":
		text, isSaid := readSaid(words)
		words, ok = locator.Phrase{{Text: text, Quoted: true}}, isSaid && has(words, "error|validation")
	case "given":
		_, ok, _ = readSlot("literal", words)
		ok = ok || isProper(words[0]) && !runsOn(words) && !locator.HasQuotes(words) && !has(words, "and") &&
			!strings.Contains(text, "+")
	case "position":
		ok = len(words) == 1 && (locator.Ordinal(last) > 0 || last.Is("last"))
	case "records":
		ok = len(words) == 1 && isWord(last, rowNouns)
	case "ascending", "descending":
		ends := strings.Split(strings.TrimPrefix(strings.TrimSuffix(text, "."), "from "), " to ")
		if kind == "descending" {
			slices.Reverse(ends)
		}
		ok = slices.Contains([]string{"a z", "low high", "lowest highest", "smallest largest", "oldest newest"},
			strings.Join(ends, " "))
		if first, isSaid := strings.CutSuffix(strings.TrimSuffix(text, "."), " first"); isSaid {
			ok = slices.Contains(strings.Fields(map[string]string{
				"ascending": "lowest smallest oldest cheapest", "descending": "highest largest newest latest",
			}[kind]), first)
		}
	case "property":
		ok = len(words) == 1 && last.Is("action|category|status|type|country|size|colour|color|language|role|theme")
	case "values":
		words, ok = locator.Phrase{singular(last)}, len(words) == 1 && last.Is(
			"prices|names|usernames|emails|dates|titles|amounts|totals|ages|scores|ids")
	case "order":
		ok = len(words) == 1 && last.Is("ascending|descending")
	case "step":
		ok = isLower(words[0]) && isGrammar(words[0])
	case "menu":
		_, ok = readMenuPath(words)
	case "thing":
		_, ok = readElementSlot("named!(button,link,field,checkbox,heading,image,list,dropdown,tab,column)", words)
	case "box", "row", "field", "holder":
		_, ok = readElementSlot(map[string]string{
			"box": "checkbox!(checkbox)", "row": "named!(row)", "field": "field^/(field,list,dropdown,cell)",
			"holder": holder[len("<target:") : len(holder)-1],
		}[kind], words)
	default:
		_, ok, _ = readSlot(kind, words)
	}
	if !ok {
		return nil
	}
	return words
}
