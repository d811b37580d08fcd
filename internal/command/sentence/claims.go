package sentence

import (
	"slices"
	"strings"
	"sync"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page/locator"
)

// pivot stands between a claim's subject and its predicate, in the place of "should", "is not" and their like.
const pivot = "∎"

// claim is a sentence that says something is so, as subject, pivot and predicate.
type claim struct {
	words locator.Phrase
	not   bool
	// subject is the number of words before the pivot.
	subject int
}

const (
	helpingWords = "should|must|shall|will|can|does|do|to|still|now|also|then|again|only"
	denials      = "not|never|shouldn't|mustn't|won't|doesn't|don't|cannot|can't|isn't|aren't|wasn't"
	copulas      = "be|is|are|am|was|were|been|isn't|aren't|wasn't|gets|get|become|becomes|remain|remains|stay|stays"
	claimVerbs   = "see|sees|show|shows|display|displays|contain|contains|include|includes|have|has|" +
		"say|says|reads|equals|holds|appear|appears|disappear|disappears|exist|exists|matches|ends|" +
		"asks|loads|starts|begins|changes|" +
		"points|links|opens|closes|lists|offers|redirect|redirects|redirected|land|lands|comes"
)

// claimsIn lists the ways to cut a sentence at its verb. After "expect" or "wait for", that may begin with "to".
func claimsIn(words locator.Phrase, takesTo bool) (claims []claim) {
	for at := range words {
		if at > 0 && !isLower(words[at]) || words[at].Is("to") && !takesTo {
			continue
		}
		each, end, isCopula := claim{subject: at}, at, false
		for ; end < len(words); end++ {
			word, next := words[end], words[min(end+1, len(words)-1)]
			if word.Is("no") && next.Is("longer") {
				each.not, end = !each.not, end+1
				continue
			} else if word.Is("only") || !word.Is(helpingWords+"|"+denials+"|"+copulas) &&
				(!word.Is("has|have") || !next.Is("been")) ||
				word.Is("to") && isCopula {
				break
			}
			each.not, isCopula = each.not != word.Is(denials), isCopula || word.Is(copulas)
		}
		if end == at && !words[at].Is(claimVerbs) {
			continue
		}
		each.words = append(slices.Clone(words[:at]), locator.Token{Text: pivot})
		if isCopula {
			each.words = append(each.words, locator.Token{Text: "be"})
		}
		each.words = append(each.words, words[end:]...)
		claims = append(claims, each)
		// "Not … any" is "no".
		if some := slices.IndexFunc(each.words, func(word locator.Token) bool { return word.Is("any") }); each.not &&
			some > at && some <= at+2 {
			each.words, each.not = slices.Replace(slices.Clone(each.words), some, some+1, phrase("no")...), false
			claims = append(claims, each)
		}
	}
	return claims
}

// negate turns a check into its opposite, if it has one that means what "not" does.
func negate(step command.Invocation) (command.Invocation, bool) {
	switch name := strings.TrimPrefix(step.Command, "expect "); {
	// These are found by guesses, so their absence shows nothing.
	case slices.Contains([]string{"any=error", "any=success"}, step.Text("target")):
		return step, false
	case name == "element_visible":
		step.Command = "expect element_not_visible"
	case name == "text_contains" && !step.Has("value"):
		step = step.With("target", string(locator.TextTarget(step.Text("target"))))
		step.Command = "expect element_not_visible"
	case name == "text_contains" && strings.HasPrefix(step.Text("target"), "list="):
		// It may be about the choice or about the options.
		return step, false
	case name == "request":
		return step.With("times", "0"), !step.Has("times")
	case name == "number", name == "count", name == "rows" && step.Text("how") == "count":
		bound, ok := opposite(step.Text("value"))
		return step.With("value", bound), ok && len(step.Args["value"]) == 1
	case name == "rows":
		return step.With("how", "none"), step.Text("how") == "has" && !step.Has("in-order")
	case step.Has("page"),
		slices.Contains([]string{"element_not_visible", "tabs", "no_console_errors", "no_network_failures"}, name):
		return step, false
	case step.Has("not"):
		return step.With("not"), true
	default:
		return step.With("not", "true"), true
	}
	return step, true
}

// isNegative reports whether a check is that something is not so.
func isNegative(step command.Invocation) bool {
	return step.Command == "expect element_not_visible" || step.Has("not") || step.Switch("gone") ||
		step.Text("how") == "none" || step.Text("times") == "0"
}

const (
	shown    = "visible|shown|displayed|present"
	contain  = "contain+|include+|show+|display+|say+|read+|have|has"
	holder   = "<target:named!(table,list,section,dropdown,menu,sidebar,dialog,form,header,footer,toolbar)>"
	rowNouns = "row+|item+|option+|entry|entries|result+|record+|product+|order+|user+|file+|book+|customer+|task+"
	column   = "the? <column:header> column"
	field    = "<target:field^~(field,list,dropdown,checkbox,search)>"
	everyBox = "all|every|each of? the? checkbox|checkboxes|box|boxes"
	texted   = "<target:field^~>"
	title    = "the? page|page's|browser|tab|window|document? title ∎ "
	address  = "the? page|current? url|address ∎ "
	response = "the? api|json? response|response's "
	storage  = "the? <area:area> storage|storage's"
)

// cross joins each of some starts to each of some ends.
func cross(starts, ends []string) (patterns []string) {
	for _, start := range starts {
		for _, end := range ends {
			patterns = append(patterns, start+" "+end)
		}
	}
	return patterns
}

func pageClaims() []form {
	arrivals := []string{"∎ be? redirect+|redirected|taken|sent|returned|back back? to|on|at", "∎ be|land+ on|at"}
	return slices.Concat(
		ways("expect title", nil, `The title should be "Cart"`, title+"be|equal+|read+|say+ exactly? <value:literal>",
			"the page ∎ have|has the title <value:quoted>", "the page ∎ be titled <value:quoted>",
			"the browser tab ∎ say+|read+|show+ <value:quoted>"),
		ways("expect title", with{"contains", "true"}, `The title should contain "Cart"`,
			title+"contain+|include+|show+ <value:literal>"),
		ways("expect url_matches", with{"path", "true"}, `Should be on /dashboard`,
			"∎ be? redirect+|redirected|taken|sent|returned|back to|on|at <pattern:path>", "∎ be|land+ on|at <pattern:path>",
			"the? page|browser ∎ be? redirect+|redirected|on|at to? <pattern:path>", address+"be|equal+ <pattern:path>",
			address+"change+ to <pattern:path>", address+"end+ with|in <pattern:ending>"),
		ways("expect url_matches", with{"pattern", "/", "path", "true"}, `Should be on the home page`,
			cross(arrivals, []string{"the home page", "the homepage"})...),
		refused(`write The heading should be "…" for the page's heading, or The title should be "…" for the tab's`,
			"the issue|post|article|product|item|task|record title ∎ be|say+|read+ <_:quoted>"),
		ways("expect title", with{"page", "true"}, `Should be on the Orders page`, append(
			cross(append(arrivals, "∎ see+"), []string{"the <value:page> page"}),
			"the <value:page> page ∎ be? open+|opened|load+|loaded|appear+|"+shown)...),
		ways("expect url_matches", nil, `The URL should contain /orders`,
			address+"contain+|include+|have|has|match|matches <pattern:name>"),
		ways("expect no_console_errors", nil, `No console errors`, "there ∎ be no console|javascript|js error+",
			"there ∎ be no errors in the console", "the? console ∎ have|has|show+|contain+ no errors"),
		ways("expect no_network_failures", nil, `No network failures`,
			"there ∎ be no network|failed failures|errors|requests"),
		ways("expect tabs", with{"value", "closed"}, `The new tab should be closed`,
			"the new|popup|second? tab|window ∎ be? close+|closed itself?"),
		ways("expect tabs", with{"value", "opened"}, `A new tab should open`, "a new|popup tab|window ∎ be? open+|opened"),
		ways("expect tabs", nil, `There should be 2 tabs open`, "there ∎ be <value:count> browser? tab+ open"),
	)
}

func dataClaims() []form {
	var requests []string
	for _, lead := range []string{"a|an|the?", "<times:count>"} {
		requests = append(requests, cross(
			cross([]string{lead + " <method:method>", lead}, []string{
				"request+|call+ to|for <target:route> ∎ be sent|made", "request+|call+ ∎ be sent|made to <target:route>",
			}),
			cross([]string{"", "<times:times>"}, []string{
				"", "with status <status:status>", "with the|a? body containing? <body:quoted>",
				"with status <status:status> and the|a? body containing? <body:quoted>",
				"with the|a? body containing? <body:quoted> and status <status:status>",
			}))...)
	}
	named := []string{"a|the? file named|called? <target:quoted>", "<target:file-name>"}
	kept := func(name, example string, subjects ...string) []form {
		return slices.Concat(
			ways(name, nil, example, cross(subjects, []string{
				"∎ be set|present", "∎ exist+", "∎ be|equal+ <value:literal>", "∎ be set to <value:literal>",
				"∎ have|has the? value <value:literal>",
			})...),
			ways(name, with{"contains", "true"}, example, cross(subjects, []string{"∎ contain+ <value:literal>"})...),
			ways(name, with{"not", "true"}, example, cross(subjects, []string{"∎ be deleted|removed|cleared|gone"})...))
	}
	fields := []string{response + "field|property? <field:quoted>",
		"the? <field:quoted> field|property? of|in the response"}
	return slices.Concat(
		ways("expect request", nil, `A POST request to /api/orders should be sent once with status 201`, requests...),
		ways("expect request", nil, `The request to /api/orders should return 201`, cross(
			[]string{"the? <method:method>", "the?"},
			[]string{"request|call to <target:route> ∎ return+|have|has status? <status:status>"})...),
		ways("expect response", nil, `The response status should be 201`, response+"status code? ∎ be|equal+ <status:status>",
			"the? status code ∎ be <status:status>", response+"∎ have|has|be status? code? <status:status>"),
		ways("expect response", nil, `The response field "items.0.name" should be "Sencha"`,
			cross(fields, []string{"∎ be|equal+ <value:literal>", "∎ exist+"})...),
		ways("expect response", with{"contains", "true"}, `The response should contain "Sencha"`,
			cross(append(fields, response+"body?"), []string{"∎ contain+|include+ <value:literal>"})...),
		ways("expect download", nil, `A file named "orders.csv" should be downloaded`, append(
			cross(append(named, "a|the file", "a|the <target:extension> file?"), []string{"∎ be downloaded", "∎ download+"}),
			"the downloaded|download file? ∎ contain+|include+ <value:quoted>",
			"the downloaded|download file? <target:quoted> ∎ contain+|include+ <value:quoted>",
			"the downloaded|download file? ∎ be named|called <target:quoted>")...),
		ways("expect download", with{"not", "true"}, `No file should be downloaded`, "no file ∎ be downloaded"),
		kept("expect cookie", `The "session" cookie should be set`, "the|a? <target:word> cookie",
			"the|a? cookie named|called? <target:word>"),
		kept("expect storage", `The local storage item "theme" should be "dark"`, storage+" item|key|entry? <target:quoted>",
			"the? <target:quoted> item|key? in "+storage),
		ways("expect storage", nil, `Local storage should have "theme" set to "dark"`,
			storage+" ∎ have|has|contain+ the? key|item? <target:quoted>",
			storage+" ∎ have|has|contain+ <target:quoted> set|equal to <value:literal>"),
	)
}

func rowClaims() []form {
	rows := func(how string, more ...string) with { return append(with{"how", how, "target", "any=table"}, more...) }
	every := []string{"every|each|all the? row+", "every|each|all the? row+|item+|entry|entries in|of " + holder}
	inColumn := []string{"", "in|under " + column}
	columns := []string{column, column + " in|of " + holder}
	lists := append([]string{holder, "the? rows"}, columns...)
	inOrder := []string{"in this|that? order"}
	forms := slices.Concat(
		ways("expect rows", rows("count"), `The table should have 3 rows`,
			holder+" ∎ have|has|contain+|show+|list+|display+|offer+ <value:count> "+rowNouns,
			"there ∎ be <value:count> "+rowNouns+" in "+holder, "∎ see+ <value:count> "+rowNouns+" in "+holder,
			"there ∎ be <value:count> row+", "∎ see+ <value:count> row+", "<value:count> row+ ∎ be "+shown),
		ways("expect rows", rows("every"), `Every row should contain "Green"`, slices.Concat(
			cross(cross(every, []string{"∎ " + contain + " <value:quoted>"}), inColumn),
			[]string{"every|each|all the? cell+|value+ in " + column + " ∎ " + contain + " <value:quoted>",
				column + " ∎ only contain+|show+ <value:quoted>", column + " ∎ contain+|show+ only <value:quoted>"})...),
		ways("expect rows", rows("none"), `No row should contain "Draft"`,
			cross([]string{"no row+ ∎ " + contain + " <value:quoted>"}, inColumn)...),
	)
	exactly := cross(lists, []string{
		"∎ contain+|show+|list+|have|has|be exactly|only the? rows|items|options? <value:quotes>",
		"∎ only contain+|show+|list+ <value:quotes>",
	})
	forms = slices.Concat(forms,
		ways("expect rows", rows("exactly"), `The table should contain exactly "Assam" and "Mocha"`, exactly...),
		ways("expect rows", rows("exactly", "in-order", "true"),
			`The Name column should be exactly "A" and "B" in that order`,
			cross(exactly, inOrder)...),
		ways("expect rows", rows("has", "in-order", "true"), `The table should list "Assam" and "Mocha" in that order`,
			append(cross(cross(lists, []string{"∎ contain+|show+|list+|be <value:quotes>"}), inOrder),
				"<value:quoted> ∎ appear+|come+|be listed|shown? before|above <value:quoted> in "+holder)...),
		ways("expect rows", append(with{"target", "any=list"}, rows("has", "in-order", "true")...),
			`"Assam" should come before "Mocha"`,
			"<value:quoted> ∎ appear+|come+|be listed|shown? before|above <value:quoted>"),
		ways("expect element_visible", nil, `The table should have a Price column`,
			"the table ∎ have|has|show+|contain+|include+ a|an|the <target:sorter> column"),
		ways("expect rows", rows("has"), `The table should contain a row with "Oolong"`, slices.Concat(
			[]string{
				holder + " ∎ " + contain + " a|an row|item|entry with|for|containing <value:quoted>",
				holder + " ∎ contain+|include+|have|has|offer+ the|an option <value:quoted>",
				holder + " ∎ offer+|list+ <value:quotes>", "<target:named!(list,dropdown)> ∎ include+|have|has <value:quotes>",
				holder + " ∎ contain+|include+|have|has|offer+|list+ the? options <value:quotes>",
				"<target:named!(list)> ∎ contain+|include+ <value:quoted> ¶",
				"<value:quoted> ∎ be|appear+ listed|available|offered? in <target:named!(list,dropdown)>",
				"<value:quoted> ∎ be an option in|of <target:list^>",
				"<value:quoted> ∎ be|appear+ " + shown + "? in|under " + column,
			},
			cross(columns, []string{"∎ contain+|include+ <value:quoted>"}))...))
	for _, how := range []string{"ascending", "descending"} {
		order := []string{how, "in " + how + " order",
			map[string]string{"ascending": "a-z|alphabetically", "descending": "z-a"}[how]}
		forms = append(forms, ways("expect rows", rows(how), `The Price column should be sorted in `+how+` order`,
			slices.Concat(
				cross(cross(append(columns, "<target:named!(list,dropdown)>"), []string{"∎ be sorted|ordered?"}), order),
				cross(cross(lists[:2], []string{"∎ be sorted|ordered by the? <column:header> column?"}), order))...)...)
	}
	return forms
}

func stateClaims() (forms []form) {
	const control = "<target:control^~>"
	for _, each := range [][3]string{
		{"empty", "empty|blank|cleared", "<target:field^~(field,list,dropdown,search,table,section,cell)>"},
		{"checked", "checked|ticked|on", "<target:checkbox^>"}, {"checked", "turned|switched on", "<target:checkbox^>"},
		{"unchecked", "unchecked|unticked|off", "<target:checkbox^>"},
		{"unchecked", "turned|switched off", "<target:checkbox^>"},
		{"enabled", "enabled|clickable", control}, {"disabled", "disabled", control},
		{"disabled", "greyed|grayed out", control},
		{"selected", "selected", control},
		{"selected", "active|current|highlighted", "<target:control!(tab,link,option,row,item)>"},
		{"focused", "focused|focussed", control}, {"focused", "in focus", control},
		{"invalid", "marked|flagged? as? invalid", field}, {"valid", "valid", field},
		{"required", "marked? as? required|mandatory", field}, {"readonly", "read-only|readonly", field},
		{"readonly", "read only", field}, {"editable", "editable", field},
		{"expanded", "expanded", "<target:control^(button,link,section,option,control,list,field)>"},
		{"collapsed", "collapsed", "<target:control^(button,link,section,option,control,list,field)>"},
	} {
		example := map[bool]string{true: `The "Name" field should be `,
			false: `The "Save" button should be `}[each[2] != control]
		forms = append(forms, ways("expect state", with{"value", each[0]}, example+each[0], each[2]+" ∎ be "+each[1])...)
	}
	// With no checkbox at all, none would be in the wrong state.
	noneIs := func(kind string, subjects []string, state string) []form {
		return expanding(ways("expect count", with{"value", "0"}, `All the checkboxes should be checked`,
			cross(subjects, []string{"∎ be " + state})...), func(step command.Invocation) []command.Invocation {
			some := step.With("target", string(locator.Any("checkbox"))).With("value", ">=1")
			return []command.Invocation{some, step.With("target", string(locator.Any(kind)))}
		})
	}
	all, none := []string{everyBox}, []string{"no checkbox|checkboxes|box|boxes", "none of the checkboxes|boxes"}
	return slices.Concat(noneIs("unticked", all, "checked|ticked|selected"), noneIs("ticked", all, "unchecked|unticked"),
		noneIs("ticked", none, "checked|ticked|selected"), forms,
		ways("expect state", with{"value", "focused"}, `The "Name" field should have focus`, control+" ∎ have|has the? focus",
			"the? focus|cursor ∎ be on|in "+control),
		ways("expect field_error", nil, `The "Email" field should show the error "Enter an email"`,
			field+" ∎ show+|have|has|display+ the|an|a? validation? error message? saying? <value:quoted>",
			field+" ∎ show+|have|has|display+ an|a|any validation? error+ message?",
			"the? validation? error message? for|on|of|under "+field+" ∎ be|say+|read+|contain+ <value:quoted>"),
		ways("expect field_error", with{"not", "true"}, `The "Email" field should have no error`,
			field+" ∎ show+|have|has no validation? error+ message?"),
		ways("expect attribute", nil, `The "Docs" link should have the attribute "href" set to "/docs"`, cross(
			cross([]string{control + " ∎ have|has the|an|a?"}, []string{"attribute <name:word>", "<name:word> attribute"}),
			[]string{"", "set|equal to <value:literal>", "of <value:literal>", "with the? value <value:literal>"})...),
		ways("expect attribute", nil, `The "href" attribute of the "Docs" link should be "/docs"`,
			"the <name:word> attribute of "+control+" ∎ be|equal+ <value:literal>"),
		ways("expect attribute", with{"name", "href"}, `The "Docs" link should point to "/docs"`,
			"<target:link^~(link)> ∎ point+|link+|lead+ to <value:name>"),
		ways("expect attribute", with{"name", "placeholder"}, `The "Name" field should have the placeholder "Ada"`,
			field+" ∎ have|has|show+ the|a? placeholder text? <value:quoted>"),
	)
}

func textClaims() []form {
	const visible = "∎ be " + shown
	announced := func(what string) []string {
		return []string{what + " " + visible, what + " ∎ appear+", "∎ see+|get+ " + what, "there ∎ be " + what}
	}
	return slices.Concat(
		ways("expect value_equals", nil, `The "Price" field should have the value "7.50"`,
			field+" ∎ have|has|contain+|hold+|show+ the|a? value of? <value:literal>",
			field+" ∎ be set|equal to <value:literal>",
			field+" ∎ be filled|prefilled|pre-filled|populated in? with <value:literal>", field+" ∎ default+ to <value:literal>",
			"the value of|in "+field+" ∎ be|equal+ <value:literal>", field+" ∎ contain+|show+|be|hold+ <value:today>",
			"<value:name> ∎ be selected|chosen in|for|from <target:list^(list,dropdown,field)>",
			"<target:list^(list,dropdown,field)> ∎ have|has <value:quoted> selected|chosen"),
		ways("expect number", nil, `The "Price" field should be greater than 5`, cross(
			[]string{texted, "the value of " + field},
			[]string{"∎ be <value:bound>", "∎ exceed+ <value:above>", "∎ be between <value:least> and <value:most>"})...),
		ways("expect element_visible", with{"target", "any=error"}, `An error message should be shown`,
			announced("a|an validation? error message?")...),
		ways("expect element_visible", with{"target", "any=success"}, `A success message should be shown`,
			announced("a success message|notification|toast|banner")...),
		ways("expect count", nil, `"Required" should appear 3 times`, "<target:textTarget> ∎ appear+ <value:times>",
			"<target:textTarget> "+visible+" <value:times>", "∎ see+ <target:textTarget> <value:times>",
			"∎ see+ <value:count> <target:plural>", "there ∎ be <value:count> <target:plural>"),
		ways("expect element_visible", nil, `Should see the "Save" button`, "∎ see+ <target:named!>",
			"there ∎ be <target:named!>", "the? page ∎ show+|display+|contain+|have|has <target:named!>"),
		ways("expect text_contains", nil, `Should see "Welcome back"`, "∎ see+ <target:text>",
			"the? page ∎ show+|display+|contain+|say+|include+ <target:message>", "∎ show+|display+ <target:quoted>",
			"<target:said> "+visible, "<target:said> ∎ appear+", "there ∎ be <target:said>", "∎ be <target:said>",
			"the|a|an error|success|warning|confirmation? message|toast|notification|banner "+
				"∎ say+|read+|show+|contain+|be <target:quoted>"),
		ways("expect element_not_visible", nil, `Should not see "Error"`, `<target:named"> ∎ be hidden|gone|invisible`,
			"<target:named!(row,item)> ∎ be removed|deleted",
			`<target:named"> ∎ disappear+`, "<target:named!(dialog)> ∎ be? close+|closed|dismissed",
			`<target:named"> ∎ be closed`),
		ways("expect element_visible", nil, `"Saved" is visible`, `<target:named"> `+visible,
			`<target:named"> ∎ appear+|exist+`,
			"<target:named!(dialog,menu)> ∎ be? open+"),
		ways("expect text_contains", nil, `"Mocha" should be in the table`, "<target:quoted> ∎ be listed? §"),
		ways("expect text_contains", nil, `The "Total" field should contain "42"`,
			"<target:named!> ∎ contain+|show+|display+|say+|read+|include+ the? text|message? <value:literal>",
			texted+" ∎ contain+|show+|display+|say+|read+ <value:literal>"),
		ways("expect text_equals", nil, `The "Price" cell in the "Mocha" row should be "8.50"`,
			texted+" ∎ be|equal+ exactly? <value:literal>", texted+" ∎ say+|read+|show+|contain+ exactly <value:literal>",
			texted+" ∎ have|has the? exact? text <value:literal>", "the text of "+texted+" ∎ be|equal+ <value:literal>"),
	)
}

// The first form that fits is taken, so the more particular come first.
var claimForms = sync.OnceValue(func() []form {
	return slices.Concat(pageClaims(), dataClaims(), rowClaims(), stateClaims(), textClaims())
})

// terseForms are checks without a verb.
var terseForms = sync.OnceValue(func() []form {
	return slices.Concat(
		ways("expect no_console_errors", nil, `No console errors`, "no console|javascript|js error+"),
		ways("expect no_network_failures", nil, `No network failures`, "no network|failed failures|errors|requests"),
		ways("expect text_contains", nil, `Expect a toast saying "Saved"`, "<target:said>"))
})
