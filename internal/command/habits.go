package command

import (
	"slices"
	"strings"
)

// habit is a spelling that other tools have and reins lacks.
type habit struct {
	// line is the start of a command line, and flag one that stands anywhere in it. Either may be empty.
	line, flag string
	instead    string
}

var habits = []habit{
	{line: "find role", instead: `name it in a target, as in: reins click 'button "Save"'`},
	{line: "find text", instead: "name it in a target, as in: reins click text=Save"},
	{line: "find label", instead: "name it in a target, as in: reins fill label=Email VALUE"},
	{line: "find placeholder", instead: "name it in a target, as in: reins fill placeholder=Search VALUE"},
	{line: "find testid", instead: "name it in a target, as in: reins click testid=save"},
	{line: "find first", instead: "use --nth 1, as in: reins click .card --nth 1"},
	{line: "find nth", instead: "use --nth, which counts from 1, as in: reins click .card --nth 3"},
	{line: "frame", instead: "a target is looked for in every frame, so there is none to choose"},
	{line: "chat", instead: "use `reins ask TASK`"},
	{line: "key Enter", instead: "use `reins press Enter`; `key` makes the server's keys"},
	{line: "keydown", instead: "use `reins keyboard down KEY`"},
	{line: "keyup", instead: "use `reins keyboard up KEY`"},
	{line: "window", instead: "use `reins tab new`, or another --session"},
	{line: "version", instead: "use `reins --version`"},
	{line: "wait", flag: "--download", instead: "use `reins download TARGET PATH`, which clicks and waits"},
	{line: "snapshot", flag: "-s", instead: "use `reins snapshot TARGET`"},
	{line: "snapshot", flag: "--selector", instead: "use `reins snapshot TARGET`"},
	{line: "snapshot", flag: "-c", instead: "leave it out: a snapshot is always compact"},
	{line: "snapshot", flag: "-d", instead: "use --budget BYTES, or `reins snapshot TARGET`"},
	{line: "eval", flag: "-b", instead: "pipe the script to `reins eval --stdin`"},
	{line: "cookies set", flag: "--curl", instead: "use `reins cookies import FILE`"},
	{line: "auth save", flag: "--password", instead: "pipe it in with --password-stdin, or leave it out to be asked"},
	{flag: "--max-output", instead: "use --budget BYTES"},
	{flag: "--action-policy", instead: "use --policy FILE"},
	{flag: "--confirm-actions", instead: "list them under `confirm` in a --policy FILE"},
	{flag: "--color-scheme", instead: "use `reins set media dark`, or `reins open URL --dark`"},
	{flag: "--headers", instead: "use `reins set headers JSON --origin ORIGIN`, or REINS_HEADER"},
}

func (h habit) isIn(args []string) bool {
	hasFlag := slices.ContainsFunc(args,
		func(word string) bool { return word == h.flag || strings.HasPrefix(word, h.flag+"=") })
	return (h.line == "" || strings.HasPrefix(strings.Join(args, " ")+" ", h.line+" ")) && (h.flag == "" || hasFlag)
}

// Instead returns the reins spelling of a command line that is written for another tool, and "" for any other line.
func Instead(words []string) string {
	if at := slices.IndexFunc(habits, func(h habit) bool { return h.isIn(words) }); at >= 0 {
		return habits[at].instead
	}
	return ""
}
