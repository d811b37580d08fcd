// Package policy decides what a session may do: which hosts it reaches, which commands
// it runs, and which files they touch. It only decides; session and the engine enforce.
package policy

import (
	"slices"
	"strings"
	"time"
)

// Fixed is the hint of every refusal.
const Fixed = "the guards are fixed for this session; if the step is needed, ask the person who set them"

// Guards is all the restrictions on one session. The zero value allows everything.
type Guards struct {
	// Pages are the hosts that may be opened, and Reachable those that may get any request. Nil is any.
	Pages     Hosts   `json:"pages"`
	Reachable Hosts   `json:"reachable"`
	Rules     []Rules `json:"rules"`
	// Folders must each admit a path.
	Folders []Folders `json:"folders"`
	// OwnFolders is true if the user's own policy names folders, in the place of a front end's default.
	OwnFolders bool `json:"own_folders"`
	// Protected files are never written by a command.
	Protected []string `json:"protected"`
	// Vault is a folder that no command may read or write, since the key may lie in it.
	Vault string `json:"vault,omitempty"`
	// Expiry is how long a command waits for its confirmation.
	Expiry     time.Duration `json:"expiry"`
	Boundaries bool          `json:"boundaries"`
	AuditLog   string        `json:"audit_log"`
}

// Restrict narrows the hosts, and can never widen them.
func (g *Guards) Restrict(pages, resources Hosts) {
	reachable := slices.Concat(pages, resources)
	if g.Pages != nil {
		pages, reachable = g.Pages.Within(pages), g.Reachable.Within(reachable)
	}
	g.Pages, g.Reachable = pages, reachable
}

// Decide judges an act by every policy.
func (g *Guards) Decide(act Act) Decision { return g.judge(act, Rules.decideAlone) }

// Object is like Decide, but consults only the deny and confirm lists. It is for frames that a command may touch
// incidentally, which a list of allowed origins cannot be expected to name.
func (g *Guards) Object(act Act) Decision { return g.judge(act, Rules.object) }

// RefuseByName says why a command that acts on no page must not run, or nothing. Only a rule that names the command
// counts, or one that denies everything. Nobody can confirm such a command, so a rule that asks for that refuses it.
func (g *Guards) RefuseByName(command string) string {
	for _, rules := range g.Rules {
		for i, rule := range slices.Concat(rules.Deny, rules.Confirm) {
			for _, action := range rule.Actions {
				isNamed := !slices.Contains(Effects, Effect(action)) && strings.HasPrefix(command+" ", action+" ")
				if len(rule.Origins) == 0 && (isNamed || action == everything && i < len(rules.Deny)) {
					return rules.Source + " denies it"
				}
			}
		}
	}
	return ""
}

func (g *Guards) judge(act Act, by func(Rules, Act) Decision) (decision Decision) {
	for _, rules := range g.Rules {
		decision = decision.Stricter(rules.decide(act, by))
	}
	return decision
}

// WatchesRequests reports whether RefuseRequest can refuse anything.
func (g *Guards) WatchesRequests() bool {
	byOrigin := func(rule Rule) bool { return len(rule.Origins) > 0 }
	return g.Pages != nil || len(g.Folders) > 0 ||
		slices.ContainsFunc(g.Rules,
			func(r Rules) bool { return slices.ContainsFunc(slices.Concat(r.Allow, r.Deny), byOrigin) })
}

// Destination is what a request is for.
type Destination int

// The destinations.
const (
	ForResource Destination = iota
	ForFrame
	ForPage
)

// RefuseRequest says why a request must not be sent, or nothing.
func (g *Guards) RefuseRequest(address string, destination Destination) string {
	scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
	if path, isFile := FileOf(address); isFile && g.Pages == nil {
		return g.RefusePath(path, false)
	}
	switch {
	case slices.Contains([]string{"about", "data", "blob"}, scheme):
		return ""
	case g.Pages == nil, g.Pages.Match(address), destination == ForResource && g.Reachable.Match(address):
	case usualPorts[scheme] == "":
		return "--allowed-domains admits only http and https"
	case g.Reachable.Match(address):
		return "--allowed-resources admits its host for subresources only"
	default:
		return "its host is not in --allowed-domains"
	}
	// A link must not lead where `open` may not go.
	act, decision := Act{Command: "open", Effect: Navigate, Address: address}, Decision{}
	switch destination {
	case ForPage:
		decision = g.Decide(act)
	case ForFrame:
		decision = g.Object(act)
	}
	if decision.Verdict == Deny {
		return decision.Reason
	}
	return ""
}
