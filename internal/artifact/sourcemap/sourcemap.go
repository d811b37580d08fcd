// Package sourcemap turns places in the code that a browser runs into places in the project's files.
// It needs no browser.
package sourcemap

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"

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
