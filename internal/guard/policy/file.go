package policy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

const (
	largestFile = 64 << 10
	fileVersion = "1"
	// DefaultExpiry is how long a command waits for its confirmation, unless a policy says otherwise.
	DefaultExpiry = 5 * time.Minute
)

// reader holds what one file has said so far.
type reader struct {
	path    string
	actions []string
	rules   Rules
	folders *Folders
	expiry  time.Duration
}

// Load adds a policy file, in YAML or JSON. Commands are the names that its rules may use.
// A file that is not the user's own can only tighten.
func (g *Guards) Load(path string, commands []string, own bool) error {
	if err := g.load(path, commands, own); err != nil {
		failure := *fault.From(err)
		if failure.Code != fault.TooLarge {
			failure.Code = fault.Invalid
		}
		return &failure
	}
	return nil
}

func (g *Guards) load(path string, commands []string, own bool) error {
	root, err := parse(path)
	if err != nil {
		return err
	}
	r := reader{path: path, actions: []string{everything}, rules: Rules{Source: "the policy"}}
	if !own {
		r.rules.Source = "the project's policy"
	}
	for _, effect := range Effects {
		r.actions = append(r.actions, string(effect))
	}
	for _, name := range commands {
		first, _, _ := strings.Cut(name, " ")
		r.actions = append(r.actions, name, first)
	}
	if err := r.read(root); err != nil {
		return err
	}
	g.Rules, g.Protected = append(g.Rules, r.rules), append(g.Protected, path)
	if r.folders != nil {
		g.Folders, g.OwnFolders = append(g.Folders, *r.folders), g.OwnFolders || own
	}
	if limit := cmp.Or(g.Expiry, DefaultExpiry); r.expiry > 0 && (own || r.expiry < limit) {
		g.Expiry = r.expiry
	}
	return nil
}

func parse(path string) (*yaml.Node, error) {
	const example = "a policy reads as `deny: [script, upload]`"
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fault.New(fault.Invalid, "the policy %s is not a regular file", path).WithHint("name the file itself")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.New(fault.Invalid, "cannot read the policy %s: %s", path, files.Cause(err)).
			WithHint("no session starts without it")
	}
	defer file.Close()
	text, err := files.ReadText(file, path, largestFile)
	if err != nil {
		return nil, err
	}
	var document, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err = decoder.Decode(&document)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, fault.New(fault.Invalid, "%s: %s", path, err).
			WithHint(example + `; a * needs quotes, as in "*.example.com"`)
	// An empty file is more likely a failed write than a wish to allow everything.
	case len(document.Content) == 0 || document.Content[0].Tag == "!!null":
		return nil, fault.New(fault.Invalid, "the policy %s is empty", path).WithHint(example)
	case !errors.Is(decoder.Decode(&second), io.EOF) && (len(second.Content) == 0 || second.Content[0].Tag != "!!null"):
		return nil, fault.New(fault.Invalid, "%s has more after its first document", path).WithHint("keep one")
	}
	return document.Content[0], nil
}

func (r *reader) at(node *yaml.Node, err error) error {
	return fault.From(err).Prefixed(fmt.Sprintf("%s:%d:%d: ", r.path, node.Line, node.Column))
}

// fields reads a mapping whose keys are all known, each once.
func (r *reader) fields(node *yaml.Node, known map[string]func(*yaml.Node) error) error {
	var names, seen []string
	for name := range known {
		names = append(names, name)
	}
	slices.Sort(names)
	if node.Kind != yaml.MappingNode {
		return r.at(node,
			fault.New(fault.Invalid, "this is not a set of fields").WithHint("it may have %s", strings.Join(names, ", ")))
	}
	for i := 0; i < len(node.Content); i += 2 {
		key := node.Content[i]
		name := strings.ReplaceAll(strings.ToLower(key.Value), "-", "_")
		if known[name] == nil {
			return r.at(key, fault.New(fault.Invalid, "unknown field %q", key.Value).Suggesting(name, names))
		} else if slices.Contains(seen, name) {
			return r.at(key, fault.New(fault.Invalid, "%s is given twice", name).WithHint("join them into one"))
		}
		seen = append(seen, name)
		if err := known[name](node.Content[i+1]); err != nil {
			return err
		}
	}
	return nil
}

// items returns the items of a list. A single value counts as a list of one.
func items(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode || node.Tag == "!!null" {
		return node.Content
	}
	return []*yaml.Node{node}
}

// word reads a plain value.
func (r *reader) word(use func(text string) error) func(*yaml.Node) error {
	return func(node *yaml.Node) error {
		if node.Kind != yaml.ScalarNode || node.Tag == "!!null" || strings.TrimSpace(node.Value) == "" {
			return r.at(node, fault.New(fault.Invalid, "a word is needed here").WithHint("write it out, without an alias"))
		}
		if err := use(strings.TrimSpace(node.Value)); err != nil {
			return r.at(node, err)
		}
		return nil
	}
}

func each(read func(*yaml.Node) error) func(*yaml.Node) error {
	return func(node *yaml.Node) error {
		for _, item := range items(node) {
			if err := read(item); err != nil {
				return err
			}
		}
		return nil
	}
}

func (r *reader) read(root *yaml.Node) error {
	fallback := ""
	err := r.fields(root, map[string]func(*yaml.Node) error{
		"version": r.word(func(text string) error {
			if text != fileVersion {
				return fault.New(fault.Invalid, "this reins reads version %s of a policy, not %q", fileVersion, text).
					WithHint("update reins")
			}
			return nil
		}),
		"default": r.word(func(text string) error {
			if fallback = strings.ToLower(text); fallback != "allow" && fallback != "deny" {
				return fault.New(fault.Invalid, "default is allow or deny, not %q", text)
			}
			return nil
		}),
		"allow": func(node *yaml.Node) error {
			r.rules.Closed = true
			return each(r.rule(&r.rules.Allow))(node)
		},
		"deny": each(r.rule(&r.rules.Deny)), "confirm": each(r.rule(&r.rules.Confirm)), "files": r.files,
		"confirm_timeout": r.word(func(text string) (err error) {
			if r.expiry, err = config.ParseDuration(text); err == nil && r.expiry == 0 {
				err = fault.New(fault.Invalid, "a confirmation must have some time").WithHint("write it as 5m")
			}
			return err
		}),
	})
	if fallback != "" {
		r.rules.Closed = fallback == "deny"
	}
	return err
}

func (r *reader) rule(list *[]Rule) func(*yaml.Node) error {
	return func(node *yaml.Node) error {
		var rule Rule
		action := r.word(func(text string) error {
			name := strings.Join(strings.Fields(strings.ToLower(text)), " ")
			if name == "all" {
				name = everything
			}
			if rule.Actions = append(rule.Actions, name); slices.Contains(r.actions, name) {
				return nil
			}
			unknown := fault.New(fault.Invalid, "%q is neither an effect nor a command", text)
			if fault.Nearest(name, r.actions) == "" {
				return unknown.WithHint("the effects are %s", strings.Join(r.actions[1:1+len(Effects)], ", "))
			}
			return unknown.Suggesting(name, r.actions)
		})
		origins := each(r.word(func(text string) error {
			hosts, err := ParseHosts(text)
			rule.Origins = append(rule.Origins, hosts...)
			return err
		}))
		var err error
		if node.Kind != yaml.MappingNode {
			err = action(node)
		} else if err = r.fields(node, map[string]func(*yaml.Node) error{
			"action": each(action), "actions": each(action), "origin": origins, "origins": origins,
		}); err == nil && (len(rule.Actions) == 0 || len(rule.Origins) == 0) {
			err = r.at(
				node,
				fault.New(fault.Invalid, "a rule with fields needs both actions and origins").
					WithHint("write it as {actions: [input], origins: [bank.example]}"),
			)
		}
		*list = append(*list, rule)
		return err
	}
}

func (r *reader) files(node *yaml.Node) error {
	r.folders = &Folders{Source: r.rules.Source}
	into := func(list *[]string) func(*yaml.Node) error {
		return each(r.word(func(text string) error {
			*list = append(*list, config.ResolvePath(text, filepath.Dir(r.path)))
			return nil
		}))
	}
	return r.fields(node,
		map[string]func(*yaml.Node) error{"read": into(&r.folders.Read), "write": into(&r.folders.Write)})
}
