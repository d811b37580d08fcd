package suite

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// appendCase adds a case to a document of any of the three shapes, and leaves the rest of its text as it is. Each
// way of writing it in is read back, and taken only if it then says the old cases and the new one.
func appendCase(path, text string, root, added *yaml.Node) (string, error) {
	cases, next := casesOf(&root)
	old := *cases
	list := &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{old, added}}
	if old.Kind == yaml.SequenceNode {
		list.Content = append(slices.Clip(old.Content), added)
	}
	if *cases = list; text == "" {
		encoded, err := encodeDocument(path, root)
		return string(encoded), err
	}
	lines := strings.Split(text, "\n")
	start, end := offsetOf(lines, old), len(text)
	if next != nil {
		end = offsetOf(lines, next)
	}
	var candidates []string
	if old.Style&yaml.FlowStyle != 0 {
		candidates = inBrackets(text, start, end, old.Kind == yaml.SequenceNode, added)
	} else {
		candidates = inBlock(text, start, end, old, added)
	}
	for _, candidate := range candidates {
		if read, err := parseDocument(path, candidate); err == nil && read != nil && asJSON(read) == asJSON(root) {
			return candidate, nil
		}
	}
	return "", Invalid("%s is written in a way that a case cannot be added to", path).
		WithHint("save to another file, and move the case by hand")
}

// casesOf finds the list of cases, or the lone case, and the field that follows it.
func casesOf(root **yaml.Node) (cases **yaml.Node, next *yaml.Node) {
	fields := (*root).Content
	for i := 0; i < len(fields) && isSuite(*root); i += 2 {
		if spelling(fields[i].Value) == "cases" {
			return &fields[i+1], append(slices.Clip(fields), nil)[i+2]
		}
	}
	return root, nil
}

func offsetOf(lines []string, node *yaml.Node) (offset int) {
	for _, line := range lines[:node.Line-1] {
		offset += len(line) + 1
	}
	line := []rune(lines[node.Line-1])
	return offset + len(string(line[:min(node.Column-1, len(line))]))
}

func asJSON(node *yaml.Node) string {
	var encoded bytes.Buffer
	writeJSON(&encoded, node)
	return encoded.String()
}

// indentAt is the white space with which the line at an offset begins.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// inBlock writes the case after the last line that belongs to the cases, which lie between two offsets.
func inBlock(text string, start, end int, cases, added *yaml.Node) []string {
	if cases.Kind == yaml.SequenceNode && len(cases.Content) > 0 {
		// The list's own place is that of its anchor, if it has one.
		first := offsetOf(strings.Split(text, "\n"), cases.Content[0])
		start = max(strings.LastIndexByte(text[:first], '-'), 0)
	}
	indent := indentAt(text, start)
	item, _ := encodeDocument("", &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{added}}) // It holds only text.
	written := "\n" + indent + strings.ReplaceAll(strings.TrimSuffix(string(item), "\n"), "\n", "\n"+indent)
	// Blank lines, a document's end and the comments on what follows stay behind the new case.
	for end = len(strings.TrimRight(text[:end], " \n")); end > start; {
		lineStart := strings.LastIndexByte(text[:end], '\n') + 1
		line := strings.TrimLeft(text[lineStart:end], " ")
		isComment := strings.HasPrefix(line, "#") && len(indentAt(text, end)) <= len(indent)
		if !isComment && !slices.Contains([]string{"...", "---", "```"}, line) {
			break
		}
		end = len(strings.TrimRight(text[:lineStart], " \n"))
	}
	end += strings.IndexByte(text[end:]+"\n", '\n')
	old := text[start:end]
	if cases.Kind != yaml.SequenceNode {
		old = "- " + strings.ReplaceAll(strings.ReplaceAll(old, "\n", "\n  "), "\n  \n", "\n\n")
	}
	return []string{text[:start] + old + written + cmp.Or(text[end:], "\n")}
}

// inBrackets writes the case as JSON before each of the last closing brackets, one of which ends the cases.
func inBrackets(text string, start, end int, isList bool, added *yaml.Node) (candidates []string) {
	const mostTried = 8
	indent, item := indentAt(text, start), bytes.NewBufferString("\n")
	item.WriteString(indent + "  ")
	_ = json.Indent(item, []byte(asJSON(added)), indent+"  ", "  ") // It is valid.
	for range mostTried {
		if end = strings.LastIndexAny(text[:end], "]}"); end < start {
			break
		}
		if !isList {
			candidates = append(candidates, text[:start]+"["+text[start:end+1]+","+item.String()+"\n"+indent+"]"+text[end+1:])
			continue
		}
		last := len(strings.TrimRight(text[:end], " \t\n"))
		// The last case may have its comma already, or a comment after it.
		for _, comma := range []string{",", "", "\n" + indent + "  ,"} {
			candidates = append(candidates, text[:last]+comma+item.String()+text[last:])
		}
	}
	return candidates
}
