package suite

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/reins/reins/internal/base/files"
)

const (
	// SavedStepsSuffix follows the suite's whole name, so that the file is never taken for a suite.
	SavedStepsSuffix  = ".steps"
	savedStepsVersion = "1"
	savedStepsHeading = "What a model did for the suite beside this file. Commit it, and edit it if you like;\nwithout " +
		"an entry, `reins qa run --model` asks again."
)

// FreeStep names a step or an expected outcome that the grammar does not understand.
type FreeStep struct {
	// caseName is empty in the setup.
	caseName, text string
	isExpected     bool
	// repeat counts the steps of the same text before it.
	repeat int
}

// FreeStepOf is the key under which the plain steps for a step are saved.
func FreeStepOf(caseName string, step Step) FreeStep {
	return FreeStep{caseName, step.Value, step.IsExpected, step.repeat}
}

// SavedSteps is the plain steps that stand for a suite's free-form steps.
type SavedSteps struct {
	Suite *Suite
	// Steps is as the run found them, so that no case depends on when another ended.
	Steps map[FreeStep][]Step
}

// ReadSavedSteps reads the file beside a suite, if it has one.
func ReadSavedSteps(suite *Suite) (map[FreeStep][]Step, error) {
	path := suite.Path + SavedStepsSuffix
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	text, err := ReadFile(path, Largest)
	if err != nil {
		return nil, err
	}
	return parseSavedSteps(path, text)
}

func parseSavedSteps(path, text string) (map[FreeStep][]Step, error) {
	steps := map[FreeStep][]Step{}
	root, err := parseDocument(path, text)
	if err != nil || root == nil {
		return steps, err
	}
	r := &reader{file: path}
	fields := r.fields(root, "a file of saved steps", []string{"version", "saved"}, 0)
	if version := r.text(fields["version"], "version").Value; version != "" &&
		strings.TrimSuffix(version, ".0") != savedStepsVersion {
		r.fail(
			fields["version"],
			Invalid("this reins reads version %s of saved steps, not %.20q", savedStepsVersion, version).
				WithHint("update reins"),
		)
	}
	for _, node := range r.list(fields["saved"], 0) {
		key, plain := r.freeStep(node)
		if steps[key] != nil {
			r.fail(node, Invalid("this entry is given twice").WithHint("keep one"))
		}
		steps[key] = plain
	}
	return steps, r.err
}

func (r *reader) freeStep(node *yaml.Node) (FreeStep, []Step) {
	fields := r.fields(node, "a saved step", []string{"case", "step", "expected", "occurrence", "do"}, 0)
	text := func(name string) string { return r.text(fields[name], name).Value }
	key, plain := FreeStep{
		caseName: text("case"), text: text("step") + text("expected"), isExpected: text("expected") != "",
	}, r.steps(fields["do"])
	if len(plain) == 0 || key.isExpected == (text("step") != "") {
		r.fail(node, Invalid("an entry needs `do`, and either `step` or `expected`").WithHint("mend it, or delete it"))
	}
	if given := text("occurrence"); given != "" {
		nth, _ := strconv.Atoi(given) // It is 0 for what is no number.
		if key.repeat = nth - 1; nth < 1 {
			r.fail(fields["occurrence"],
				Invalid("occurrence is a number from 1").WithHint("it tells steps of the same text apart"))
		}
	}
	for _, step := range plain {
		if r.err == nil && step.NotUnderstood != nil {
			r.err = step.Blame(step.NotUnderstood)
		} else if r.err == nil && key.isExpected && !step.IsCheck() {
			r.err = step.Blame(Invalid("this sentence checks nothing").WithHint("an expected outcome takes only checks"))
		}
	}
	return key, plain
}

// Save writes changes into the file, where no steps mean that a free-form step is forgotten. The
// entries follow the suite's order, and those that it no longer has are dropped.
func (l *SavedSteps) Save(ctx context.Context, changes map[FreeStep][]Step) error {
	path := l.Suite.Path + SavedStepsSuffix
	return files.Edit(ctx, path, Largest, func(text string) (string, error) {
		steps, err := parseSavedSteps(path, text)
		if err != nil {
			return "", err
		}
		maps.Copy(steps, changes)
		root := mapping("version", number(savedStepsVersion), "saved", l.entries(steps))
		root.HeadComment = savedStepsHeading
		encoded, err := encodeDocument(path, root)
		if err == nil && len(encoded) > Largest {
			err = Invalid("%s would be larger than the limit of %d bytes", path, Largest)
		} else if err == nil {
			_, err = parseSavedSteps(path, string(encoded))
		}
		return string(encoded), err
	})
}

func (l *SavedSteps) entries(steps map[FreeStep][]Step) *yaml.Node {
	entries := &yaml.Node{Kind: yaml.SequenceNode}
	add := func(caseName string, written []Step) {
		for _, step := range written {
			if key := FreeStepOf(caseName, step); len(steps[key]) > 0 {
				entries.Content = append(entries.Content, key.encode(steps[key]))
				delete(steps, key)
			}
		}
	}
	// Another run may have saved steps for a case that the suite got after this one began.
	present, _ := Load([]string{l.Suite.Path})
	for _, suite := range append([]*Suite{l.Suite}, present...) {
		add("", slices.Concat(suite.Setup, suite.Teardown))
		for _, each := range suite.Cases {
			add(each.Name, append(slices.Concat(each.Before, each.Steps, each.After), each.FreeExpectation()))
		}
	}
	return entries
}

func number(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!int", Value: text}
}

func (l FreeStep) encode(steps []Step) *yaml.Node {
	var occurrence any
	if l.repeat > 0 {
		occurrence = number(strconv.Itoa(l.repeat + 1))
	}
	field := "step"
	if l.isExpected {
		field = "expected"
	}
	return mapping("case", l.caseName, field, l.text, "occurrence", occurrence, "do", TextsOf(steps))
}

// TextsOf returns the steps as they were written.
func TextsOf(steps []Step) (texts []string) {
	for _, step := range steps {
		texts = append(texts, step.Value)
	}
	return texts
}

// PlainStep is a step that is only to be saved.
func PlainStep(text string) Step { return Step{Text: Text{Value: text}} }
