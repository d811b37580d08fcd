package source

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reins/reins/internal/artifact/sourcemap"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
)

// Rule is one declaration, with where it is written.
type Rule struct {
	Declaration string `json:"declaration"`
	// Origin is author, browser, style (the attribute) or attribute (another one, such as width).
	Origin     string   `json:"origin"`
	Selector   string   `json:"selector,omitempty"`
	Conditions []string `json:"conditions,omitempty"`
	// At is nil for a rule that a script made. For an attribute it is the line that rendered the element.
	At *Place `json:"at,omitempty"`
}

func (r Rule) String() string {
	text := display.Quote(r.Declaration) + " in " + cmp.Or(
		map[string]string{"style": "the style attribute", "attribute": "an attribute"}[r.Origin], display.Quote(r.Selector))
	if len(r.Conditions) > 0 {
		text += " under " + display.Quote(strings.Join(r.Conditions, " "))
	}
	switch {
	case r.At != nil && r.Origin != "author":
		return text + " of the element rendered at " + r.At.String()
	case r.At != nil:
		return text + " at " + r.At.String()
	case r.Origin == "browser":
		return text + " of the browser's own styles"
	case r.Origin == "author":
		return text + ", which a script made"
	}
	return text
}

// cascade is the declarations that match an element, and then each of its ancestors.
type cascade struct {
	node   engine.Node
	levels [][]engine.Declaration
	// longhands gives, for each property's name, the physical longhands that it sets.
	longhands map[string][]string
}

func readCascade(ctx context.Context, reader engine.StyleReader, node engine.Node, asked ...string) (cascade, error) {
	levels, err := reader.Declarations(ctx, node)
	if err != nil {
		return cascade{}, err
	}
	for _, each := range slices.Concat(levels...) {
		asked = append(asked, each.Name)
	}
	slices.Sort(asked)
	longhands, err := page.Call(ctx, node.Document, page.ScriptCall[map[string][]string]{
		Method: "longhandsOf", With: page.Args{"names": slices.Compact(asked), "method": node.Method, "args": node.Args},
	})
	return cascade{node, levels, longhands}, err
}

// ranked lists the declarations of one element that set a longhand, the winner first.
func (c cascade) ranked(level int, longhand string) []engine.Declaration {
	var list []engine.Declaration
	layers := map[string]int{}
	for _, each := range c.levels[level] {
		if slices.Contains(c.longhands[each.Name], longhand) || each.Name == "all" && !strings.HasPrefix(longhand, "--") {
			if list = append(list, each); layers[each.Layer] == 0 && each.Origin == "author" {
				layers[each.Layer] = len(layers) + 1
			}
		}
	}
	// Among important declarations, the order of origins and that of layers are reversed.
	weight := func(each engine.Declaration) int {
		switch {
		case !each.Important:
			return 0
		case each.Origin == "browser":
			return len(layers) + 2
		case each.Origin == "style":
			return len(layers) + 1
		}
		return len(layers) + 1 - layers[each.Layer]
	}
	slices.SortStableFunc(list, func(a, b engine.Declaration) int { return weight(a) - weight(b) })
	slices.Reverse(list)
	return list
}

var inheritedPrefixes = strings.Fields(`-- color font line-height letter-spacing word- text-align text-indent
	text-transform text-shadow text-wrap text-rendering white-space overflow-wrap visibility cursor pointer-events
	list-style direction writing-mode hyphens tab-size quotes border-collapse border-spacing caption-side empty-cells
	caret-color accent-color fill stroke -webkit-text-fill-color -webkit-font-smoothing`)

// deciding finds the element whose declarations decide a longhand, counting ancestors from 1. Its list may be empty.
// Passed are the declarations on the way that ask for the parent's value.
func (c cascade) deciding(longhand string) (level int, list, passed []engine.Declaration) {
	inherits := slices.ContainsFunc(inheritedPrefixes, func(each string) bool { return strings.HasPrefix(longhand, each) })
	for level := range c.levels {
		list := c.ranked(level, longhand)
		if len(list) == 0 && !inherits {
			break
		} else if len(list) > 0 && list[0].Value != "inherit" && (list[0].Value != "unset" || !inherits) {
			return level, list, passed
		}
		passed = append(passed, list...)
	}
	return 0, nil, passed
}

// rule places a declaration of the element at some level of a cascade.
func (f *finder) rule(ctx context.Context, c cascade, level int, d engine.Declaration) Rule {
	const longest = 160
	rule := Rule{
		Declaration: d.Name + ": " + display.Shorten(d.Value, longest), Origin: d.Origin,
		Selector: display.Shorten(d.Selector, longest),
	}
	for _, each := range d.Conditions[:min(len(d.Conditions), 4)] {
		rule.Conditions = append(rule.Conditions, display.Shorten(each, longest))
	}
	if d.Important {
		rule.Declaration += " !important"
	}
	if d.Sheet != nil {
		rule.At = f.inSheet(ctx, d)
	} else if d.Origin != "browser" && level == 0 {
		if known, err := f.probe(ctx, c.node); err == nil && known.Inside == "" {
			rule.At = f.describe(ctx, known).Rendered
		}
	}
	return rule
}

func (f *finder) inSheet(ctx context.Context, d engine.Declaration) *Place {
	sheet := d.Sheet
	if f.sheets[sheet] == nil {
		f.sheets[sheet] = cmp.Or(f.sources.Loaded(ctx, sheet.Script), &sourcemap.File{})
	}
	file := f.sheets[sheet]
	site, source := file.Locate(engine.CallSite{URL: sheet.URL, Line: d.Line + 1, Column: d.Column + 1}, f.view.Folder)
	// A map may have entries for rules alone.
	if file.Map != nil && source == nil {
		brace := engine.CallSite{Line: d.BlockLine + 1, Column: d.BlockColumn + 1}
		if block, in := file.Locate(brace, f.view.Folder); in != nil {
			site, source = block, in
		}
	}
	name := sourcemap.PathOf(sheet.URL)
	if source != nil {
		name = source.Path
	} else if sheet.URL == "" {
		// A development server that makes a style element of a file puts the file's path on it.
		for _, label := range sheet.Labels {
			if label, _, _ = strings.Cut(label, "?"); slices.Contains(codeExtensions, path.Ext(label)) {
				name = label
			}
		}
	}
	before := file.Text[:sourcemap.Offset(file.Text, d.Line+1, d.Column+1)]
	switch onDisk := f.project.find(name); {
	case source != nil:
		rest := source.Text[sourcemap.Offset(source.Text, site.Original.Line, site.Original.Column):]
		rest, _, _ = strings.Cut(rest, "}")
		place, found := f.placeOf(site), declarationPattern(d.Name, "").FindAllStringIndex(rest, 2)
		if len(found) > 0 {
			place.Line += strings.Count(rest[:found[0][1]], "\n")
		}
		place.Probable = source.Text != "" && len(found) != 1 && (len(found) == 0 || found[0][0] > 0)
		return place
	case sheet.URL == "" && name != "":
		return f.inProject(cmp.Or(onDisk, name), lineOf(d, before, file.Text, f.project.read(onDisk)))
	case sheet.URL == "":
		return nil
	case !site.Compiled:
		// A server may have added lines to the file.
		if line := lineOf(d, before, file.Text, f.project.read(onDisk)); line > 0 && line != site.Line+sheet.Line {
			return f.inProject(onDisk, line)
		}
	}
	if site.Line == 1 {
		site.Column += sheet.Column
	}
	site.Line += sheet.Line
	return f.placeOf(site)
}

func declarationPattern(name, value string) *regexp.Regexp {
	quote := func(text string) string {
		return regexp.QuoteMeta(strings.ToValidUTF8(display.Shorten(text, 1000), ""))
	}
	return regexp.MustCompile(fmt.Sprintf(`(?:^|[^\w-])%s\s*:[ \t]*%s`, quote(name), quote(value)))
}

// lineOf finds a declaration of a sheet in the file that the sheet was made from, if both have it equally often.
// Before is the sheet's text up to the declaration.
func lineOf(d engine.Declaration, before, sheet, file string) int {
	pattern := declarationPattern(d.Name, d.Value)
	inFile, earlier := pattern.FindAllStringIndex(file, -1), len(pattern.FindAllStringIndex(before, -1))
	if len(inFile) != len(pattern.FindAllStringIndex(sheet, -1)) || earlier >= len(inFile) {
		return 0
	}
	return 1 + strings.Count(file[:inFile[earlier][0]+1], "\n")
}

// readStyles gives access to a document's rules, until the reader is closed.
func (f *finder) readStyles(ctx context.Context, in engine.Document) (engine.StyleReader, error) {
	tab, err := f.page.Debuggable()
	if err == nil {
		_, err = page.Call(ctx, in, jsLoad())
	}
	if err != nil {
		return nil, err
	}
	f.sheets = map[*engine.Sheet]*sourcemap.File{}
	return tab.Styles(ctx, in)
}
