package sentence

import (
	"slices"
	"strings"
	"sync"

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

const (
	valueNouns = "text|value|word+|term|string|number|amount|date|name|phrase"
	placeNouns = "under|below|beneath|beside|near|for|on"
)

var paraphrases = sync.OnceValue(func() []paraphrase {
	return paraphrasesOf(
		// Words that add nothing.
		"please|now|next|finally|first <a:step> / <a> by default / <a> any more / <a> as expected / <a> to the user / "+
			"<a> anymore|initially|successfully|anywhere|yet|too / <a> at all => $a",
		"<a> ∎ <b> again => $a ∎ $b", "∎ be able to see <a> / ∎ get+|receive+ <a:said> => ∎ see $a",
		"the app|application|system|site|screen|ui ∎ <a> => the page ∎ $a",
		"click+|press <a> without filling|entering|changing|selecting|typing <_:lower> => click $a",
		// Another order.
		"from|in|into|for <a:comma> <b> => $b in $a", "from|under <a:comma> <b> => $b $1 $a",
		"<a> <b:possessive> <c> => $a the $c in $b", "<b:possessive> <c> => the $c in $b",
		"<a> the <b:quoted> <_:records> => $a $b", "the <b:quoted> <_:records> ∎ <a> => $b ∎ $a",
		"<a> the <b> that|which contains|has|shows|says <c> => $a the $b containing $c",

		// Actions.
		"key in <a> / provide|insert <a> => enter $a", "mark <a:box> => tick $a", "unmark <a:box> => untick $a",
		typeVerbs+" the "+valueNouns+" <a:given> in|into <b> / fill in? <b> with the "+valueNouns+" <a:given> / "+
			"increase|decrease|reduce|edit|update|change <b:field> to <a:given> => fill $b with $a",
		typeVerbs+" <a:given> for <b:field> => fill $b with $a",
		"change|switch|update <a> from <b:given> to <c:given> => $a should be set to $b ; fill $a with $c",
		"change|update|set the <a> of|for <b:quoted> to <c:given> => fill the $a field in the $b row with $c",
		"append <a:quoted> to the <b> field|box / append <a:quoted> to <b> => type $a into the $b field key by key",
		"click+ in|inside|into <a> => click $a", "save the? form|changes / save the <_:records> => click the Save button",
		"click+ <a> again / press|hit <a:given> / confirm|submit|save|continue by clicking|pressing <a> => click $a",
		"click+|double-click+|right-click+ on? <a:quoted> in <b:given> => $1 $a in the $b list",
		"select|tick|check the checkboxes|boxes for <a:quoted> and <b:quoted> => "+
			"tick the checkbox for $a ; tick the checkbox for $b",
		"click+ <a> at the top|bottom / click+ <a> at the top|bottom of the page|form => click $a",
		"click+|press <a:given> on|in the alert|confirm|confirmation|prompt dialog|box|popup? => click $a in the dialog",
		"change|update the <a:lower> to <b:given> => set the $a to $b", "go to the next page => click Next",
		"select <a:row> => click $a", "choose|select the file <a:quoted> => upload $a",
		"open the <a> dropdown|list and select|choose|pick <b> => select $b from the $a dropdown",
		"right-click on? <a> and select|choose|pick <b:quoted> => right-click $a ; choose $b from the context menu",
		"tab to the next field / tab out / tab away => press Tab", "tab out|away of|from <a> => press Tab in $a",
		"use|press the keyboard? shortcut <a> => press $a",
		"go|navigate to page <a:amount> => click the $a link", "return to the <a> page => go to the $a page",
		"go|navigate to <a:menu> => select $a", "scroll down|up? until <a> is|are "+shown+" => scroll to $a",
		"scroll back <a> => scroll $a", "wait for|until <a> to|has|have|is? load|loads|loaded => wait for $a",
		"wait for? a|one second => wait 1 second", "log|sign out of the app|application|site => $1 out",
		"enter the? username|email <a:quoted> and the? password <b:quoted> => fill any=username with $a ; "+
			"fill any=password with $b",
		"save|keep <a> as <b:variable> => remember $a as $b",

		// Checks.
		"check|look for <a:said> / check|look for <a:quoted> / verify|check the presence of <a> => should see $a",
		"∎ be able to click <a> / <a> ∎ be clicked|pressed => $a ∎ be enabled",
		"<a> ∎ be highlighted|shown|displayed as <b:lower> => $a ∎ be $b",
		"<a> ∎ contain+|show+ nothing / <a> ∎ have|has no value|text => $a ∎ be empty",
		"<a> ∎ be filled|populated in? => $a ∎! be empty", "<a> ∎ be optional => $a ∎! be required",
		"<a> ∎ be unselected|deselected => $a ∎! be selected", "<a> ∎ be absent|missing => $a ∎! be visible",
		"<a> ∎ be masked => $a ∎ have the attribute type set to 'password'", "<a> ∎ be there => $a ∎ be visible",
		"the password ∎ <a> => the password field ∎ $a",
		"the <a:word> ∎ be named|titled|called <b:quoted> => the $b $a should be visible",
		"<a:holder> ∎ "+contain+" <b:quoted> <c:times> => $b ∎ appear $c in $a",
		"there ∎ be <a:count> row+ containing|for|with <b:quoted> => there ∎ be $a $b rows",
		"expect|verify <a:count> <_:records> in <b:holder> => $b should have $a rows",
		"the <a:lower> in|of <b:row> ∎ <c> => the $a cell in $b ∎ $c",
		"the <a:position> <_:records> ∎ <b> => the $a row ∎ $b",
		"a|an|no <a:method> to <b:route> ∎ <c> => $1 $a request to $b ∎ $c",
		"the api ∎ respond+|return+ with? status? <a:status> => the response status ∎ be $a",
		"<a> ∎ keep+|retain+ its|the value <b> => $a ∎ have the value $b",
		"<a> field|box ∎ have|has <b:quoted> => $a field ∎ have the value $b",
		"<a> ∎ change+|update+ to <b:given> / <a> ∎ be labelled|labeled <b:quoted> => $a ∎ be $b",
		"<a> ∎ be removed|deleted from <b> => $a ∎! be in $b", "<a> ∎ be added to <b> => $a ∎ be in $b",
		"<a:quoted> ∎ be listed => $a ∎ be in the list", "only <a:quotes> ∎ be listed => the list ∎ contain exactly $a",
		"the selected|chosen option|value in|of <a> ∎ be <b> => $a ∎ be set to $b",
		"the selected|chosen <a> ∎ be <b> => the $a dropdown ∎ be set to $b",
		"<a:given> ∎ be the? <b:position> row|item|entry|result? in|of <c> => the $b row in $c ∎ contain $a",
		"<a:given> ∎ be the <b:position> row => the $b row ∎ contain $a",
		"<a:quoted> ∎ be at the top of <c:holder> => the first row in $c ∎ contain $a",
		"<a:quoted> ∎ be at the bottom of <c:holder> => the last row in $c ∎ contain $a",
		"<a> ∎ appear+|come+|be listed|shown? after|below <b:quoted> => $b ∎ come before $a",
		"<a> ∎ appear+|come+|be listed|shown? after|below <b:quoted> in <c> => $b ∎ come before $a in $c",
		"<a:row> ∎ "+contain+" <b:given> in|under the? <c> column / <a:row> ∎ "+contain+" a|an|the <c> of <b:given> => "+
			"the $c cell in $a ∎ contain $b",
		"the <a> of|for <b:quoted> ∎ <c> => the $a cell in the $b row ∎ $c",
		"the number of <a:records> ∎ be|equal+ <b> / the <a:records> count ∎ be|equal+ <b> => the list ∎ have $b rows",
		"the number of <_:records> in <a> ∎ be|equal+ <b> => $a ∎ have $b rows",
		"<a:count> <_:records> ∎ be listed|"+shown+" => the list ∎ have $a rows",
		"the <_:records> ∎ be sorted|ordered <a> => the table ∎ be sorted $a",
		"<a> ∎ be sorted|ordered <b> <c:ascending> => $a ∎ be sorted $b ascending",
		"<a> ∎ be sorted|ordered <c:ascending> => $a ∎ be sorted ascending",
		"<a> ∎ be sorted|ordered <b> <c:descending> => $a ∎ be sorted $b descending",
		"<a> ∎ be sorted|ordered <c:descending> => $a ∎ be sorted descending",
		"<a:message> ∎ appear+|be "+shown+"? "+placeNouns+" <b> / <a:message> ∎ appear+|be "+shown+"? next to <b> / "+
			"∎ see+ <a:message> "+placeNouns+" <b> / ∎ see+ <a:message> next to <b> => $b ∎ show the error $a",
		"<a:quoted> ∎ appear+|be "+shown+"? "+placeNouns+" the <b> field / "+
			"<a:quoted> ∎ appear+|be "+shown+"? next to the <b> field => the $b field should show the error $a",
		"a|an validation? error message? ∎ appear+|be "+shown+"? "+placeNouns+" <b> / "+
			"a|an validation? error message? ∎ appear+|be "+shown+"? next to <b> => $b ∎ show an error",
		"<a:count> <b:quoted> messages|errors ∎ appear|be "+shown+"? / ∎ see <a:count> <b:quoted> messages|errors => "+
			"$b ∎ appear $a times",
		"the? page|console ∎ have|has|contain+|show+ no console|javascript? errors in? the? console? / "+
			"the console ∎ be free of errors / no console|javascript|js errors ∎ be? occur|logged|thrown|reported|appear / "+
			"no errors ∎ be? logged|shown|appear in the console => no console errors",
		"the downloaded|exported? csv file? ∎ contain+|include+ <a> => the downloaded file ∎ contain $a",
		"the download ∎ start+|begin+|complete+ => a file ∎ be downloaded",
		"the? url ∎ start+|begin+ with <a:path> => the URL ∎ match $a**",
		"<a:holder> ∎ "+contain+" <b:thing> => $b in $a ∎ be visible",
	)
})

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
