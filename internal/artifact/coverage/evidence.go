package coverage

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/reins/reins/internal/artifact/sourcemap"
)

// Evidence is what a browser had and ran, as far as it can be told without the project's files.
type Evidence struct {
	// Sources has each version of each file once.
	Sources []*Source `json:"sources"`
	// Rules are those of all style sheets, for the ones that lead to no file.
	Rules []SeenRule `json:"rules"`
	// Unmapped lists the compiled scripts that have no usable map. Outdated lists the scripts and sheets of which the
	// server already had another version.
	Unmapped []string `json:"unmapped"`
	Outdated []string `json:"outdated"`
	// Overflowed is true if there were too many exceptions to follow, so that a line may be counted wrongly.
	Overflowed bool `json:"overflowed,omitempty"`
}

// Source is one version of a file.
type Source struct {
	// Path is as a map or an address has it.
	Path string `json:"path"`
	Text string `json:"text"`
	// IsMapped is false if the browser ran this very text, and IsInline is true if that is only a part of the file.
	IsMapped bool      `json:"mapped,omitempty"`
	IsInline bool      `json:"inline,omitempty"`
	Loaded   time.Time `json:"loaded"`
	// Points are in the order of the text.
	Points []Point `json:"points"`
	// Errors are the uncaught ones, by the lines that their stacks pass through.
	Errors map[int]string `json:"errors,omitempty"`
}

// Point is a token of a source. Its line and column count from 1.
type Point struct {
	Line   int   `json:"l"`
	Column int   `json:"c"`
	State  State `json:"s"`
}

// State is how far a token has come.
type State int

// The states. A style rule that has applied has Ran.
const (
	// Uncalled is in a function that was never called.
	Uncalled State = iota
	// Passed is in one that was, but that took another branch or threw before it.
	Passed
	Ran
)

// SeenRule is a style rule as the browser had it.
type SeenRule struct {
	Selector string `json:"selector"`
	Digest   string `json:"digest"`
	Applied  bool   `json:"applied"`
}

// Evidence reports all that was counted so far.
func (c *Collector) Evidence() *Evidence {
	c.mu.Lock()
	defer c.mu.Unlock()
	found, latest := &Evidence{Overflowed: c.overflowed}, map[string]*tally{}
	for key, t := range c.tallies.All() {
		if known := latest[t.url]; known == nil || t.loaded.After(known.loaded) {
			latest[t.url] = t
		}
		sources := make([]*Source, len(t.sources))
		for i, each := range t.sources {
			each.Loaded, each.Errors, sources[i] = t.loaded, map[int]string{}, &each
		}
		for at, state := range c.states(key, t) {
			each := t.probes[at]
			sources[each.source].Points = append(sources[each.source].Points, Point{int(each.line), int(each.column), state})
		}
		for at, text := range t.errors {
			sources[t.probes[at].source].Errors[int(t.probes[at].line)] = text
		}
		found.Sources = append(found.Sources, sources...)
		for _, rule := range t.rules {
			found.Rules = append(found.Rules, SeenRule{rule.Selector, rule.Digest(), t.applied[rule.start]})
		}
	}
	for url, t := range latest {
		if t.outdated {
			found.Outdated = append(found.Outdated, sourcemap.PathOf(url))
		} else if t.unmapped && !t.isSheet {
			found.Unmapped = append(found.Unmapped, sourcemap.PathOf(url))
		}
	}
	found.Add(&Evidence{})
	return found
}

func (c *Collector) states(key string, t *tally) []State {
	states := make([]State, len(t.probes))
	if t.isSheet {
		for _, rule := range t.rules {
			if fill(t, states, span{rule.start, rule.end}, Passed); t.applied[rule.start] {
				fill(t, states, span{rule.start, rule.end}, Ran)
			}
		}
		return states
	}
	owners := make([]span, len(t.probes))
	for _, function := range t.functions() {
		fill(t, owners, function, function)
	}
	for at, skipped := range c.skipped(key, t, owners) {
		if t.counts[at] > skipped {
			states[at] = Ran
		} else if t.calls[owners[at]] > 0 {
			states[at] = Passed
		}
	}
	return states
}

// Add joins other evidence to this. The other is left as it is.
func (e *Evidence) Add(other *Evidence) {
	type version struct{ path, text string }
	joined := map[version]*Source{}
	for _, each := range slices.Concat(e.Sources, other.Sources) {
		into := joined[version{each.Path, each.Text}]
		if into == nil {
			into = &Source{Path: each.Path, Text: each.Text, IsMapped: each.IsMapped, IsInline: each.IsInline}
			joined[version{each.Path, each.Text}] = into
		}
		into.Add(each)
	}
	e.Sources = slices.SortedFunc(maps.Values(joined), func(a, b *Source) int { return a.Loaded.Compare(b.Loaded) })
	rules := map[SeenRule]bool{}
	for _, each := range slices.Concat(e.Rules, other.Rules) {
		name := SeenRule{Selector: each.Selector, Digest: each.Digest}
		rules[name] = rules[name] || each.Applied
	}
	e.Rules = nil
	for name, applied := range rules {
		e.Rules = append(e.Rules, SeenRule{name.Selector, name.Digest, applied})
	}
	both := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	e.Unmapped, e.Outdated = both(e.Unmapped, other.Unmapped), both(e.Outdated, other.Outdated)
	e.Overflowed = e.Overflowed || other.Overflowed
}

// Add joins the points and errors of the same text.
func (s *Source) Add(other *Source) {
	s.Points = append(s.Points, other.Points...)
	slices.SortFunc(s.Points, func(a, b Point) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column,
			int(b.State-a.State))
	})
	s.Points = slices.CompactFunc(s.Points, func(a, b Point) bool { return a.Line == b.Line && a.Column == b.Column })
	for line, text := range other.Errors {
		if s.Errors == nil {
			s.Errors = map[int]string{}
		}
		s.Errors[line] = text
	}
	if other.Loaded.After(s.Loaded) {
		s.Loaded = other.Loaded
	}
}

// On returns the points of a line.
func (s *Source) On(line int) []Point {
	byLine := func(each Point, line int) int { return each.Line - line }
	from, _ := slices.BinarySearchFunc(s.Points, line, byLine)
	to, _ := slices.BinarySearchFunc(s.Points, line+1, byLine)
	return s.Points[from:to]
}
