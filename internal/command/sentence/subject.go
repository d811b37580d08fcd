package sentence

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/page/locator"
)

// subject is an element as a sentence names it: by a name, a kind, a position and a scope.
type subject struct {
	target, scope locator.Target
	nth           int
	// noun is the kind that the words gave, if any.
	noun string
	// quoted and proper are true for a name in quotes, and for that or one with a capital.
	quoted, proper bool
	// definite is true if it began with "the".
	definite bool
	// vague is why a check that it is absent would hold on any page.
	vague error
}

// whole is the subject as one target.
func (s subject) whole() locator.Target {
	if s.nth > 0 {
		s.target = s.target.At(s.nth)
	}
	return s.target.Inside(s.scope)
}

// bareNouns are the words that name an element by its kind alone.
var bareNouns = [][2]string{
	{"button", "button"}, {"link", "link"}, {"checkbox|check box|radio button|switch|toggle", "checkbox"},
	{"field|input|textbox|text box|text field|input field|text area|textarea|box", "field"},
	{"dropdown|drop-down|combobox", "dropdown"},
	{"option|menu item", "option"}, {"tab", "tab"}, {"image|picture", "image"},
	{"heading|page heading|main heading", "heading"},
	{"table|grid|results table", "table"}, {"row|table row", "row"}, {"item|card|list item|entry", "item"},
	{"list|results|results list|search results", "list"}, {"form", "form"},
	{"menu|context menu|dropdown menu|popup menu", "menu"},
	{"sidebar|side bar|side panel|side menu|left menu|left sidebar", "sidebar"},
	{"header|page header|top bar", "header"}, {"footer|page footer", "footer"},
	{"navigation|nav|navbar|nav bar|navigation bar|navigation menu", "navigation"}, {"toolbar", "toolbar"},
	{"canvas|workspace", "canvas"}, {"status bar", "status"},
	{"breadcrumb|breadcrumbs|breadcrumb trail", "breadcrumb"},
	{"toast|notification|snackbar", "toast"}, {"search bar", "search"},
}

// namedNouns follow a name, beside those that any target may have. No kind leaves it to the verb.
var namedNouns = [][2]string{
	{"card|item|list item|entry", "item"}, {"cell|column", "cell"}, {"column header|column heading", "column"},
	{"sidebar|pane|area|toolbar|widget|drawer|tray|grid|fieldset|filter", "section"}, {"label|badge", "text"},
	{"text area|editor|search box|search field", "field"}, {"check box", "checkbox"},
	{"dropdown list|dropdown menu", "list"},
	{"menu item|menu option|menu entry", "option"}, {"node|file|folder|header|arrow", ""},
}

// cutNoun takes the longest of some nouns off the end.
func cutNoun(words locator.Phrase, nouns [][2]string) (rest locator.Phrase, kind string) {
	rest = words
	for _, noun := range nouns {
		for spelling := range strings.SplitSeq(noun[0], "|") {
			parts := strings.Fields(spelling)
			if at := len(words) - len(parts); at >= 0 && at < len(rest) && isLower(words[at]) &&
				slices.EqualFunc(words[at:], parts, locator.Token.Is) {
				rest, kind = words[:at], noun[1]
			}
		}
	}
	return rest, kind
}

func isLower(word locator.Token) bool {
	return !word.Quoted && !strings.ContainsFunc(word.Text, unicode.IsUpper)
}

func isProper(word locator.Token) bool {
	return word.Quoted || strings.IndexFunc(word.Text, unicode.IsLower) != 0
}

func has(words locator.Phrase, choices string) bool {
	return slices.ContainsFunc(words, func(word locator.Token) bool { return isLower(word) && word.Is(choices) })
}

// runsOn tells words without quotes that hold grammar, and so are more than a name.
func runsOn(words locator.Phrase) bool {
	const (
		grammar = "twice|times|if|unless|until|whether|each|every|anywhere|somewhere|outside|beside|underneath|should|" +
			"must|then|it|them|which|whose|containing|labelled|labeled|named|called|using|while|without|except|but|when|or"
		nouns = "button|link|field|checkbox|dropdown|row|column|table|dialog|menu|icon|tab|box|section|heading|header|value"
		links = "is|are|has|in|on|of|for|to|with|and|or|at|next|from|under|above|below|near|that|again|after|before"
	)
	for i, word := range words {
		next := words[min(i+1, len(words)-1)]
		switch follows := i+1 < len(words) && isLower(next); {
		case !isLower(word):
		case word.Is(grammar) && (i > 0 || len(words) > 1) && (!word.Is("it") || i == 0 || isLower(words[0])),
			word.Is("again") && i > 0 && !words[i-1].Is("try|play|send|start|order|buy"),
			follows && word.Is(nouns) && next.Is(links+"|the"),
			follows && word.Is("in|on|of|at|for|from|under|above|below|near|inside|within") && next.Is("the|a|this|that|its"),
			i > 0 && strings.HasSuffix(words[i-1].Text, ",") &&
				word.Is("click|press|type|enter|fill|select|choose|check|go|wait"),
			i > 0 && word.Is("checkboxes|buttons|fields|rows|links|options|inputs|boxes") && words[0].Is("all|both|no|any|some"),
			i > 1 && word.Is("checkboxes|buttons|fields|rows|links|columns|tabs") && has(words, "and"),
			i > 0 && follows && word.Is("open|close|dismiss|sort|save|submit") && words[i-1].Is("to") && next.Is("the"),
			i > 1 && i == len(words)-1 && isLower(words[0]) && words[i-1].Is("and") &&
				word.Is("accept|confirm|dismiss|cancel"),
			follows && word.Is("next") && next.Is("to"), follows && word.Is("to") && next.Is("be"):
			return true
		}
	}
	return !words[0].Quoted && words[0].Is("it|them|this|that|there|here|anywhere|somewhere|outside|away|both|and") &&
		isLower(words[0]) || len(words) > 1 && isLower(words[0]) && words[0].Is("a|an|any|all|some|another|my|one|for")
}

// readSubject reads an element for a verb that acts on a kind. If nounWins, a noun overrules that kind.
func readSubject(words locator.Phrase, kind string, nounWins bool) (found subject, ok bool) {
	for at := 1; at < len(words)-1; at++ {
		rest := words[at+1:]
		var outer locator.Target
		isBeside := words[at].Is("beside|near") || words[at].Is("next") && rest[0].Is("to") && len(rest) > 1
		if isBeside && isLower(words[at]) {
			rest, _ = rest.Without("to")
			outer = readAnchor(rest)
		} else if words[at].Is("in|inside|within|on|of|from|for|under") && isLower(words[at]) {
			outer = readPlace(words[at], rest)
		}
		// "The checkbox for Mocha" is beside that text, and "the Edit link for Mocha" in its row.
		before, noun := cutNoun(words[:at], slices.Concat(bareNouns, [][2]string{{"cell|column|value|icon", "cell"}}))
		if name, isName := rest.Name(); outer == "" && noun != "" && words[at].Is("for|of") && isLower(words[at]) &&
			isName && isProper(rest[0]) && !runsOn(rest) && noun != "row" && noun != "item" {
			if isBeside = len(before) == 1 && before[0].Is("the"); isBeside {
				outer = locator.NamedTarget("beside", name)
			} else if outer = locator.NamedTarget("row", name); words[at-1].Is("value") {
				words = slices.Concat(before, phrase("cell"), words[at:])
			}
		}
		if outer == "" {
			continue
		} else if found, ok = readCore(words[:at], kind, nounWins); !ok {
			return found, false
		}
		if found.scope = outer; isBeside {
			found.target, found.scope, found.nth = found.whole(), "", 0
			found.noun, found.vague = cmp.Or(found.noun, "text"),
				fault.New(fault.Invalid, "this would hold too if what it is next to were missing").
					WithHint(`name the row or the section, as in: Should not see "Edit" in the "Mocha" row`)
		} else if nounWins && found.noun == "" && kind == "field" && isRow(outer) {
			found.target = withKind(found.target, "cell")
		}
		return found, true
	}
	return readCore(words, kind, nounWins)
}

func isRow(target locator.Target) bool {
	query, _ := target.Parse()
	return query.Role == "row" || query.Kind == "any" && query.Text == "row"
}

func withKind(target locator.Target, kind string) locator.Target {
	_, name, _ := strings.Cut(string(target), "=")
	return locator.Target(kind + "=" + name)
}

// readAnchor reads the text that something is next to. A field is found by its label.
func readAnchor(words locator.Phrase) locator.Target {
	found, ok := readCore(words, "named", true)
	if query, _ := found.target.Parse(); !ok || found.nth > 0 || query.Kind != "named" && query.Kind != "text" ||
		query.Position != 0 || !found.proper && found.noun == "" {
		return ""
	}
	return withKind(found.target, "beside")
}

// readPlace reads a scope after its preposition. What is under a name is in the section with that title.
func readPlace(preposition locator.Token, words locator.Phrase) locator.Target {
	if !preposition.Is("under") {
		return readScope(words, preposition.Is("within|inside"))
	} else if name, ok := words.Name(); ok && isProper(words[0]) && !runsOn(words) {
		return locator.NamedTarget("section", name)
	} else if scope := readScope(words, false); strings.HasPrefix(string(scope), "section=") && !has(words, "table|form") {
		return scope
	}
	return ""
}

// readScope reads what a step can look inside.
func readScope(words locator.Phrase, takesTargets bool) locator.Target {
	const holders = " row item dialog section table list cell form menu " +
		"sidebar header footer navigation toolbar status toast breadcrumb "
	found, ok := readSubject(words, "named", true)
	isSaid := words[0].Is("the|row") || locator.HasQuotes(words) || len(words) == 1
	switch {
	case ok && found.noun == "target" && takesTargets, ok && isSaid && strings.Contains(holders, " "+found.noun+" ") &&
		!words[len(words)-1].Is("dropdown|drop-down|combobox|select|column"):
		return found.whole()
	case ok && found.noun == "control" && found.proper && words[len(words)-1].Is("menu"):
		return withKind(found.target, "section")
	}
	return ""
}

// cutPosition takes an ordinal off the start. "The first name field" has none, and "the first delete button" may have.
func cutPosition(words locator.Phrase, definite bool) (rest locator.Phrase, position int, ok bool) {
	if number, err := strconv.Atoi(words[len(words)-1].Word()); len(words) == 2 && words[0].Is("row") && err == nil {
		return locator.Phrase{{Text: "row"}}, number, number > 0
	}
	later := []string{"sixth", "seventh", "eighth", "ninth", "tenth"}
	if position = locator.Ordinal(words[0]); words[0].Is("last") {
		position = locator.Last
	} else if at := slices.Index(later, words[0].Word()); at >= 0 {
		position = at + 6
	}
	if position == 0 || len(words) == 1 {
		return words, 0, true
	}
	switch beforeNoun, _ := cutNoun(words[1:], bareNouns); {
	case words[1].Quoted, isLower(words[0]) && (len(beforeNoun) == 0 || definite && isProper(words[1])):
		return words[1:], position, true
	case !isLower(words[0]), words[1].Is("name"), !definite && unicode.IsLetter(rune(words[0].Text[0])):
		return words, 0, true
	}
	return words, 0, false
}

// nounLast turns `row with "Mocha"` and `button labelled Save` into a name and its noun.
func nounLast(words locator.Phrase) locator.Phrase {
	for at := 1; at < min(len(words)-1, 3); at++ {
		before, kind := cutNoun(words[:at], slices.Concat(bareNouns, [][2]string{{"dialog|section|modal", "dialog"}}))
		isHolder := kind == "row" || kind == "item"
		name := words[at+1:]
		if len(before) == 0 && (words[at].Is("labelled|labeled|named|called|titled") || isHolder &&
			words[at].Is("with|for|containing")) &&
			(name.IsQuoted() || isProper(name[0]) && !locator.HasQuotes(name) && !runsOn(name)) {
			text, _ := name.Name()
			return append(locator.Phrase{{Text: text, Quoted: true}}, words[:at]...)
		}
	}
	return words
}

// readCore reads a subject that has no scope.
func readCore(given locator.Phrase, kind string, nounWins bool) (found subject, ok bool) {
	if element, isRead := locator.ReadElement(given, "named"); isRead && !element.Plain && element.Nth == 0 {
		if text, _ := given.Value(); text == string(element.Target) {
			return subject{target: element.Target, noun: "target"}, true
		}
	}
	words, definite := given.Without("the")
	if named := nounLast(words[1:]); words[0].Is("a|an") && len(named) > 1 && named[0].Quoted {
		words, definite = named, true
	}
	if rest, isDialog := cutEnd(words, "dialog|modal|popup"); isDialog && (definite || given[0].Is("a")) {
		if rest, _ = cutEnd(rest, "confirmation|modal|popup"); len(rest) == 0 || len(rest) == 1 && rest[0].Is("a") {
			return subject{target: locator.AnyDialog, noun: "dialog", quoted: true}, isLower(words[len(rest)])
		}
	}
	words, position, ok := cutPosition(nounLast(words), definite)
	if !ok {
		return found, false
	}
	if definite = definite || position != 0; definite && len(words) == 2 && isLower(words[0]) &&
		words[0].Is("dialog|modal|dialog's|modal's") && words[1].Is("title|heading") {
		return subject{target: locator.Any("heading"), scope: locator.AnyDialog, noun: "heading"}, position == 0
	}
	if rest, noun := cutNoun(words, bareNouns); len(rest) == 0 && (definite || noun == "table" || noun == "checkbox") {
		found, ok = bareSubject(words, noun, kind), true
	} else {
		found, ok = namedSubject(words, definite, kind, nounWins)
	}
	if found.definite, found.nth = definite, max(position, 0); position == locator.Last {
		found.target = found.target.At(position)
	} else if position > 0 && strings.HasPrefix(string(found.target), "any=") {
		found.target, found.nth = found.target.At(position), 0
	}
	return found, ok
}

func bareSubject(words locator.Phrase, noun, kind string) subject {
	switch {
	case words[0].Is("box") && kind == "checkbox":
		noun = kind
	case noun == "breadcrumb":
		return subject{target: locator.NamedTarget("section", "Breadcrumb"), noun: noun}
	case noun == "list" && kind == "list":
		noun = "dropdown"
	case noun == "menu" && kind == "control" && len(words) == 1:
		// What opens it is meant.
		return subject{target: locator.NamedTarget(kind, noun), noun: kind}
	}
	found := subject{target: locator.Any(noun), noun: noun}
	// The others are found by guesses, which may never have matched.
	if !slices.Contains([]string{"table", "row", "checkbox", "button", "link", "field", "form", "dropdown"}, noun) {
		found.vague = fault.New(fault.Invalid, "the %s has no name, so this could hold on any page", noun).
			WithHint(`give the page's own words in quotes, as in: Should not see "Saved"`)
	}
	return found
}

func namedSubject(words locator.Phrase, definite bool, kind string, nounWins bool) (found subject, ok bool) {
	if definite {
		words = append(locator.Phrase{{Text: "the"}}, words...)
	}
	name, _ := words.Without("the")
	found.vague = locator.RefuseDescribedElement(words)
	element, ok := locator.ReadElement(words, "named")
	if !element.Plain {
		found.noun, _, _ = strings.Cut(string(element.Target), "=")
	}
	if rest, noun := cutNoun(name, namedNouns); len(rest) > 0 && len(rest) < len(name) && (definite || name[0].Quoted) &&
		(isProper(rest[0]) || noun != "" || name[len(name)-1].Is("node")) {
		text, isName := rest.Name()
		element.Target, element.Plain, ok = locator.NamedTarget(cmp.Or(noun, kind), text), noun == "", isName
		if found.noun = noun; !nounWins && kind != "control" && kind != "named" {
			element.Target = withKind(element.Target, kind)
		}
	} else if element.Plain || !nounWins {
		element, ok = locator.ReadElement(words, kind)
	}
	if found.noun == string(locator.Submit) {
		found.noun = "button"
	}
	found.target = element.Target
	found.quoted, found.proper = locator.HasQuotes(name), isProper(name[0]) || locator.HasQuotes(name)
	return found, ok && (found.quoted || !runsOn(name) && !name[0].Is("the") &&
		(len(name) > 1 || !isLower(name[0]) || !name[0].Is("a|an|all|any")) &&
		// "The blue Save button" describes it.
		(found.noun == "" || !definite || len(name) < 3 || !isLower(name[0]) || isProper(name[0]) || isLower(name[1])) &&
		(found.noun != "" || !definite || !name[len(name)-1].Is("page|screen")))
}

// readElementSlot reads an element of a kind, after which these marks may follow:
//
//	!  it needs a noun        "  a noun or quotes       ^  those or a capital      '  those or no "the"
//	*  it has no "the"        #  it is no bare number   /  it has no "from"
//	-  it has no quotes       ~  a noun overrules the kind                         (a,b)  the nouns that it may have
func readElementSlot(slotKind string, words locator.Phrase) (subject, bool) {
	slotKind, nouns, isLimited := strings.Cut(strings.TrimSuffix(slotKind, ")"), "(")
	kind := strings.TrimRight(slotKind, `!"^'-~*#/`)
	found, ok := readSubject(words, kind, strings.Contains(slotKind, "~"))
	hasNoun := found.noun != "" && (found.quoted || !locator.IsVague(words))
	isPronoun := words[0].Is("it|no|not|only|none|all|every|each|both") || words[0].Is("a|an") && !found.quoted
	for _, mark := range slotKind[len(kind):] {
		ok = ok && map[rune]bool{
			'!': hasNoun, '"': hasNoun || found.quoted, '^': (hasNoun || found.proper) && !isPronoun,
			'\'': hasNoun || found.proper || !found.definite, '-': !words.IsQuoted(), '~': true,
			'/': found.quoted || !has(words, "from"),
			'*': !found.definite && found.noun == "", '#': words[0].Quoted || !unicode.IsDigit(rune(words[0].Text[0])) ||
				hasNoun,
		}[mark]
	}
	return found, ok && (!isLimited || slices.Contains(append(strings.Split(nouns, ","), "", "target"), found.noun))
}
