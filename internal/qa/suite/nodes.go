package suite

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/reins/reins/internal/base/fault"
)

// These bound what aliases can make of a small file.
const (
	mostValues   = 500_000
	mostExpanded = 4 * Largest
	deepest      = 20
)

// reader walks a YAML or JSON document. It keeps its first error, and reads nothing more after that.
type reader struct {
	file          string
	err           error
	values, bytes int
	flows         []*flow
	// read lists the other files that have been read.
	read []string
}

func (r *reader) place(node *yaml.Node) Place { return Place{r.file, node.Line, node.Column} }

func (r *reader) fail(node *yaml.Node, err error) {
	if r.err == nil && err != nil {
		r.err = r.place(node).Blame(err)
	}
}

// Invalid is an error in a suite.
func Invalid(format string, values ...any) *fault.Error {
	return fault.New(fault.Invalid, format, values...)
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// follow resolves an alias, and returns nil for a null or once reading has failed.
func (r *reader) follow(node *yaml.Node, depth int) *yaml.Node {
	if node == nil || r.err != nil {
		return nil
	}
	used := node
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if r.values, r.bytes = r.values+1, r.bytes+len(node.Value); r.values > mostValues || r.bytes > mostExpanded ||
		depth > deepest {
		r.fail(
			used,
			fault.New(fault.TooLarge, "with its aliases written out, the suite has more than %d values, %d bytes or %d levels",
				mostValues, mostExpanded, deepest).
				WithHint("repeat less, or split the suite"),
		)
		return nil
	}
	// `Should see Order #12` would otherwise check less than it says.
	if comment := node.LineComment; node.Kind == yaml.ScalarNode && node.Style == 0 && len(comment) > 1 &&
		!strings.ContainsAny(comment[1:2], " \t#") {
		r.fail(
			node,
			Invalid("YAML takes %q for a comment", comment).
				WithHint("put the whole value in quotes; a real comment needs a space after its #"),
		)
	}
	if r.err != nil || isNull(node) {
		return nil
	}
	return node
}

func (r *reader) text(node *yaml.Node, name string) Text {
	if node = r.follow(node, 0); node == nil {
		return Text{}
	}
	if node.Kind != yaml.ScalarNode {
		r.fail(node,
			Invalid("%s takes one value", name).WithHint("put it in quotes if it has a colon or begins with a bracket"))
	}
	return Text{r.place(node), strings.TrimSpace(node.Value)}
}

// list returns the items of a list. A single value counts as a list of one, and nested lists, which
// aliases make, are flattened.
func (r *reader) list(node *yaml.Node, depth int) (items []*yaml.Node) {
	if node = r.follow(node, depth); node == nil {
		return nil
	} else if node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}
	}
	for _, item := range node.Content {
		items = append(items, r.list(item, depth+1)...)
	}
	return items
}

// spelling ignores letter case, dashes and underscores.
func spelling(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(name))
}

func choose(word string, names []string) string {
	if slices.Contains(names, word) {
		return word
	}
	if at := slices.IndexFunc(names, func(name string) bool { return spelling(name) == spelling(word) }); at >= 0 {
		return names[at]
	}
	return ""
}

// fields reads a mapping with the given names. A name that begins with x- is a place for anchors.
func (r *reader) fields(node *yaml.Node, what string, names []string, depth int) map[string]*yaml.Node {
	found := map[string]*yaml.Node{}
	if node = r.follow(node, depth); node == nil {
		return found
	} else if node.Kind != yaml.MappingNode {
		r.fail(node, Invalid("this is not %s", what).WithHint("it has the fields %s", strings.Join(names, ", ")))
		return found
	}
	var inherited []*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		key, name := pair[0], choose(pair[0].Value, names)
		switch r.values++; {
		case key.Value == "<<":
			inherited = r.list(pair[1], depth+1)
		case key.Value == "$schema" || strings.HasPrefix(key.Value, "x-"):
		case name == "":
			r.fail(key, Invalid("unknown field %.80q in %s", key.Value, what).Suggesting(key.Value, names))
		case found[name] != nil:
			r.fail(key, Invalid("%s is given twice", name).WithHint("keep one"))
		default:
			found[name] = pair[1]
		}
	}
	for _, parent := range inherited {
		for name, value := range r.fields(parent, what, names, depth+1) {
			if found[name] == nil {
				found[name] = value
			}
		}
	}
	return found
}

func parseSwitch(text string) (on, known bool) {
	word := strings.ToLower(text)
	on = slices.Contains([]string{"true", "yes", "on", "1"}, word)
	return on, on || slices.Contains([]string{"false", "no", "off", "0"}, word)
}
