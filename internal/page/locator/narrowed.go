package locator

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/reins/reins/internal/base/fault"
)

// Last is the position of the last match.
const Last = -1

// anyKinds are what any=KIND finds without a name. targets/kinds.js says what belongs to each.
var anyKinds = strings.Fields(`button link checkbox field dropdown option tab image heading table row item list form
	menu sidebar header footer navigation toolbar status toast search username password cancel
	ticked unticked error success select-all canvas`)

// Any matches the elements of a kind, whatever their names.
func Any(kind string) Target { return Target("any=" + kind) }

// At takes the match at a position, which counts from 1 or is Last.
func (t Target) At(position int) Target {
	if position == Last {
		return "last:" + t
	}
	return Target(strconv.Itoa(position)+":") + t
}

// Inside takes the matches that lie in another element, or next to a text if that is a beside= target.
func (t Target) Inside(outer Target) Target {
	if outer == "" {
		return t
	} else if !t.IsExplicit() {
		t = "css=" + t
	}
	return outer + " >> " + t
}

var narrowedPatterns = sync.OnceValues(func() (chain, position *regexp.Regexp) {
	return regexp.MustCompile(`(?s)^(.+) >> ((?:\w+:)?(\w+)=.+)$`),
		regexp.MustCompile(`(?s)^(last|[1-9]\d{0,5}):((\w+)=.+)$`)
})

// parseNarrowed reads OUTER >> KIND=TEXT and POSITION:KIND=TEXT.
func parseNarrowed(text string) (query Query, is bool, err error) {
	if !strings.Contains(text, " >> ") && !strings.Contains(text, ":") {
		return query, false, nil
	}
	chain, position := narrowedPatterns()
	if parts := chain.FindStringSubmatch(text); parts != nil && isKind(parts[3]) {
		outer, err := Target(parts[1]).Parse()
		if err != nil {
			return query, true, err
		} else if outer.Kind == "ref" {
			return query, true, fault.New(fault.Usage, "a ref cannot stand before >>").WithHint("give it with --in")
		}
		query, err = Target(parts[2]).Parse()
		query.Outer = &outer
		return query, true, err
	} else if parts := position.FindStringSubmatch(text); parts != nil && isKind(parts[3]) {
		query, err = Target(parts[2]).Parse()
		if query.Position, _ = strconv.Atoi(parts[1]); parts[1] == "last" {
			query.Position = Last
		}
		return query, true, err
	}
	return query, false, nil
}
