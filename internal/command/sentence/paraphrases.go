package sentence

import "sync"

const (
	valueNouns = "text|value|word+|term|string|number|amount|date|name|phrase"
	placeNouns = "under|below|beneath|beside|near|for|on"
)

// Each line is patterns, separated by slashes, and after the arrow what they mean. The first that fits is tried first.
var paraphrases = sync.OnceValue(func() []paraphrase {
	return paraphrasesOf(
		// Words that add nothing.
		"please|now|next|finally|first <a:step> / <a> by default / <a> any more / <a> as expected / <a> to the user / "+
			"<a> anymore|initially|successfully|automatically|anywhere|yet|too / <a> at all => $a",
		"<a> ∎ <b> again => $a ∎ $b", "∎ be able to see <a> / ∎ get+|receive+ <a:said> => ∎ see $a",
		"the app|application|system|site|screen|ui ∎ <a> => the page ∎ $a",
		"click+|press <a> without filling|entering|changing|selecting|typing <_:lower> => click $a",
		// Another order.
		"from|in|into|for <a:comma> <b> => $b in $a", "from|under <a:comma> <b> => $b $1 $a",
		"<a> <b:possessive> <c> => $a the $c in $b", "<b:possessive> <c> => the $c in $b",
		"click+ on? the <a:quoted> <_:records> / click+ on? the <_:records> <a:quoted> => click $a",
		"the <b:quoted> <_:records> ∎ <a> / the <_:records> <b:quoted> ∎ <a> => $b ∎ $a",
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
		"click+ on? the red|green|blue|yellow|orange|grey|gray|big|small <a> => click the $a",
		"fill in? <a> with <b:quoted> <c> with <d:quoted> => fill $a with $b ; fill $c with $d",
		"select|choose|pick the <a:quoted> <b:property> / select|choose|pick the <b:property> <a:quoted> => "+
			"select $a from the $b dropdown",
		"open the <a> menu and select|choose|pick <b:given> => click the $a menu ; click $b",
		"open the <a:quoted> product|order|user|book|customer|record|task => click the $a link",
		"select all the? <_:records> => tick any=select-all", "deselect all the? <_:records> => untick any=select-all",
		"take a screenshot named|called <_:quoted> => take a screenshot",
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
		"select all the? text|content+ in|of <a> => press ControlOrMeta+a in $a",
		"wait for|until <a> to? go|goes away => wait for $a to disappear",
		"click+|double-click+|right-click+|tick|untick|uncheck|hover on|over? <a:quoted> to <_:lower> => $1 $a",
		"click+|double-click+|right-click+|open|hover on|over? the <_:noun> <a:quoted> => $1 $a",
		"tick|untick|uncheck <a:row> => $1 the checkbox in $a",
		"enable|activate <a:quoted> / enable|activate the <a:quoted> option|setting => turn on $a",
		"disable|deactivate <a:quoted> / disable|deactivate the <a:quoted> option|setting => turn off $a",
		"move|drag|slide the <a> slider to <b:amount> => fill the $a field with $b",
		"close the <a> panel|drawer|tray => click any=cancel in the $a section",
		"close the new|popup|second tab|window => switch to the new tab ; close the tab",
		"take a screenshot of the <_:lower> => take a screenshot",
		"search <a:quoted> => search for $a", "try|attempt to open|visit <a:path> => go to $a",
		"update|change <b:field> with <a:given> => fill $b with $a",
		"go|navigate to <a:path> in the new tab => switch to the new tab ; go to $a",
		"click+|select|choose <a:quoted> in|from the <_:noun> menu => click $a in the menu",
		typeVerbs+" <a:quoted> in|into the prompt and accept|confirm => accept the dialog with $a",
		"click+|select|choose <a:quoted> in|from the submenu => click $a",
		"select|choose|pick <a:quoted> under <b> => select $a from $b",
		"save|keep <a> as <b:variable> => remember $a as $b",

		// Checks.
		"check|look for <a:said> / check|look for <a:quoted> / verify|check the presence of <a> => should see $a",
		"∎ be able to click <a> / <a> ∎ be clicked|pressed => $a ∎ be enabled",
		"<a> ∎ be highlighted|shown|displayed as <b:lower> => $a ∎ be $b",
		"<a> ∎ contain+|show+ nothing / <a> ∎ have|has no value|text => $a ∎ be empty",
		"<a> ∎ be filled|populated in? => $a ∎! be empty", "<a> ∎ be optional => $a ∎! be required",
		"<a> ∎ be unselected|deselected => $a ∎! be selected", "<a> ∎ be absent|missing => $a ∎! be visible",
		"<a> ∎ go|goes away => $a ∎ disappear",
		"<a:quoted> ∎ be one|among of? the options|choices in|of|for <b> => $a ∎ be an option in $b",
		"<a> ∎ be sorted|ordered by <b:lead> <c:descending> => $a ∎ be sorted by $b descending",
		"<a> ∎ be sorted|ordered by <b:lead> <c:ascending> => $a ∎ be sorted by $b ascending",
		"the <_:noun> <b:quoted> ∎ <a> => $b ∎ $a", "∎ see+ the <_:noun> <a:quoted> => ∎ see $a",
		"the <_:lower> page ∎ list+|show+|display+|contain+|say+ <a:quoted> => should see $a",
		"the address bar ∎ show+|read+ <a> => the URL ∎ be $a", "the address bar ∎ <a> => the URL ∎ $a",
		"the placeholder text? of|in <a> ∎ be|say+|read+ <b:quoted> => $a ∎ have the placeholder $b",
		"a|the <a:method> <b:route> request|call ∎ <c> => $1 $a request to $b ∎ $c",
		"it ∎ open+ in a new tab|window / the link|page ∎ open+ in a new tab|window => a new tab should open",
		"the <a:noun> ∎ be <b:today> => the $a field ∎ contain $b",
		"the <a:values> ∎ be sorted|ordered? in alphabetical order => the $a column ∎ be sorted ascending",
		"a|the red|green|blue|yellow|orange <a> ∎ say+|read+|show+ <b:quoted> => the $a ∎ say $b",
		"the? focus|cursor ∎ move+|go|goes|return+ to <a> => $a ∎ have focus",
		"none of the <_:records> ∎ <a> => no row ∎ $a", "no request+ ∎ fail+ => there ∎ be no failed requests",
		"the api? call|request to <a:route> ∎ succeed+ => the request to $a ∎ return 2xx",
		"<a> ∎ be on the page|screen => $a ∎ be visible", "<a> link ∎ go|goes to <b:path> => $a link ∎ point to $b",
		"the page ∎ have|has|show+|contain+ a|an|any <a> => ∎ see the $a",
		"<a> ∎ ask+ <b:quoted> => $a ∎ say $b", "<a> ∎ <b> <c:records> left|remaining => $a ∎ $b $c",
		"only <_:records> containing|with|matching <a:quoted> ∎ be listed|"+shown+" => every row should contain $a",
		"all|every|each the? <_:records> ∎ have|has|show+ the|a <a> <b:quoted> => every row ∎ contain $b in the $a column",
		"<a:quoted> ∎ be the selected|chosen <b> => the $b dropdown ∎ be set to $a",
		"there ∎ be <a:amount> <_:records> => the list ∎ have $a rows",
		"the <a:values> ∎ be sorted|ordered? in <b:order> order => the $a column ∎ be sorted $b",
		"<a> ∎ be masked => $a ∎ have the attribute type set to 'password'", "<a> ∎ be there => $a ∎ be visible",
		"the password ∎ <a> => the password field ∎ $a",
		"the <a:kind> ∎ be named|titled|called <b:quoted> => the $b $a should be visible",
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
		"the? page|console ∎ have|has|contain+|show+ no console|javascript errors / "+
			"the? page ∎ have|has|contain+|show+ no errors in the browser? console / "+
			"there ∎ be no errors in the browser console / the console ∎ be free of errors / "+
			"no console|javascript|js errors ∎ be? occur|logged|thrown|reported|appear / "+
			"no errors ∎ be? logged|shown|appear in the console => no console errors",
		"the downloaded|exported? csv file? ∎ contain+|include+ <a> / the exported? file ∎ contain+|include+ <a> => "+
			"the downloaded file ∎ contain $a",
		"the download ∎ start+|begin+|complete+ => a file ∎ be downloaded",
		"the? url ∎ start+|begin+ with <a:path> => the URL ∎ match $a**",
		"<a:holder> ∎ "+contain+" <b:thing> => $b in $a ∎ be visible",
	)
})
