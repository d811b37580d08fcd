package suite

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

// parseDocument returns the file's one document, or nil if it is empty.
func parseDocument(file, text string) (*yaml.Node, error) {
	text = jsonAsYAML(asMeant(text))
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var root *yaml.Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return root, nil
		}
		if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
			return nil, explainSyntax(file, text, syntax)
		} else if err != nil {
			return nil, Invalid("%s: %s", file, err).WithHint("a suite is YAML or JSON")
		}
		if len(document.Content) == 0 || isNull(document.Content[0]) {
			continue
		}
		if next := document.Content[0]; root != nil {
			return nil, Place{
				file, next.Line, next.Column,
			}.Blame(Invalid("a second document begins here").WithHint("give each suite a file of its own"))
		}
		// The file's first and last comments are kept for when it is written again.
		root = document.Content[0]
		root.HeadComment = strings.TrimSpace(document.HeadComment + "\n" + root.HeadComment)
		root.FootComment = strings.TrimSpace(root.FootComment + "\n" + document.FootComment)
	}
}

// beginsWithQuote reports whether a line's value has a quoted start and more words after it.
func beginsWithQuote(line string) bool {
	return regexp.MustCompile(`^\s*(- |\w+: )("[^"]*"|'[^']*') +[^\s#:]`).MatchString(line)
}

func explainSyntax(file, text string, syntax *yaml.LoadError) error {
	place, lines := Place{file, max(syntax.Mark.Line, 1), max(syntax.Mark.Column, 1)}, strings.Split(text, "\n")
	switch {
	case place.Line <= len(lines) && strings.HasPrefix(strings.TrimLeft(lines[place.Line-1], " "), "\t") && !isJSON(file):
		return place.Blame(Invalid("this line is indented with a tab, which YAML forbids").WithHint("indent with spaces"))
	case isJSON(file):
		return place.Blame(
			Invalid("%s", syntax.Message).WithHint("look for a missing comma, quote or bracket at or before this place"))
	case place.Line <= len(lines) && beginsWithQuote(lines[place.Line-1]):
		return place.Blame(
			Invalid("YAML ends a value that begins with a quote at the next one").
				WithHint(`put other quotes around the whole sentence: '"Saved" is visible'`),
		)
	}
	return place.Blame(
		Invalid("%s", syntax.Message).
			WithHint("check the indentation, and put quotes around a value that begins with a quote or has a colon"),
	)
}

// asMeant undoes what copying from a chat or a web page adds: a fence around it all, and no-break spaces
// in the indentation and after a field's name. Lines and columns stay as they are.
func asMeant(text string) string {
	if fenced := regexp.MustCompile("(?s)^(\\s*)```\\w*(\\n.*\\n)```\\s*$").FindStringSubmatch(text); fenced != nil {
		text = fenced[1] + fenced[2]
	}
	if !strings.Contains(text, "\u00a0") {
		return text
	}
	lead := regexp.MustCompile(`(?m)^[-\x{a0} ]*(?:"?\w+"?:[\x{a0} ]*)?`)
	return lead.ReplaceAllStringFunc(text, func(start string) string { return strings.ReplaceAll(start, "\u00a0", " ") })
}

// jsonAsYAML takes out lines that are // comments, and respells the little that JSON allows
// and YAML does not: tabs before a value, and surrogate pairs.
func jsonAsYAML(text string) string {
	bare := text
	if strings.Contains(text, "//") {
		bare = regexp.MustCompile(`(?m)^[ \t]*//.*$`).ReplaceAllString(text, "")
	}
	if !json.Valid([]byte(bare)) {
		return text
	}
	escapes := regexp.MustCompile(`(?i)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\.`)
	return escapes.ReplaceAllStringFunc(strings.ReplaceAll(bare, "\t", " "), func(escape string) string {
		if len(escape) > len(`\n`) || escape == `\/` {
			_ = json.Unmarshal([]byte(`"`+escape+`"`), &escape) // The text is valid.
		}
		return escape
	})
}
