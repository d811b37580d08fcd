package suite

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/reins/reins/internal/command"
)

func isJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// AddCase returns the text of a suite with one more case. Fields gets the suite's base address, and returns the
// case's fields as pairs of a name and a text or a list of steps. A new suite gets newBase.
func AddCase(path, text, name, newBase string, fields func(base string) []any) (string, error) {
	root, base, err := suiteToExtend(path, text, name)
	if err != nil {
		return "", err
	} else if root == nil {
		base = newBase
		root = mapping("version", number(suiteVersion), "url", base, "cases", &yaml.Node{Kind: yaml.SequenceNode})
	}
	if text, err = appendCase(path, text, root, mapping(append([]any{"name", name}, fields(base)...)...)); err == nil {
		_, err = Parse(path, text)
	}
	return text, err
}

func scalar(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if strings.Contains(text, "\n") {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// mapping takes pairs of a name and a text, a list of steps or a node. It leaves out what is empty.
func mapping(pairs ...any) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for pair := range slices.Chunk(pairs, 2) {
		var value *yaml.Node
		switch given := pair[1].(type) {
		case *yaml.Node:
			value = given
		case string:
			if given != "" {
				value = scalar(given)
			}
		case []string:
			if len(given) > 0 {
				value = stepList(given)
			}
		}
		if name, _ := pair[0].(string); value != nil {
			node.Content = append(node.Content, scalar(name), value)
		}
	}
	return node
}

// commentMark is no valid UTF-8, so no step holds it.
const commentMark = "\xff#"

// Commented is a step for AddCase with a comment above it, which JSON leaves out.
func Commented(step, comment string) string { return step + commentMark + comment }

func stepList(steps []string) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, step := range steps {
		step, comment, _ := strings.Cut(step, commentMark)
		item := scalar(step)
		if line, isCommand := strings.CutPrefix(step, "run: "); isCommand {
			item = mapping("run", line)
		}
		if comment != "" {
			item.HeadComment = "# " + comment
		}
		list.Content = append(list.Content, item)
	}
	return list
}

// encodeDocument keeps the order of fields, and in YAML the comments.
func encodeDocument(path string, root *yaml.Node) ([]byte, error) {
	if !isJSON(path) {
		return yaml.Dump(root, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1),
			yaml.WithUnicode(true))
	}
	var compact, indented bytes.Buffer
	writeJSON(&compact, root)
	err := json.Indent(&indented, compact.Bytes(), "", "  ")
	return append(indented.Bytes(), '\n'), err
}

func writeJSON(out *bytes.Buffer, node *yaml.Node) {
	if node.Kind != yaml.MappingNode && node.Kind != yaml.SequenceNode {
		encoded := []byte(node.Value)
		if node.ShortTag() == "!!str" || !json.Valid(encoded) {
			encoded, _ = command.Marshal(node.Value) // Any text can be.
		}
		out.Write(encoded)
		return
	}
	brackets, separators := "[]", ",,"
	if node.Kind == yaml.MappingNode {
		brackets, separators = "{}", ",:"
	}
	out.WriteByte(brackets[0])
	for i, child := range node.Content {
		if i > 0 {
			out.WriteByte(separators[i%2])
		}
		writeJSON(out, child)
	}
	out.WriteByte(brackets[1])
}

// suiteToExtend returns no root if there is no file yet.
func suiteToExtend(path, text, name string) (root *yaml.Node, base string, err error) {
	if text == "" {
		return nil, "", nil
	}
	suite, err := Parse(path, text)
	if err != nil {
		return nil, "", err
	}
	if at := slices.IndexFunc(suite.Cases, func(each *Case) bool { return each.Title == name }); at >= 0 {
		return nil, "", suite.Cases[at].Blame(
			Invalid("there is a case named %q already", name).WithHint("choose another --name, or delete that case"))
	}
	if len(suite.Setup) > 0 || slices.ContainsFunc(suite.Cases, func(each *Case) bool { return len(each.Before) > 0 }) {
		return nil, "", Invalid("%s has a setup, and the recorded steps did not start from it", path).
			WithHint("save to another file, and move the steps that the setup lacks")
	}
	base, _ = ResolveURL(suite.URL.Value, filepath.Dir(path)) // Without one, addresses stay whole.
	root, err = parseDocument(path, text)
	return root, base, err
}
