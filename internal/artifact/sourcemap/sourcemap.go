// Package sourcemap turns places in the code that a browser runs into places in the project's files.
// It needs no browser.
package sourcemap

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"math"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf16"

	"github.com/go-sourcemap/sourcemap"
)

// Source is one original file.
type Source struct {
	// Path is from the project's root, or absolute if the map has it so.
	Path string
	// Text is empty if the map does not hold it.
	Text    string
	Library bool
}

// Map is a source map. A plain one has a single section.
type Map struct {
	sections []section
	bytes    int
}

type section struct {
	line, column int
	sources      []Source
	mappings     *sourcemap.Consumer
}

type encoded struct {
	Root     string   `json:"sourceRoot"`
	Sources  []string `json:"sources"`
	Contents []string `json:"sourcesContent"`
	Mappings string   `json:"mappings"`
	Ignored  []int    `json:"ignoreList"`
	Older    []int    `json:"x_google_ignoreList"`
	Sections []struct {
		Offset struct{ Line, Column int } `json:"offset"`
		Map    encoded                    `json:"map"`
	} `json:"sections"`
}

// Parse reads a map, whose sources are relative to the address base.
func Parse(data []byte, base string) (*Map, error) {
	// A server may put a line in front, which keeps the map from being run as a script.
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if bytes.HasPrefix(data, []byte(")]}")) {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	var whole encoded
	if err := json.Unmarshal(data, &whole); err != nil {
		return nil, err
	}
	parsed := &Map{}
	if err := parsed.add(whole, 0, 0, base); err != nil {
		return nil, err
	} else if len(parsed.sections) == 0 {
		return nil, errors.New("it maps nothing")
	}
	return parsed, nil
}

// add keeps the sections apart, because the library applies a section's column offset to all of its lines.
func (m *Map) add(part encoded, line, column int, base string) (err error) {
	const perMappingByte = 5
	for _, inner := range part.Sections {
		if err := m.add(inner.Map, line+inner.Offset.Line, inner.Offset.Column, base); err != nil {
			return err
		}
	}
	if part.Mappings == "" {
		return nil
	}
	next, numbers := section{line: line, column: column}, make([]string, len(part.Sources))
	for i, name := range part.Sources {
		source := Source{Path: projectPath(base, part.Root, name)}
		if i < len(part.Contents) {
			source.Text = part.Contents[i]
		}
		source.Library = IsLibrary(name) || IsLibrary("/"+source.Path) ||
			slices.Contains(part.Ignored, i) || slices.Contains(part.Older, i)
		if source.Library {
			source.Text = ""
		}
		next.sources, numbers[i] = append(next.sources, source), strconv.Itoa(i)
		m.bytes += len(source.Path) + len(source.Text)
	}
	// The library gives a source's name and not its index, so it gets the indexes as names.
	bare, _ := json.Marshal(map[string]any{"version": 3, "sources": numbers, "mappings": part.Mappings})
	next.mappings, err = sourcemap.Parse("", bare)
	m.sections, m.bytes = append(m.sections, next), m.bytes+perMappingByte*len(part.Mappings)
	return err
}

// Sources lists the original files.
func (m *Map) Sources() (sources []Source) {
	for _, each := range m.sections {
		sources = append(sources, each.sources...)
	}
	return sources
}

// Find returns the origin of a place. Lines and columns count from 1, and the source is nil if there is none.
func (m *Map) Find(line, column int) (_ *Source, originalLine, originalColumn int) {
	for _, each := range slices.Backward(m.sections) {
		if line-1 > each.line {
			return each.find(line-each.line, column-1)
		} else if line-1 == each.line && column-1 >= each.column {
			return each.find(1, column-1-each.column)
		}
	}
	return nil, 0, 0
}

// Mapping ties a token of compiled code to its origin.
type Mapping struct {
	// Index is in bytes, and Offset in UTF-16 units.
	Index, Offset int
	Source        *Source
	// Line and Column are the original's, and count from 1.
	Line, Column int
}

// Mappings yields those of the project's own code, in the order of the compiled text. The library lists none, so it
// is asked about each token.
func (m *Map) Mappings(text string) iter.Seq[Mapping] {
	return func(yield func(Mapping) bool) {
		var in section
		var last origin
		later, isOwn := m.sections, false
		for token := range Tokens(text) {
			for len(later) > 0 && cmp.Or(token.Line-1-later[0].line, token.Column-1-later[0].column) >= 0 {
				in, later, last = later[0], later[1:], origin{}
				isOwn = slices.ContainsFunc(in.sources, func(each Source) bool { return each.Text != "" })
			}
			if !isOwn {
				continue
			} else if token.Line -= in.line; token.Line == 1 {
				token.Column -= in.column
			}
			found := in.at(token.Line, token.Column-1)
			if found == last {
				continue
			}
			last = found
			if index, err := strconv.Atoi(found.source); err == nil && found.line > 0 && in.sources[index].Text != "" &&
				!yield(Mapping{token.Index, token.Offset, &in.sources[index], found.line, found.column + 1}) {
				return
			}
		}
	}
}

// Tokens yields each word and each other mark of a text, as mappings to that same text.
func Tokens(text string) iter.Seq[Mapping] {
	return func(yield func(Mapping) bool) {
		at, inWord := Mapping{Line: 1, Column: 1}, false
		for index, r := range text {
			isWord := r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
			if at.Index = index; r > ' ' && (!isWord || !inWord) && !yield(at) {
				return
			}
			if inWord, at.Offset, at.Column = isWord, at.Offset+utf16.RuneLen(r), at.Column+utf16.RuneLen(r); r == '\n' {
				at.Line, at.Column = at.Line+1, 1
			}
		}
	}
}

type origin struct {
	source       string
	line, column int
}

func (s section) at(line, column int) (found origin) {
	// The library trusts the indexes in a map.
	defer func() { _ = recover() }()
	found.source, _, found.line, found.column, _ = s.mappings.Source(line, column)
	return found
}

func (s section) find(line, column int) (*Source, int, int) {
	const lookAhead = 80
	// The library falls back on an earlier line, whose code has nothing to do with this one's.
	found, earlier := s.at(line, column), s.at(line-1, math.MaxInt32)
	for ahead := 1; (found == earlier || found.line == 0) && ahead <= lookAhead; ahead++ {
		found = s.at(line, column+ahead)
	}
	index, err := strconv.Atoi(found.source)
	if err != nil || found == earlier || found.line < 1 {
		return nil, 0, 0
	}
	return &s.sources[index], found.line, found.column + 1
}
