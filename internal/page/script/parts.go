package script

import (
	"maps"
	"strings"
	"sync"
)

// partEntries are the modules that a document gets only when one of their methods is first called.
// All that an entry exports is a method. A module that two parts import, and the core does not,
// runs once for each, so it cannot keep state for both.
const partEntries = "article.js audit.js axe.js choose.js draggable.js extract.js find.js finger.js highlight.js layout.js login.js metrics.js pose.js press.js scene.js sighting.js stored.js under.js"

// entriesByMethod reads no more than the entries' own exports, since a short run loads one part or none.
var entriesByMethod = sync.OnceValue(func() map[string]string {
	entries := map[string]string{}
	for entry := range strings.FieldsSeq(partEntries) {
		for line := range strings.Lines(sourceOf(entry)) {
			if declaration, exported := strings.CutPrefix(line, "export "); exported {
				entries[declaredName(declaration)] = entry
			}
		}
	}
	return entries
})

// Part is the body of a function that adds a method to Main, along with the rest of its module.
// It is empty for a method that no part has.
func Part(method string) string {
	entry, known := entriesByMethod()[method]
	if !known {
		return ""
	}
	part := &bundle{exports: maps.Clone(core().exports)}
	part.include(entry)
	methods := part.exports[entry]
	// Two calls may both find a method missing, and the second load must not reset the part's state.
	return "'use strict';\nif (reins.methods." + methods[0] + ") return;\nconst {" + core().allExports() + "} = reins.shared();\n" +
		part.text.String() + "Object.assign(reins.methods, {" + strings.Join(methods, ",") + "});"
}
