package policy

import "slices"

// LimitsSites reports whether some page of the web may not be opened, even by a link or a redirect.
func (g *Guards) LimitsSites() bool {
	aboutOpening := func(rule Rule) bool {
		_, covers := find([]Rule{{Actions: rule.Actions}}, Act{Command: "open", Effect: Navigate}, false)
		return covers && len(rule.Origins) > 0
	}
	return g.Pages != nil ||
		slices.ContainsFunc(g.Rules,
			func(r Rules) bool { return slices.ContainsFunc(slices.Concat(r.Allow, r.Deny), aboutOpening) })
}
