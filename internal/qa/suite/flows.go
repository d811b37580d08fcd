package suite

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/sentence"
)

const (
	mostFlows    = 500
	mostIncluded = 50
)

// flow is steps that go by a sentence of the suite's own, such as `Log in as ${user}`.
type flow struct {
	Text
	steps *yaml.Node
	// running is true while its steps are read, so that it cannot call itself.
	running bool
}

// beside reads a file that a suite names, which must be of one of some types.
func (r *reader) beside(node *yaml.Node, what string, types ...string) (name, text string) {
	name = filepath.ToSlash(r.text(node, what).Value)
	if !filepath.IsAbs(name) {
		name = path.Join(path.Dir(r.file), name)
	}
	if !slices.Contains(types, strings.ToLower(path.Ext(name))) {
		r.fail(node, Invalid("%s names a file that ends in %s", what, strings.Join(types, " or ")).
			WithHint("its path starts from the suite's folder"))
		return name, ""
	}
	text, err := ReadFile(name, Largest)
	r.fail(node, err)
	return name, text
}

// readFlows takes in those of a file, and of the files that it includes.
func (r *reader) readFlows(fields map[string]*yaml.Node) {
	for _, item := range r.list(fields["include"], 0) {
		name, text := r.beside(item, "include", ".yaml", ".yml", ".json")
		if r.err != nil || slices.Contains(r.read, name) {
			continue
		} else if r.read = append(r.read, name); len(r.read) > mostIncluded {
			r.fail(item, fault.New(fault.TooLarge, "a suite may include at most %d files", mostIncluded).WithHint("join some"))
			return
		}
		root, err := parseDocument(name, text)
		r.err = err
		r.in(name, func() { r.readFlows(r.fields(root, "a file of flows", suiteFields, 0)) })
	}
	node := r.follow(fields["flows"], 0)
	if node == nil {
		return
	} else if node.Kind != yaml.MappingNode || len(r.flows)+len(node.Content)/2 > mostFlows {
		r.fail(node, Invalid("flows gives each of at most %d names its steps", mostFlows).
			WithHint("write it as `Log in as ${user}:`, with the steps under it"))
		return
	}
	for pair := range slices.Chunk(node.Content, 2) {
		r.flows = append(r.flows, &flow{Text: r.text(pair[0], "a flow's name"), steps: pair[1]})
	}
}

// in reads nodes of another file.
func (r *reader) in(file string, read func()) {
	own := r.file
	r.file = file
	read()
	r.file = own
}

// called returns the steps of the flow that a sentence names, if it names one.
func (r *reader) called(node *yaml.Node, call Step) (steps []Step, isFlow bool) {
	var meant *flow
	for _, each := range r.flows {
		arguments, before, ok := sentence.Call(each.Value, call.Value)
		switch {
		case !ok:
			continue
		case meant != nil:
			r.fail(node, Invalid("this is the name of two flows, at %s and %s", meant.Place, each.Place).WithHint("rename one"))
			return nil, true
		case each.running:
			r.fail(node, Invalid("the flow %.100q calls itself",
				each.Value).WithHint("give it a name that its steps do not have"))
			return nil, true
		}
		meant, each.running, steps = each, true, call.as(before)
		r.in(each.File, func() {
			for _, step := range r.steps(each.steps) {
				step.Flow = call.Value
				steps = append(steps, step.filled(arguments))
			}
		})
		if each.running = false; len(steps) == len(before) {
			r.fail(node, Invalid("the flow %.100q has no steps", each.Value).WithHint("list them under its name"))
		}
	}
	return steps, meant != nil
}

// as makes a step of each command that one sentence stands for.
func (s Step) as(invocations []command.Invocation) (steps []Step) {
	for _, s.Invocation = range invocations {
		steps = append(steps, s)
	}
	return steps
}

// filling puts values in the place of some ${names}, and leaves other variables and escapes for the run.
func filling(values map[string]string) *strings.Replacer {
	pairs := []string{"$${", "$${"}
	for name, value := range values {
		pairs = append(pairs, "${"+name+"}", value)
	}
	return strings.NewReplacer(pairs...)
}

// filled puts in a flow's arguments or a data row. The step has been parsed, so no value can change what it does.
func (s Step) filled(values map[string]string) Step {
	if len(values) == 0 {
		return s
	}
	replacer := filling(values)
	s.Value, s.Flow = replacer.Replace(s.Value), replacer.Replace(s.Flow)
	s.Invocation = s.Map(func(_, word string) string { return replacer.Replace(word) })
	if s.Snapshot != nil {
		snapshot := *s.Snapshot
		snapshot.name, s.Snapshot = replacer.Replace(snapshot.name), &snapshot
	}
	return s
}
