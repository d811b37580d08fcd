package sentence

import (
	"slices"
	"strings"
	"sync"
)

// form is one way to say a command. In a pattern a|b is either word, a? may be absent, and
// <argument:kind> is one or more words that readSlot reads as the command's argument.
type form struct {
	command string
	fixed   with
	example string
	parts   []string
}

// with is pairs of an argument and the word that a form always gives it.
type with = []string

func ways(command string, fixed with, example string, patterns ...string) []form {
	forms := make([]form, len(patterns))
	for i, pattern := range patterns {
		forms[i] = form{command, fixed, example, strings.Fields(pattern)}
	}
	return forms
}

const (
	clickVerbs  = "click|clicks|tap|taps"
	fillVerbs   = "fill|fills"
	typeVerbs   = "type|types|enter|enters|input|write"
	selectVerbs = "select|selects|choose|chooses|pick"
	pressVerbs  = "press|presses|hit"
	waitVerbs   = "wait|waits"
	dialogNouns = "dialog|confirm|confirmation|prompt"
	shownWords  = "visible|shown|displayed|present"
)

// The first form that fits is taken, so the more particular come first.
var actionForms = sync.OnceValue(func() []form {
	return slices.Concat(
		ways("open", nil, `Go to /login`, "go|goes|navigate|navigates|browse to the? page|url? <url:address>",
			"open|opens|visit|visits the? page|url? <url:address>"),
		ways("back", nil, `Go back`, "go|goes|navigate back"),
		ways("forward", nil, `Go forward`, "go|goes|navigate forward"),
		ways("reload", nil, `Reload the page`, "reload|reloads|refresh|refreshes the? page?"),
		ways("click", nil, `Click "Save"`, clickVerbs+" on? <target:control>"),
		ways("click", with{"target", "submit"}, `Submit the form`, "submit|submits the? form?"),
		ways("dblclick", nil, `Double-click "Minutes"`,
			"double-click|double-clicks|doubleclick|dblclick on? <target:control>", "double click|clicks on? <target:control>"),
		ways("click", with{"button", "right"}, `Right-click "Report"`, "right-click|right-clicks on? <target:control>",
			"right click|clicks on? <target:control>"),
		ways("hover", nil, `Hover over "Tools"`, "hover|hovers over|on? <target:control>", "mouse over <target:control>"),
		ways("type", nil, `Type "4937" into "Code" key by key`, typeVerbs+" <text:value> in|into <target:field> key by key"),
		ways("fill", with{"submit", "true"}, `Fill "Search" with "green" and submit`,
			fillVerbs+" in|out? <target:field> with|as <value:value> and submit",
			typeVerbs+" <value:value> in|into <target:field> and submit"),
		ways("fill", nil, `Fill "Email" with "ada@example.com"`, fillVerbs+" in|out? <target:field> with|as <value:value>",
			fillVerbs+" in|out? <value:value> in|into <target:field>", fillVerbs+" in|out? <value:quoted> for <target:field>",
			fillVerbs+" in|out? <target:field> <value:value>", "set|sets <target:field> to <value:value>"),
		ways("fill", nil, `Type "ada@example.com" into "Email"`, typeVerbs+" in|into <target:field> <value:quoted>",
			typeVerbs+" in? <value:value> in|into <target:field>", typeVerbs+" <value:quoted> as|for <target:field->",
			typeVerbs+" <target:field> with|as <value:value>", typeVerbs+" <target:field-> <value:quoted>"),
		ways("keyboard type", nil, `Type "hello"`, "type|types <text:quoted>"),
		ways("fill", with{"value", ""}, `Clear "Search"`, "clear|clears|empty <target:field>"),
		ways("select", nil, `Select "Express" from "Delivery"`,
			selectVerbs+" the? option? <options:values> from|in|for|as <target:list>"),
		ways("check", nil, `Check "Remember me"`, "check|checks|tick|ticks <target:checkbox>",
			selectVerbs+" <target:checkbox!>", "turn|switch on <target:checkbox>"),
		ways("select", nil, `Select Delivery "Express"`, selectVerbs+" <target:list-> <options:values>"),
		ways("uncheck", nil, `Uncheck "Remember me"`, "uncheck|unchecks|untick|unticks <target:checkbox>",
			"turn|switch off <target:checkbox>"),
		ways("press", nil, `Press Enter`, pressVerbs+" the? <key:key> key?",
			pressVerbs+" the? <key:key> key? in|on <target:control>"),
		ways("click", nil, `Press the "Save" button`, pressVerbs+` <target:control">`),
		ways("upload", nil, `Upload "photo.png" to "Avatar"`,
			"upload|uploads|attach|attaches the? file|files? <files:values> to|in|into|as <target:file>"),
		ways("upload", with{"target", "input[type=file]"}, `Upload "photo.png"`,
			"upload|uploads|attach|attaches the? file|files? <files:values>"),
		ways("drag", nil, `Drag "Write tests" to "Done"`, "drag|drags <source:named> to|onto|into <destination:named>"),
		ways("scroll", nil, `Scroll down`, "scroll|scrolls <how:scroll>"),
		ways("scrollintoview", nil, `Scroll to "Pricing"`, "scroll|scrolls down|up? to <target:named>"),
		ways("wait", with{"load", "true"}, `Wait for the page to load`, waitVerbs+" for the? page to? load"),
		ways("wait", nil, `Wait for the URL to contain /orders`,
			waitVerbs+" for|until the? url|address to? be|is|contain|contains|match|matches? <url:name>"),
		ways("wait", with{"gone", "true"}, `Wait for "Loading" to disappear`,
			waitVerbs+" for|until <target:named> to? disappear|disappears|close|closes",
			waitVerbs+" for|until <target:named> to? be|is gone|hidden"),
		ways("wait", nil, `Wait for "Export ready"`, waitVerbs+" for? <target:time>",
			waitVerbs+" for|until <target:named> to? appear|appears",
			waitVerbs+" for|until <target:named> to? be|is "+shownWords, waitVerbs+" for <target:named>"),
		ways("dialog accept", nil, `Accept the dialog`, "accept|accepts|confirm|confirms the? "+dialogNouns,
			"accept|accepts|answer|answers the? "+dialogNouns+" with <text:value>"),
		ways("dialog dismiss", nil, `Dismiss the dialog`, "dismiss|dismisses|cancel|cancels the? "+dialogNouns),
		ways("tab", nil, `Switch to the new tab`, "switch|switches back? to the? tab|window <id:tab>",
			"switch|switches back? to the? <id:tab> tab|window"),
		ways("tab", with{"id", OtherTab}, `Switch tab`, "switch|switches tab|tabs"),
		ways("expect screenshot_diff", nil, `Take a snapshot "cart"`,
			"take|takes a? visual? snapshot named|called? <snapshot:name>",
			"take|takes a? visual? snapshot named|called? <snapshot:quoted> of <target:named>"),
		ways("tab close", nil, `Close the tab`, "close|closes the|this? current? tab"),
	)
})

var checkForms = sync.OnceValue(func() []form {
	const noErrors = "there? is|are? no console|javascript|js errors|error"
	const noFailures = "there? is|are? no network|failed failures|errors|requests"
	return slices.Concat(
		ways("expect element_visible", nil, `Should see the "Save" button`, "should? see|sees <target:named!>"),
		ways("expect text_contains", nil, `Should see "Welcome back"`, "should? see|sees <target:text>",
			"the? page should? show|shows|display|displays|contain|contains|says <target:quoted>",
			"shows|displays|show|display <target:quoted>"),
		ways("expect element_not_visible", nil, `Should not see "Error"`, "should|do|does? not see <target:named!>",
			"shouldn't|don't see <target:named!>", "should no longer see <target:named!>",
			"should|do|does? not see <target:textTarget>", "shouldn't|don't see <target:textTarget>",
			"should no longer see <target:textTarget>"),
		ways("expect url_matches", with{"path", "true"}, `Should be on /dashboard`,
			"should? be|is|am|are|gets? redirect|redirects|redirected|taken|sent to <pattern:path>",
			"should? be|is|am|are|land|lands|stay|stays|remain|remains on|at <pattern:path>",
			"the? url|address should? be|is <pattern:path>"),
		ways("expect url_matches", nil, `The URL should contain /orders`,
			"the? url|address should? contain|contains|match|matches <pattern:name>"),
		ways("expect no_console_errors", nil, `No console errors`, noErrors, "there should be no console errors"),
		ways("expect no_network_failures", nil, `No network failures`, noFailures, "there should be no network failures"),
		ways("expect element_not_visible", nil, `"Loading" is not visible`,
			`<target:named"> should|is|are not be? `+shownWords, `<target:named"> should? is|are|be hidden|gone|closed`,
			`<target:named"> should? disappear|disappears`),
		ways("expect element_visible", nil, `"Saved" is visible`, `<target:named"> should? is|are|be `+shownWords,
			`<target:named"> should? appear|appears`),
		ways("expect text_contains", nil, `The "Total" field should contain "42"`,
			`<target:named!> should? contain|contains|show|shows <value:quoted>`),
	)
})
