package coverage

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/reins/reins/internal/artifact/sourcemap"
	"github.com/reins/reins/internal/browser/engine"
)

// largestUnmapped is the most of a compiled file without a map that may still turn out to be a file of the project.
const largestUnmapped = 512 << 10

// unit is one script or style sheet, with the places in it that lead to the project's files. It never changes.
type unit struct {
	url, text string
	isSheet   bool
	// line and column are where an inline one starts in its document, from 0.
	line, column int
	// sources have no points.
	sources []Source
	probes  []probe
	rules   []Rule
	// mapAddress and mapDigest are those of a map that is a file of its own.
	mapAddress, mapDigest string
	// unmapped is true for compiled code without a map, and outdated if the server already has another version.
	unmapped, outdated bool
}

// probe is a token of a unit, and its place in one of the sources.
type probe struct {
	index, offset, source int32
	line, column          int32
}

// Bytes is part of ring.Value.
func (u *unit) Bytes() int {
	const perProbe, perRule = 40, 200
	bytes := len(u.url) + len(u.text) + perProbe*len(u.probes) + perRule*len(u.rules)
	for _, each := range u.sources {
		bytes += len(each.Text)
	}
	return bytes
}

// Events is part of ring.Value.
func (*unit) Events() int { return 1 }

// Vital is part of ring.Value.
func (*unit) Vital() bool { return false }

// readUnit gives nil if the page no longer has the text.
func readUnit(
	ctx context.Context, script engine.Script, isSheet bool, fetch func(context.Context, string) ([]byte, error),
) *unit {
	text, err := script.Text(ctx)
	if err != nil {
		return nil
	}
	u := &unit{url: script.URL, isSheet: isSheet, line: script.Line, column: script.Column}
	file := sourcemap.NewFile(ctx, script.URL, string(text), script.MapURL,
		func(ctx context.Context, address string) ([]byte, error) {
			data, err := fetch(ctx, address)
			u.mapAddress, u.mapDigest = address, digest(data)
			return data, err
		})
	// A script from the browser's cache may be older than its map, which would then pass it off as the new code.
	if u.text = file.Text; file.Map != nil && u.mapAddress != "" && u.line+u.column == 0 {
		served, err := fetch(ctx, script.URL)
		if u.outdated = err == nil && !strings.HasPrefix(Normal(string(served)), Normal(u.text)); u.outdated {
			return u
		}
	}
	if isSheet {
		u.rules = Rules(u.text)
	}
	if file.Map != nil {
		u.follow(file.Map)
		return u
	}
	if u.unmapped = file.Compiled; u.url != "" && (!file.Compiled || len(u.text) <= largestUnmapped) {
		u.sources = []Source{{Path: sourcemap.PathOf(u.url), Text: Normal(u.text), IsInline: u.line+u.column > 0}}
		for token := range sourcemap.Tokens(u.text) {
			u.add(token, 0)
		}
	}
	return u
}

func (u *unit) add(token sourcemap.Mapping, source int) {
	u.probes = append(u.probes,
		probe{int32(token.Index), int32(token.Offset), int32(source), int32(token.Line), int32(token.Column)})
}

// Normal takes away what editors add and compilers drop.
func Normal(text string) string {
	if at := strings.LastIndex(text, "\n//# sourceMappingURL="); at >= 0 {
		text = text[:at]
	}
	return strings.TrimRight(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), " \n")
}

func (u *unit) follow(m *sourcemap.Map) {
	numbers := map[sourcemap.Source]int{}
	for _, source := range m.Sources() {
		if _, known := numbers[source]; !known && source.Text != "" {
			numbers[source] = len(u.sources)
			u.sources = append(u.sources, Source{Path: source.Path, Text: Normal(source.Text)})
			u.sources[numbers[source]].IsMapped = u.sources[numbers[source]].Text != Normal(u.text)
		} else if !source.Library && source.Text == "" {
			u.unmapped = true
		}
	}
	var last *sourcemap.Source
	var number int
	for token := range m.Mappings(u.text) {
		if token.Source != last {
			last, number = token.Source, numbers[*token.Source]
		}
		u.add(token, number)
	}
	if u.unmapped = u.unmapped && len(u.sources) == 0; !u.isSheet {
		u.followTexts()
	}
}

var asciiWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`&?\w+`) })

// followTexts adds probes for the further lines of a text, in markup or in a template literal, which maps leave out.
func (u *unit) followTexts() {
	mapped, lines := map[[2]int32]bool{}, make([][]string, len(u.sources))
	for _, each := range u.probes {
		mapped[[2]int32{each.source, each.line}] = true
	}
	for _, each := range u.probes {
		literal := sourcemap.LiteralAt(u.text, int(each.index))
		if literal != "" && lines[each.source] == nil {
			lines[each.source] = strings.Split(u.sources[each.source].Text, "\n")
		}
		isLacking := func(word string) bool { return word[0] != '&' && !strings.Contains(literal, word) }
		for literal != "" && int(each.line) < len(lines[each.source]) && !mapped[[2]int32{each.source, each.line + 1}] {
			next := lines[each.source][each.line]
			if slices.ContainsFunc(asciiWord().FindAllString(next, -1), isLacking) {
				break
			}
			each.line, each.column = each.line+1, 1
			u.probes = append(u.probes, each)
		}
	}
	slices.SortStableFunc(u.probes, func(a, b probe) int { return int(a.offset - b.offset) })
}

// from is the first probe at or after an offset.
func (u *unit) from(offset int) int {
	at, _ := slices.BinarySearchFunc(u.probes, offset,
		func(each probe, offset int) int { return int(each.offset) - offset })
	return at
}

// fill gives a value to the probes of a span.
func fill[V any](t *tally, values []V, within span, value V) {
	for at := t.from(within.start); at < len(t.probes) && int(t.probes[at].offset) < within.end; at++ {
		values[at] = value
	}
}

// functions lists those that V8 has reported, each before those inside it.
func (t *tally) functions() []span {
	return slices.SortedFunc(maps.Keys(t.calls), func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
}

// indexOf finds a place of a stack in the text.
func (u *unit) indexOf(line, column int) int {
	if line -= u.line; line == 1 {
		column -= u.column
	}
	return sourcemap.Offset(u.text, line, column)
}

// probeAt is the last probe that begins at or before an index of the text, or -1.
func (u *unit) probeAt(index int) int {
	at, _ := slices.BinarySearchFunc(u.probes, index+1, func(each probe, index int) int { return int(each.index) - index })
	return at - 1
}

var branching = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\?|&&|\|\||\b(if|for|while|do|switch|try|await|yield|return|throw|break)\b`)
})

// firstBranch is how far a call proves a function to have run, if it was compiled before the counting began.
func firstBranch(script []uint16, of span, functions []engine.Counted) int {
	own := slices.Clone(script[min(of.start, len(script)):min(of.end, len(script))])
	for _, each := range functions {
		for _, inner := range each.Ranges[:min(len(each.Ranges), 1)] {
			if inner.Start > of.start && inner.End-of.start <= len(own) {
				clear(own[inner.Start-of.start : inner.End-of.start])
			}
		}
	}
	text := string(utf16.Decode(own))
	if found := branching().FindStringIndex(text); found != nil {
		return of.start + Width(text[:found[1]])
	}
	return of.end
}
