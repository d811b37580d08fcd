package sourcemap

import (
	"context"
	"encoding/base64"
	"net/url"
	"strings"

	"github.com/reins/reins/internal/browser/engine"
)

// LargestMap is the limit in bytes on one source map.
const LargestMap = 64 << 20

// File is a script or a style sheet as the browser ran it.
type File struct {
	URL, Text string
	// Map is nil if the file names none, or if it could not be read.
	Map *Map
	// Compiled is true if the text is not what a person wrote.
	Compiled bool

	minified bool
}

var (
	mapComment   = pattern(`^/[/*][#@] sourceMappingURL=([^\s*]+)\s*(\*/)?\s*(//.*\s*)*$`)
	compiledName = pattern(`\.(min\.(js|css)|[jt]sx|m?ts|vue|svelte|s[ac]ss|less)$`)
	minified     = pattern(`(?m)^.{500}|^import\{|\bexport\{|\A.*\S\}[.#\w]`)
)

// NewFile reads the map at mapURL, or else the one that the text names. It calls download for one that is not inline.
func NewFile(
	ctx context.Context, address, text, mapURL string, download func(context.Context, string) ([]byte, error),
) *File {
	if at := strings.LastIndex(text, " sourceMappingURL=") - len("//#"); at >= 0 {
		// An inline map is long, and a pattern would be slow on it.
		if rest := text[at+len("//# sourceMappingURL="):]; strings.HasPrefix(rest, "data:") && text[at] == '/' &&
			(at == 0 || text[at-1] == '\n' || !strings.ContainsAny(rest, "\"'`")) {
			mapURL, text = strings.TrimSuffix(strings.Fields(rest)[0], "*/"), text[:at]
		} else if found := mapComment().FindStringSubmatch(text[at:]); found != nil && mapURL == "" {
			mapURL = found[1]
		}
	}
	file := &File{URL: address, Text: strings.Clone(text), Compiled: mapURL != ""}
	if file.minified = minified().MatchString(text[:min(len(text), 1<<13)]); mapURL == "" {
		file.Compiled = file.minified || compiledName().MatchString(PathOf(address))
	} else if data, base, err := load(ctx, address, mapURL, download); err == nil {
		file.Map, _ = Parse(data, base) // Its places are then said to be in compiled code.
	}
	return file
}

func load(
	ctx context.Context, address, mapURL string, download func(context.Context, string) ([]byte, error),
) (data []byte, base string, err error) {
	if kind, content, _ := strings.Cut(mapURL, ","); strings.HasPrefix(kind, "data:") {
		if strings.HasSuffix(kind, ";base64") {
			data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(content, "="))
			return data, address, err
		}
		content, err = url.PathUnescape(content)
		return []byte(content), address, err
	}
	resolved, err := url.Parse(address)
	if err != nil {
		resolved = &url.URL{}
	}
	if resolved, err = resolved.Parse(mapURL); err != nil {
		return nil, "", err
	}
	data, err = download(ctx, resolved.String())
	return data, resolved.String(), err
}

// Bytes is the memory that the file holds on to.
func (f *File) Bytes() int {
	const overhead = 256
	if f.Map == nil {
		return overhead + len(f.URL) + len(f.Text)
	}
	return overhead + len(f.URL) + len(f.Text) + f.Map.bytes
}

// Events is part of ring.Value.
func (*File) Events() int { return 1 }

// Vital is part of ring.Value.
func (*File) Vital() bool { return false }

// Locate adds to a site what the file knows of it. It returns the original file too, if there is one.
func (f *File) Locate(site engine.CallSite, folder string) (engine.CallSite, *Source) {
	if f.Map != nil {
		if source, line, column := f.Map.Find(site.Line, max(site.Column, 1)); source != nil {
			site.Original = engine.Place{File: Display(source.Path, folder), Line: line, Column: column}
			// A minifier renames functions and moves one into another, and a compiler names those that had no name.
			name := site.Function[strings.LastIndexByte(site.Function, '.')+1:]
			if source.Text != "" && (f.minified || len(name) < 3 || !strings.Contains(source.Text, name)) {
				name = FunctionAt(source.Text, line, column)
			}
			site.Library, site.Function = source.Library, name
			return site, source
		}
	}
	// In a file with a map, what the map leaves out is the bundler's.
	site.Compiled, site.Library = f.Compiled, f.Map != nil || strings.HasSuffix(PathOf(f.URL), ".min.js")
	return site, nil
}
