package cli

import (
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/command"
)

// Building the whole tree would take as long as all the rest of a session's command, so only what a line names is built.

// narrowed keeps only the commands with a line's first word, if the line begins with a session's command.
func (a *app) narrowed(args []string) (kept command.Catalog, isNarrowed bool) {
	// The command line adds --all to close.
	if len(args) == 0 || args[0] == "close" || a.catalog.Find(args[0]) == nil && a.catalog.Find(strings.Join(args[:min(len(args), 2)], " ")) == nil {
		return a.catalog, false
	}
	for _, family := range a.catalog {
		var named []*command.Command
		for _, each := range family.Commands {
			if first, _, _ := strings.Cut(each.Name, " "); first == args[0] {
				named = append(named, each)
			}
		}
		if family.Commands = named; named != nil {
			kept = append(kept, family)
		}
	}
	return kept, true
}

// settingsNamed gives the settings that a line has as flags. With any other flag it gives all, for the help or a suggestion.
func settingsNamed(args []string) (named []config.Setting) {
	for _, word := range args {
		if !strings.HasPrefix(word, "-") {
			continue
		}
		flag, _, _ := strings.Cut(word, "=")
		isIt := func(each config.Setting) bool {
			return flag == "--"+each.Name || each.Short != "" && flag == "-"+each.Short
		}
		at := slices.IndexFunc(config.All, isIt)
		if at < 0 {
			return config.All
		}
		if !slices.ContainsFunc(named, isIt) {
			named = append(named, config.All[at])
		}
	}
	return named
}
