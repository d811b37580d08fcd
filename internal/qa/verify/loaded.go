package verify

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/artifact/coverage"
)

// loaded is what a browser had of one file of the project.
type loaded struct {
	// current has the points of the version that is on disk. It is nil if the browser never had that one.
	current *coverage.Source
	// stale is true if the last version that it loaded is another.
	stale bool
}

// resolve finds the files that the sources of some evidence are versions of. A page names them, so only files that git
// lists are opened, and their content is only compared.
func (c *Change) resolve(evidence *coverage.Evidence) map[string]*loaded {
	found := map[string]*loaded{}
	for _, source := range evidence.Sources {
		file, fit := c.fileOf(source)
		// A page may have loaded a file before it was deleted. What still imports it is stale itself.
		if file == "" || c.read(file) == "" {
			continue
		} else if found[file] == nil {
			found[file] = &loaded{}
		}
		has, text := found[file], c.read(file)
		switch fit {
		case same:
			if has.current == nil {
				has.current = &coverage.Source{Text: text}
			}
			has.current.Add(moved(source, file, text))
			has.stale = false
		case similar:
			// One map may hold a file both as it was written and as a loader passed it on.
			has.stale = has.current == nil || source.Loaded.After(has.current.Loaded)
		}
	}
	return found
}

// moved gives the points and errors of a source their places in a file that has the same code.
func moved(source *coverage.Source, file, text string) *coverage.Source {
	if source.Text == text || differsInImports(source, text) {
		return source
	}
	var move func(coverage.Point) coverage.Point
	if source.IsInline {
		before, _, _ := strings.Cut(text, source.Text)
		lines, columns := strings.Count(before, "\n"), coverage.Width(before[strings.LastIndexByte(before, '\n')+1:])
		move = func(at coverage.Point) coverage.Point {
			if at.Line == 1 {
				at.Column += columns
			}
			at.Line += lines
			return at
		}
	} else {
		from, to := codeOf(file, source.Text), codeOf(file, text)
		move = func(at coverage.Point) coverage.Point {
			i, isCode := slices.BinarySearch(from.numbers, at.Line)
			if !isCode {
				return coverage.Point{}
			}
			at.Line, at.Column = to.numbers[i], at.Column+to.indent(to.numbers[i])-from.indent(at.Line)
			return at
		}
	}
	result := &coverage.Source{Loaded: source.Loaded, Errors: map[int]string{}}
	for _, point := range source.Points {
		if point = move(point); point.Line > 0 && point.Column > 0 {
			result.Points = append(result.Points, point)
		}
	}
	for line, text := range source.Errors {
		result.Errors[move(coverage.Point{Line: line}).Line] = text
	}
	return result
}

var importing = pattern(`\bimport\s*(\{[^}]*\}|[^\n{]*\{[^}]*\})?[^\n]*|\bfrom\s*['"][^\n]*`)

// differsInImports recognises a file whose imports a development server has rewritten in place, with no map. It may
// also have put something before the first line. In a text that was compiled further, only import.meta is such a place.
func differsInImports(source *coverage.Source, text string) bool {
	sent, written := strings.Split(source.Text, "\n"), strings.Split(text, "\n")
	if len(sent) != len(written) {
		return false
	}
	isImport := make([]bool, len(written))
	for _, found := range importing().FindAllStringIndex(text, -1) {
		first := strings.Count(text[:found[0]], "\n")
		for line := range strings.Count(text[found[0]:found[1]], "\n") + 1 {
			isImport[first+line] = true
		}
	}
	var has, needs []string
	for i := range written {
		switch {
		case sent[i] == written[i]:
		case strings.Contains(written[i], "import.meta.glob") && !strings.Contains(sent[i], "import.meta.glob"):
		case strings.Contains(written[i], "import.meta.url") && strings.Contains(sent[i], `"/`),
			!source.IsMapped && (isImport[i] || i == 0 && strings.HasSuffix(sent[0], ";"+written[0])):
			has = append(has, selectorWord().FindAllString(sent[i], -1)...)
			needs = append(needs, selectorWord().FindAllString(written[i], -1)...)
		default:
			return false
		}
	}
	return !slices.ContainsFunc(needs, func(word string) bool { return word != "as" && !slices.Contains(has, word) })
}

// codeOf leaves out a component's styles, which are updated apart from its script. Their rules are then found by
// their content.
func codeOf(file, text string) code {
	if isComponent(file) {
		text = styleBlocks().ReplaceAllStringFunc(text, func(block string) string {
			return strings.Repeat("\n", strings.Count(block, "\n"))
		})
	}
	return versionOf(file, text).code()
}

// fit is how near a source is to a file.
type fit int

const (
	unrelated fit = iota
	// named has the file's path and another kind of content, as the script in which a server wraps a style sheet.
	named
	similar
	same
)

// fileOf takes the file of that name whose content is nearest and then, among equals, the one whose path is.
func (c *Change) fileOf(source *coverage.Source) (best string, bestFit fit) {
	// A shorter text may well be in two files.
	const telling = 30
	name, bestShared := filepath.ToSlash(source.Path), 0
	if source.IsInline && (name == "" || strings.HasSuffix(name, "/")) {
		name += "index.html"
	}
	candidates := slices.Clone(c.byName[path.Base(name)])
	for _, each := range c.Files {
		// A server may send a file under any name, and a page comes from a template.
		if len(source.Text) >= telling && !source.IsMapped &&
			(source.IsInline && isMarkup(each.Path) || each.now.text == source.Text) {
			candidates = append(candidates, each.Path)
		}
	}
	for _, file := range candidates {
		shared, isWhole := sharedEnd(name, filepath.ToSlash(c.onDisk(file)), file)
		if path.Clean(name) == c.shown(file) {
			shared++
		}
		fit := c.fitOf(source, file, isWhole)
		// A copy of the file elsewhere must not pass for the edited one that the path names.
		if fit > unrelated && cmp.Or(cmp.Compare(min(fit, similar), min(bestFit, similar)), shared-bestShared,
			int(fit-bestFit)) > 0 {
			best, bestFit, bestShared = file, fit, shared
		}
	}
	return best, bestFit
}

// sharedEnd counts the last parts that two paths share. isWhole is true if those are all of the name or of the file.
func sharedEnd(name, onDisk, file string) (shared int, isWhole bool) {
	parts := slices.DeleteFunc(strings.Split(name, "/"), func(part string) bool { return strings.Trim(part, ".") == "" })
	others := strings.Split(onDisk, "/")
	for shared < min(len(parts), len(others)) && parts[len(parts)-1-shared] == others[len(others)-1-shared] {
		shared++
	}
	return shared, shared > 0 && (shared == len(parts) || shared > strings.Count(file, "/"))
}

func (c *Change) fitOf(source *coverage.Source, file string, hasItsPath bool) fit {
	const fewLines = 4
	text, edited := c.read(file), c.find(file)
	old := text
	if edited != nil {
		old = edited.old.text
	}
	if source.Text == "" {
		return unrelated
	} else if source.Text == text || source.IsInline && strings.Count(text, source.Text) == 1 {
		return same
	} else if !source.IsInline && differsInImports(source, text) {
		return same
	} else if code := codeOf(file, text); !source.IsInline && isCode(file) && code.text != "" &&
		codeOf(file, source.Text).text == code.text {
		return same
	}
	known, lines, shared := map[string]bool{}, 0, 0
	for line := range strings.Lines(text + "\n" + old) {
		known[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(source.Text) {
		if line = strings.TrimSpace(line); !filler().MatchString(line) {
			if lines++; known[line] {
				shared++
			}
		}
	}
	switch {
	// A template fills in its scripts, so only the base's very text shows that one is old.
	case source.IsInline && strings.Contains(old, source.Text) && !strings.Contains(text, source.Text):
		return similar
	// A plugin that makes no map of its own has added to the file.
	case source.IsInline, edited == nil && strings.Contains(source.Text, text):
	case shared > 0 && 2*shared >= lines,
		hasItsPath && isScript(file) && (source.Text == old || source.IsMapped && (edited != nil || lines <= fewLines)):
		return similar
	}
	if hasItsPath {
		return named
	}
	return unrelated
}

// find returns a file's part in the change, if it has one, under its path now or before.
func (c *Change) find(file string) *File {
	if c.byPath == nil {
		c.byPath = map[string]*File{}
		for _, each := range c.Files {
			c.byPath[each.OldPath] = cmp.Or(c.byPath[each.OldPath], each)
			c.byPath[each.Path] = each
		}
	}
	return c.byPath[file]
}
