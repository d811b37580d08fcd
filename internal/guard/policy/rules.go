package policy

import (
	"fmt"
	"slices"
	"strings"
)

// Effect is a kind of thing that a command does.
type Effect string

// The effects.
const (
	Navigate Effect = "navigate"
	Read     Effect = "read"
	Input    Effect = "input"
	Script   Effect = "script"
	Upload   Effect = "upload"
	Download Effect = "download"
	// Storage reads or changes what keeps a person signed in.
	Storage Effect = "storage"
	// Network reads or changes what is sent and received, headers and bodies included.
	Network Effect = "network"
)

// Effects lists them all.
var Effects = []Effect{Navigate, Read, Input, Script, Upload, Download, Storage, Network}

const everything = "*"

// Rule matches a command by an effect, its name or the first word of its name.
type Rule struct {
	Actions []string `json:"actions"`
	// Origins is empty for a rule that holds everywhere.
	Origins Hosts `json:"origins,omitempty"`
}

// Rules is one policy. Deny beats Confirm, which beats Allow.
type Rules struct {
	// Source names it in a refusal.
	Source  string `json:"source"`
	Allow   []Rule `json:"allow"`
	Deny    []Rule `json:"deny"`
	Confirm []Rule `json:"confirm"`
	// Closed denies what no rule matches.
	Closed bool `json:"closed"`
}

// ReadOnly is the preset of --read-only. Scrolling is input, but a long page cannot be read without it.
var ReadOnly = Rules{
	Source: "--read-only", Closed: true,
	Allow: []Rule{{Actions: []string{string(Navigate), string(Read), "scroll", "scrollintoview", "dialog dismiss"}}},
}

// Act is one effect of a command, on the page at an address.
type Act struct {
	Command string
	Effect  Effect
	// Address is empty for a blank tab, where any rule that allows will do.
	Address string
}

// Everywhere is the address of an act that reaches past the current page, to all that the session has seen.
const Everywhere = "everywhere"

func (r Rule) holdsAt(address string, allowing bool) bool {
	return len(r.Origins) == 0 || r.Origins.Match(address) || allowing && address == "" ||
		!allowing && address == Everywhere
}

// Verdict is what becomes of an act. A later one is stricter.
type Verdict int

// The verdicts.
const (
	Allow Verdict = iota
	Confirm
	Deny
)

// Decision is a verdict, with the reason if it is not Allow.
type Decision struct {
	Verdict Verdict
	Reason  string
}

// Stricter returns the stricter of two decisions, or else the first.
func (d Decision) Stricter(other Decision) Decision {
	if other.Verdict > d.Verdict {
		return other
	}
	return d
}

// find describes the first rule that matches. A word such as read names both an effect and a command: a rule denies
// both, but allows only the effect.
func find(rules []Rule, act Act, allowing bool) (words string, found bool) {
	for _, rule := range rules {
		at := slices.IndexFunc(rule.Actions, func(action string) bool {
			isName := !allowing || !slices.Contains(Effects, Effect(action))
			return action == everything || action == string(act.Effect) ||
				isName && strings.HasPrefix(act.Command+" ", action+" ")
		})
		if at < 0 || !rule.holdsAt(act.Address, allowing) {
			continue
		}
		if words = strings.Replace(rule.Actions[at], everything, "everything", 1); len(rule.Origins) > 0 &&
			act.Address == Everywhere {
			words += " on " + rule.Origins[0].String() + ", and this command covers every origin"
		} else if len(rule.Origins) > 0 {
			words += where(act.Address)
		}
		return words, true
	}
	return "", false
}

func where(address string) string {
	if host, ok := HostOf(address); ok {
		return " on " + strings.TrimSuffix(strings.TrimSuffix(host.String(), ":443"), ":80")
	}
	return ""
}

// object decides by the deny and confirm lists alone.
func (r Rules) object(act Act) Decision {
	if words, found := find(r.Deny, act, false); found {
		return Decision{Deny, fmt.Sprintf("%s denies %s", r.Source, words)}
	}
	if words, found := find(r.Confirm, act, false); found {
		return Decision{Confirm, fmt.Sprintf("%s has a person confirm %s", r.Source, words)}
	}
	return Decision{}
}

func (r Rules) decideAlone(act Act) Decision {
	decision := r.object(act)
	if _, allowed := find(r.Allow, act, true); decision.Verdict == Allow && r.Closed && !allowed {
		return Decision{Deny, fmt.Sprintf("%s does not allow %s%s", r.Source, act.Effect, where(act.Address))}
	}
	return decision
}

func (r Rules) decide(act Act, by func(Rules, Act) Decision) Decision {
	decision, input := by(r, act), Act{Effect: Input, Address: act.Address}
	switch act.Effect {
	case Script:
		implied := by(r, input)
		implied.Reason += ", which a script could give"
		return decision.Stricter(implied)
	case Upload, Download:
		// Each begins with a click.
		return decision.Stricter(r.object(input))
	default:
		return decision
	}
}
