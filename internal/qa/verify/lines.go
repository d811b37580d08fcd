package verify

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reins/reins/internal/artifact/sourcemap"
)

// This file tells the kinds of files and of lines apart. It only labels: that a line ran is always the browser's word.

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func hasExtension(file, extensions string) bool {
	return slices.Contains(strings.Fields(extensions), strings.ToLower(path.Ext(file)))
}

func isScript(file string) bool    { return hasExtension(file, ".js .mjs .cjs .jsx .ts .mts .cts .tsx") }
func isSheet(file string) bool     { return hasExtension(file, ".css .scss .less .pcss") }
func isComponent(file string) bool { return hasExtension(file, ".vue .svelte") }
func isMarkup(file string) bool {
	return hasExtension(file, ".html .htm .php .erb .jinja .j2 .twig .tmpl .gohtml .hbs .ejs .cshtml .astro")
}
func isCode(file string) bool {
	return isScript(file) || isSheet(file) || isComponent(file) || isMarkup(file)
}

// isAsset is true for what a browser may well load, but has no counts for.
func isAsset(file string) bool {
	return isMarkup(file) ||
		hasExtension(file, ".svg .png .jpg .jpeg .gif .webp .avif .ico .woff .woff2 .sass .styl .wasm")
}

var (
	testPath = pattern(`\.(test|spec|stories|cy|d)\.\w+$|(^|/)(__tests__|__mocks__|tests?|e2e)/`)
	// filler is a line that only opens or closes something.
	filler     = pattern(`^(?:[\s(){}\[\];,>/<]|</[\w.:-]*>|\b(?:else|finally)\b|['"]use \w+['"])*$`)
	importLine = pattern(`^\s*(import\b[^(.]|export\s*(\*|\{)|\}\s*from\b)`)
	// doing is a line that calls, defines or draws something.
	doing = pattern(`[\w\]]\(|=>|\bfunction\b|(^|[\s(])<[A-Za-z]`)
	// signature is a line of TypeScript that may hold nothing but types.
	signature = pattern(`^\s*((readonly |private |public |protected )*[\w$]+\??\s*:|[|&>]|[})]+\s*:|` +
		`(export )?(function|abstract) .*;\s*$)`)
	typeStart = pattern(`^\s*(export\s+(default\s+)?)?(declare\s+\w|interface\s+[\w$]+\s*(<|\{|extends\b|$)|` +
		`type\s+[\w$]+\s*[<=])|^\s*(import|export)\s+type\s+[\w{*]`)
	typeGoesOn   = pattern(`[=|&,?:<]\s*\n|\n\s*([|&?:={]|extends\b)`)
	scriptBlocks = pattern(`(?is)<script\b([^>]*)>(.*?)</script`)
	styleBlocks  = pattern(`(?is)<style\b([^>]*)>(.*?)</style`)
	dataScript   = pattern(`(?i)\btype=["']?(\w+/(ld\+)?json|importmap|text/(x-)?(template|html))`)
)

func versionOf(file, text string) version {
	lines := strings.Split(sourcemap.WithoutComments(text), "\n")
	for at := 0; at < len(lines) && !isSheet(file); at++ {
		if !typeStart().MatchString(lines[at]) {
			continue
		}
		for depth := 0; at < len(lines); at++ {
			line := lines[at]
			depth += strings.Count(line, "{") + strings.Count(line, "(") - strings.Count(line, "}") - strings.Count(line, ")")
			if lines[at] = ""; depth <= 0 && (at+1 == len(lines) || !typeGoesOn().MatchString(line+"\n"+lines[at+1])) {
				break
			}
		}
	}
	return version{text, lines}
}

// only blanks out all of a page or a component but its scripts, or its styles.
func only(text string, blocks *regexp.Regexp) string {
	var kept strings.Builder
	end := 0
	for _, found := range blocks.FindAllStringSubmatchIndex(text, -1) {
		if dataScript().MatchString(text[found[2]:found[3]]) {
			continue
		}
		for _, r := range text[end:found[4]] {
			if r != '\n' {
				r = ' '
			}
			kept.WriteRune(r)
		}
		kept.WriteString(text[found[4]:found[5]])
		end = found[5]
	}
	return kept.String()
}

// styles is the part of a file that is a style sheet.
func styles(file, text string) string {
	if isSheet(file) {
		return text
	} else if isScript(file) {
		return ""
	}
	return only(text, styleBlocks())
}

// holds returns a test for the lines that have something of a part of a file.
func holds(part string) func(line int) bool {
	lines := strings.Split(part, "\n")
	return func(line int) bool { return line <= len(lines) && strings.TrimSpace(lines[line-1]) != "" }
}

// scriptLines returns a test for the lines of a file that are JavaScript.
func scriptLines(file, text string) func(line int) bool {
	if isScript(file) || isSheet(file) {
		return func(int) bool { return isScript(file) }
	}
	return holds(only(text, scriptBlocks()))
}

func (v version) isFiller(line int) bool { return filler().MatchString(v.lines[line-1]) }

func (v version) indent(line int) int {
	text := v.lines[line-1]
	return len(text) - len(strings.TrimLeft(text, " \t"))
}

func (v version) isBlank(line int) bool { return strings.TrimSpace(v.lines[line-1]) == "" }

// code is a version without its blank lines and its indents. numbers has the line of each that is left.
type code struct {
	version
	text    string
	numbers []int
}

func (v version) code() code {
	var text strings.Builder
	var numbers []int
	for at, line := range v.lines {
		if line = strings.TrimSpace(line); line != "" {
			text.WriteString(line + "\n")
			numbers = append(numbers, at+1)
		}
	}
	return code{v, text.String(), numbers}
}
