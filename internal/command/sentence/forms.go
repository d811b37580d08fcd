package sentence

import (
	"slices"
	"strings"
	"sync"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page/locator"
)

// form is one way to say a command. In a pattern a|b is either word, a? may be absent, a+ may end in an s, and
// <argument:kind> is one or more words that readSlot reads as the command's argument. A pattern that ends in §
// needs a scope, and one that ends in ¶ is not about a dropdown.
type form struct {
	command string
	fixed   with
	example string
	parts   []string
	// needs has the choices for each word that must be there. Most forms are ruled out by these alone.
	needs [][]string
	// expand, if set, makes several steps of the one that was read.
	expand func(command.Invocation) []command.Invocation
}

// with is pairs of an argument and the word that a form gives it, unless the sentence gives another.
type with = []string

func ways(command string, fixed with, example string, patterns ...string) []form {
	forms := make([]form, len(patterns))
	for i, pattern := range patterns {
		forms[i] = form{command: command, fixed: fixed, example: example, parts: strings.Fields(pattern)}
		for _, part := range forms[i].parts {
			if !strings.ContainsAny(part, "<?§¶") {
				forms[i].needs = append(forms[i].needs, strings.Split(strings.ReplaceAll(part, "+", ""), "|"))
			}
		}
	}
	return forms
}

func expanding(forms []form, expand func(command.Invocation) []command.Invocation) []form {
	for i := range forms {
		forms[i].expand = expand
	}
	return forms
}

// refused are the ways to say something that cannot be done as it is said. The example is then the advice.
func refused(advice string, patterns ...string) []form { return ways("", nil, advice, patterns...) }

// These are arguments of a step that are for its runner, and not for its command.
const (
	// RememberAs names the variable that gets the step's value.
	RememberAs = "as"
	// Unless is a state of the target in which the step is not needed.
	Unless = "unless"
	// User names the user who takes this step and those after it.
	User = "user"
)

// A sentence that clears or ticks these targets does so until none is left.
const (
	Ticked   locator.Target = "any=ticked"
	Unticked locator.Target = "any=unticked"
)

const (
	clickVerbs  = "click+|tap+"
	fillVerbs   = "fill+|populate+"
	typeVerbs   = "type+|enter+|input|write|put|paste"
	selectVerbs = "select+|choose+|pick+"
	pressVerbs  = "press|presses|hit+"
	dialogNouns = "dialog|confirm|confirmation|prompt|alert"
	fillable    = "<target:field(field,list,dropdown,search,checkbox,cell,heading,text,section)>"
	menuPath    = "<options:menu-path>"
	tickable    = "(checkbox,field,option)>"
)

func navigationForms() []form {
	return slices.Concat(
		ways("open", nil, `Go to /login`, "go|goes|navigate+|browse|return back? to the? page|url? <url:address>",
			"open+|visit+|load the? page|url? <url:address>", "go|goes|navigate+|browse to the <url:path> page",
			"open+|visit+ the <url:path> page"),
		ways("open", with{"url", "/"}, `Go to the home page`, "go|goes|navigate+ to the home page",
			"go|goes|navigate+ to the homepage", "open+|visit+ the home page", "open+|visit+ the homepage|app|application|site"),
		ways("back", nil, `Go back`, "go|goes|navigate+ back", "go|goes|navigate+|return back? to the previous page",
			"click+|press the browser|browser's back button"),
		refused(`write Go back for the browser's button, or Click "Back" for the page's`,
			"click+|press|hit on? the back button"),
		ways("forward", nil, `Go forward`, "go|goes|navigate+ forward"),
		ways("click", nil, `Go to the "Orders" page`, "go|goes|navigate+ to the <target:link^(none)> page",
			"open+|visit+ the <target:link^(none)> page"),
		ways("reload", nil, `Reload the page`, "reload+|refresh|refreshes the? page|browser?"),
		ways("tab list", nil, `Switch to the user "bob"`, "switch|switches back? to the? user <user:word>",
			"switch|switches back? to the? <user:word> user", "continue|act as the? user? <user:word>"),
		refused(`list the users in the suite's field users, and write: As bob, log in as "bob" with password "${PASSWORD}"`,
			"in|from|using|open a|another second|new|different|separate? browser|session|context <_:any>",
			"in|from|using|open a|another second|new|different|separate? browser|session|context", "as another|a <_:any>"),
		ways("tab", nil, `Switch to the new tab`, "switch|switches back? to the? tab|window <id:tab>",
			"switch|switches back? to the? <id:tab> tab|window", "switch|switches to the <id:popup>"),
		ways("tab", with{"id", OtherTab}, `Switch tab`, "switch|switches tab+"),
		ways("tab new", nil, `Open /help in a new tab`, "open+ <url:address> in a new tab", "open+ a new tab"),
		ways("tab close", nil, `Close the tab`, "close+ the|this? current? tab"),
		ways("set viewport", nil, `Set the viewport to 375x812`,
			"set+|resize+ the? viewport|window|browser size? to <size:word>"),
	)
}

func pointerForms() []form {
	const control = "<target:control>"
	const purpose = " to open|close|save|submit|confirm|continue|add|expand|dismiss|sort <_:lower>"
	thenState := func(state string) func(command.Invocation) []command.Invocation {
		return func(click command.Invocation) []command.Invocation {
			check := click.With("value", state)
			check.Command = "expect state"
			return []command.Invocation{click.With(Unless, state), check}
		}
	}
	const expandable = "<target:control^(button,link,section,option,control)>"
	return slices.Concat(
		ways("click", nil, `Click "Save"`, clickVerbs+" on? "+control, clickVerbs+` on? <target:control^>`+purpose,
			clickVerbs+` on? <target:control"> to sort|save|submit|confirm|continue`,
			"follow+ <target:link!(link)>", `toggle+ <target:checkbox"`+tickable,
			"open+|"+selectVerbs+" <target:control!(tab)>", "go|goes to <target:control!(tab)>",
			"open+ the <target:control^(none)> list", "open+ <target:control!(control,list,dropdown)>"),
		ways("click", with{"target", "submit"}, `Submit the form`, "submit+ the? form?"),
		ways("click", with{"target", "control=Log out"}, `Log out`, "log+ out", "logout"),
		ways("click", with{"target", "control=Sign out"}, `Sign out`, "sign+ out"),
		ways("click", nil, `Sort the table by "Price"`, "sort+ the? table|list|rows? by the? <target:sorter> column?"),
		expanding(ways("click", nil, `Expand the "Advanced" section`, "expand+ "+expandable), thenState("expanded")),
		expanding(ways("click", nil, `Collapse the "Advanced" section`, "collapse+ "+expandable), thenState("collapsed")),
		ways("dblclick", nil, `Double-click "Minutes"`, "double-click+|doubleclick|dblclick on? "+control,
			"double click+ on? "+control),
		ways("click", with{"button", "right"}, `Right-click "Report"`, "right-click+ on? "+control,
			"right click+ on? "+control),
		ways("hover", nil, `Hover over "Tools"`, "hover+|move+ the mouse|cursor|pointer over|on|to "+control,
			"hover+ over|on? "+control, "mouse over "+control),
		ways("drag", nil, `Drag "Write tests" to "Done"`, "drag+ <source:named> to|onto|into <destination:named#>",
			"drag and drop <source:named> to|onto|into|on <destination:named>"),
		ways("drag", nil, `Drag "Write tests" above "Deploy"`, "drag+|move+ <source:named> above|before <before:named#>",
			"drag+|move+ <source:named> below|after <after:named#>"),
		ways("drag", nil, `Drag "Write tests" by 100,-40`, "drag+ <source:named> by <by:offset>"),
		ways("scroll", nil, `Scroll down`, "scroll+ <how:scroll>"),
		ways("scrollintoview", nil, `Scroll to "Pricing"`, "scroll+ down|up? to <target:named'>",
			"scroll+ <target:named^> into view"),
	)
}

func inputForms() []form {
	signIn := func(step command.Invocation) []command.Invocation {
		return []command.Invocation{
			command.Invoke("fill", "target", string(locator.Any("username")), "value", step.Text("name")),
			step.With("name"),
		}
	}
	return slices.Concat(
		expanding(ways("fill", with{"target", string(locator.Any("password")), "submit", "true"},
			`Log in as "ada" with password "${PASSWORD}"`, cross([]string{"log+|sign+ in", "login"}, []string{
				"as <name:word> with|using the? password <value:word>",
				"with|as <name:quoted> and <value:quoted>",
				"with|using the? username|email|user <name:word> and the? password <value:word>",
			})...), signIn),
		refused(`give the password, as in: Log in as "ada" with password "${PASSWORD}"; or define it among the suite's flows`,
			"log+|sign+ in", "log+|sign+ in <_:any>", "login <_:any>"),
		ways("fill", with{"target", string(locator.Any("search")), "submit", "true"}, `Search for "green"`,
			"search|searches for <value:quoted> in|using "+fillable, "search|searches for <value:value>"),
		ways("type", nil, `Type "4937" into "Code" key by key`, typeVerbs+" <text:value> in|into "+fillable+" key by key"),
		ways("fill", with{"submit", "true"}, `Fill "Search" with "green" and submit`,
			fillVerbs+" in|out? "+fillable+" with|as <value:value> and submit",
			typeVerbs+" <value:value> in|into "+fillable+" and submit"),
		refused(`write the field first, and both in quotes: Fill "Name" with "Ada"`, "fill+ in <_:quoted> as <_:field->"),
		ways("check", with{"target", string(Unticked)}, `Check all the boxes`, "check+|tick+|select+ "+everyBox),
		ways("uncheck", with{"target", string(Ticked)}, `Uncheck all the boxes`,
			"uncheck+|untick+|deselect+|clear+ "+everyBox),
		ways("fill", nil, `Fill "Email" with "ada@example.com"`, fillVerbs+" in|out? "+fillable+" with|as <value:value>",
			fillVerbs+" in|out? <value:value> in|into "+fillable, fillVerbs+" in|out? <value:quoted> for "+fillable,
			fillVerbs+" in|out? "+fillable+" <value:value>", "set+|change+ the value of "+fillable+" to <value:value>",
			"set+ "+fillable+" to <value:value>", "change+|update+ <target:field^/(field,list,dropdown,cell)> to <value:value>",
			"replace+|overwrite+ the text|value|content+ in|of "+fillable+" with <value:value>"),
		ways("fill", nil, `Type "ada@example.com" into "Email"`, typeVerbs+" in|into "+fillable+" <value:quoted>",
			typeVerbs+" in? <value:value> in|into "+fillable, typeVerbs+" <value:quoted> as|for <target:field->",
			typeVerbs+" <target:field> with|as <value:value>", typeVerbs+" <target:field-> <value:quoted>"),
		ways("keyboard type", nil, `Type "hello"`, "type+ <text:quoted>"),
		ways("cookies clear", nil, `Clear the cookies`, "clear+|delete+ the|all? browser? cookies"),
		ways("fill", with{"value", ""}, `Clear "Search"`, "clear+|empty <target:field'(field,list,dropdown,search,cell)>",
			"leave+ <target:field(field,search)> blank|empty", "clear+|delete+ the text|value|content+ in|of|from "+fillable),
		ways("focus", nil, `Focus the "Name" field`, "focus on? <target:control^>"),
		ways("click", with{"in", string(locator.Any("menu"))}, `Choose "Rename" from the context menu`,
			selectVerbs+" <target:option^(option)> from|in the context|popup|dropdown? menu"),
		ways("select", nil, `Select "File" > "Export"`, selectVerbs+"|"+clickVerbs+"|open+ "+menuPath),
		ways("select", nil, `Select "Express" from "Delivery"`,
			selectVerbs+" the? option? <options:values> option+? from|in|for|as "+
				"<target:list(list,dropdown,field,control,cell,section)>"),
		ways("check", nil, `Check "Remember me"`, `check+ <target:checkbox"`+tickable, "check+ <target:checkbox*>",
			"tick+ <target:checkbox"+tickable,
			selectVerbs+"|enable+ <target:checkbox!(checkbox)>", "turn+|switch on <target:checkbox"+tickable,
			"turn+|switch <target:checkbox^"+tickable+" on"),
		ways("click", nil, `Choose the "Express" option`, selectVerbs+" <target:control!(option)>"),
		ways("select", nil, `Select Delivery "Express"`,
			selectVerbs+" <target:list-'(list,dropdown,field)> <options:proper>"),
		ways("uncheck", nil, `Uncheck "Remember me"`, "uncheck+|untick+ <target:checkbox"+tickable,
			"deselect+|disable+|clear+ <target:checkbox!(checkbox)>", "turn+|switch off <target:checkbox"+tickable,
			"turn+|switch <target:checkbox^"+tickable+" off"),
		ways("press", nil, `Press Enter`, pressVerbs+" the? <key:key> key?",
			pressVerbs+" the? <key:key> key? in|on <target:control>", pressVerbs+" the? <key:key> key? to <_:lower>"),
		ways("click", nil, `Press the "Save" button`, pressVerbs+` <target:control">`),
		ways("upload", nil, `Upload "photo.png" to "Avatar"`,
			"upload+|attach|attaches the? file+? <files:values> to|in|into|as|using|via <target:file>"),
		ways("upload", with{"target", "input[type=file]"}, `Upload "photo.png"`,
			"upload+|attach|attaches the? file+? <files:values>"),
	)
}

func waitForms() []form {
	return slices.Concat(
		ways("wait", with{"load", "true"}, `Wait for the page to load`, "wait+ for|until the? page to|has|is? load+|loaded",
			"wait+ for the page to finish loading"),
		ways("wait", nil, `Wait for the URL to contain /orders`,
			"wait+ for|until the? url|address to? be|is|contain+|match|matches? <url:name>"),
		ways("wait", with{"gone", "true"}, `Wait for "Loading" to disappear`,
			"wait+ for|until <target:named> to? disappear+|close+", "wait+ for|until <target:named> to? be|is gone|hidden"),
		ways("wait", nil, `Wait for "Export ready"`, "wait+ for? <target:time>",
			"wait+ for|until <target:named'> to? appear+", "wait+ for|until <target:named'> to? be|is "+shown,
			"wait+ for <target:named'>"),
		ways("dialog accept", nil, `Accept the dialog`, "accept+|confirm+ the? confirmation|browser? "+dialogNouns,
			"accept+|confirm+ the? confirmation", "accept+|answer+ the? "+dialogNouns+" with <text:value>"),
		ways("dialog dismiss", nil, `Dismiss the dialog`,
			"dismiss|dismisses|cancel+|close+ the? confirmation? modal|popup|pop-up|"+dialogNouns,
			"dismiss|dismisses|cancel+|close+ the modal|popup|pop-up dialog",
			"dismiss|dismisses|cancel+ the? confirmation"),
		expanding(ways("click", nil, `Close the "Import" dialog`, "dismiss|dismisses|cancel+|close+ <in:named!(dialog)>"),
			func(step command.Invocation) []command.Invocation {
				return []command.Invocation{step.With("target", string(locator.Any("cancel")))}
			}),
		ways("expect screenshot_diff", nil, `Take a snapshot "cart"`,
			"take+ a? visual? snapshot named|called? <snapshot:name>",
			"take+ a? visual? snapshot named|called? <snapshot:quoted> of <target:named>"),
		ways("screenshot", nil, `Take a screenshot`, "take+|capture+ a? screenshot",
			"take+|capture+ a screenshot of the page", "take+|capture+ a screenshot of <target:named\">"),
	)
}

func suiteForms() []form {
	const remember, as = "remember+|store+|note+|capture+ ", " as <as:variable>"
	const clock = " the? browser|browser's|system? clock"
	const stub = "stub+|mock+ the? request+? to? <pattern:route> "
	headers := []string{"", "with|and the? header <header:quoted>"}
	return slices.Concat(
		ways("get url", nil, `Remember the URL as address`, remember+"the? current? url|address"+as),
		ways("get title", nil, `Remember the title as title`, remember+"the? page? title"+as),
		ways("get response", nil, `Remember the response field "id" as id`, remember+response+"body?"+as,
			remember+response+"field? <field:quoted>"+as, remember+"the? <field:quoted> field? from|of the response"+as),
		ways("cookies get", nil, `Remember the "csrftoken" cookie as token`, remember+"the <name:word> cookie"+as),
		ways("get attr", nil, `Remember the "href" attribute of the "Docs" link as docs`,
			remember+"the <name:word> attribute of <target:control^>"+as),
		ways("get value", nil, `Remember the value of the "Total" field as total`, remember+"the value of|in "+field+as),
		ways("get text", nil, `Remember the text of the "Total" cell as total`, remember+"the text of|in "+texted+as,
			remember+"<target:field!~>"+as),
		ways("request", nil, `Send a POST request to /api/orders with the body '{"tea": 1}'`, cross([]string{
			"send+|make+ a|an? <method:method> request? to <url:path>", "<method:method> <url:path>",
			"<method:method> <body:quoted> to <url:path>",
			"send+|make+ a|an? <method:method> request? to <url:path> with the? json? body? <body:quoted>",
			"<method:method> <url:path> with the? json? body? <body:quoted>",
		}, headers)...),
		ways("network route", nil, `Stub /api/cart with status 500 and the body '{"error": "down"}'`, cross(
			[]string{stub + "with", stub + "to return|answer"}, []string{
				"status? <status:status>", "the? json? body? <body:quoted>", "the file <file:quoted>",
				"status? <status:status> and|with the? json? body <body:quoted>",
			})...),
		ways("network route", with{"abort", "true"}, `Block requests to /analytics`,
			"block+|abort+ the|all? request+ to <pattern:route>"),
		ways("network route", nil, `Delay requests to /api by 2 seconds`,
			"delay+ the|all? request+ to <pattern:route> by <delay:time>"),
		ways("network unroute", nil, `Remove the stubs`, "remove+|clear+ the|all stubs|mocks"),
		ways("clock set", nil, `Set the clock to "2030-01-31 09:30"`, "set+"+clock+" to <time:name>"),
		ways("clock fix", nil, `Fix the clock at "2030-01-31 09:30"`, "fix|fixes|freeze+"+clock+" at|to <time:name>",
			"freeze+ the? time at <time:name>"),
		ways("clock advance", nil, `Advance the clock by 5 minutes`, "advance+|fast-forward+ the? clock|time? by? <by:time>",
			"move+"+clock+" forward by? <by:time>"),
		ways("clock reset", nil, `Reset the clock`, "reset+"+clock),
	)
}

// The first form that fits is taken, so the more particular come first.
var actionForms = sync.OnceValue(func() []form {
	inputs := inputForms()
	menus := slices.DeleteFunc(slices.Clone(inputs),
		func(each form) bool { return !slices.Contains(each.parts, menuPath) })
	return slices.Concat(suiteForms(), navigationForms(), menus, pointerForms(), inputs, waitForms())
})
