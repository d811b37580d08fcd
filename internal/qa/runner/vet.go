package runner

import (
	"maps"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command/sentence"
	"github.com/reins/reins/internal/qa/suite"
)

// together lists each failure once, with its hint.
func together(failures []*fault.Error) error {
	const mostListed = 200
	seen := map[string]bool{}
	failures = slices.DeleteFunc(failures, func(each *fault.Error) bool {
		defer func() { seen[each.Message] = true }()
		return seen[each.Message]
	})
	all := *failures[0]
	for _, each := range failures[1:min(len(failures), mostListed)] {
		all.Hint += "\n" + each.Text()
	}
	if len(failures) > mostListed {
		all.Hint += "\nand more; mend these first"
	}
	return &all
}

// permitReads keeps the flows and the data of a suite that a tool runs to the tool's folders.
func (c *Config) permitReads(source *suite.Suite) error {
	for _, path := range source.Reads {
		if c.Confined == nil {
			break
		} else if reason := c.Confined.Refuse(path, false); reason != "" {
			return fault.New(fault.Denied, "%s cannot read %s: %s", source.Path, path,
				reason).WithHint("move it beside the suite")
		}
	}
	return nil
}

// vetCase finds all that is wrong with a case and needs no browser.
func (p *Plan) vetCase(each *suite.Case, needsSetup *bool) (failures []error) {
	steps, judged := p.allSteps(each)
	var once []suite.Step
	if *needsSetup && each.Skip == "" {
		once, *needsSetup = slices.Concat(each.Suite.SetupSteps(), each.Suite.TeardownSteps()), false
	}
	once, failures = p.withSaved(each, "", once)
	own, more := p.withSaved(each, each.Name, steps)
	if failures = append(failures, more...); each.Skip != "" {
		return failures
	}
	if !slices.ContainsFunc(steps, func(step suite.Step) bool {
		return step.Hook == 0 &&
			(step.IsExpected || step.IsCheck())
	}) {
		p.Unchecked = append(p.Unchecked, each)
	}
	if each.Expected.Value != "" && !judged && !slices.ContainsFunc(steps,
		func(step suite.Step) bool { return step.IsExpected }) {
		p.unjudged = append(p.unjudged, each)
	}
	source := *each.Suite
	if p.config.URL == "" && !p.noteVariables(each.Suite.URL) {
		source.URL.Value = "http://localhost"
	}
	bound, err := p.config.bind(&source, each.URL, suite.NewUnique())
	if err != nil {
		return append(failures, err)
	} else if bound.base != "" && !slices.Contains(p.Bases, bound.base) {
		p.Bases = append(p.Bases, bound.base)
	}
	var fromSetup []string
	for _, step := range each.Suite.Setup {
		fromSetup = append(fromSetup, step.Args[sentence.RememberAs]...)
	}
	if more := slices.Concat(p.vetSteps(bound, each, once, nil),
		p.vetSteps(bound, each, own, fromSetup)); failures == nil {
		// What is wrong with the other steps may only follow from a sentence that was not understood.
		return more
	}
	return failures
}

func (p *Plan) vetSteps(bound *binding, each *suite.Case, steps []suite.Step, remembered []string) (failures []error) {
	for _, step := range steps {
		p.notePassword(step)
		// A shell's quoting may hide a variable in the text that it has in the words.
		words := strings.Join(slices.Concat(slices.Collect(maps.Values(step.Args))...), " ")
		remembered = append(remembered, step.Args[sentence.RememberAs]...)
		isSet := p.noteVariables(suite.Text{Place: step.Place, Value: step.Value + " " + words}, remembered...)
		var err error
		switch name := step.Invocation.Text(sentence.User); {
		case step.NotUnderstood != nil, step.IsExpected, !isSet:
		case name != "":
			_, err = userCalled(each, bound.expand(name))
		case step.Invocation.Text(sentence.RememberAs) == suite.UniqueName:
			err = suite.Invalid("${unique} has a value already").WithHint("choose another name")
		default:
			_, err = bound.request(step)
		}
		if err != nil {
			failures = append(failures, step.Blame(err))
		}
	}
	return failures
}

// withSaved puts its saved steps after each step that has some, and refuses those that nothing can take.
func (p *Plan) withSaved(each *suite.Case, caseName string, steps []suite.Step) (all []suite.Step, failures []error) {
	known := p.savedSteps[each.Suite].Steps
	for _, step := range steps {
		if all = append(all, step); step.NotUnderstood == nil && !step.IsExpected {
			continue
		}
		saved := known[suite.FreeStepOf(caseName, step)]
		switch all = append(all, saved...); {
		case step.Value == "", step.IsAssertion:
			failures = append(failures, step.Blame(step.NotUnderstood))
		// No model is ever given a skipped case.
		case saved != nil, p.config.Model != nil, each.Skip != "" && (known != nil || step.IsExpected):
		case p.config.Frozen:
			failures = append(failures, step.Blame(
				suite.Invalid("%.200q needs a model, since nothing is saved for it, and --frozen allows none", step.Value).
					WithHint("reword it, or run with --model and commit %s", each.Suite.Path+suite.SavedStepsSuffix)))
		default:
			failure := step.Blame(step.NotUnderstood)
			if len(failures) == 0 {
				failure = failure.WithHint("%s\n  or let a model take it once, with `qa run --model`", failure.Hint)
			}
			failures = append(failures, failure)
		}
	}
	return all, failures
}

// Reading is a sentence with the commands that it stands for.
type Reading struct {
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Text     string   `json:"text"`
	Commands []string `json:"commands"`
}

// Readings tells how the sentences of the planned cases were read, each once.
func (p *Plan) Readings() (readings []Reading) {
	seen := map[suite.Text]bool{}
	for _, each := range p.cases {
		own, _ := p.allSteps(each.Case)
		var last suite.Text
		for _, step := range slices.Concat(each.Suite.SetupSteps(), own, each.Suite.TeardownSteps()) {
			if step.Text != last && seen[step.Text] {
				last = suite.Text{}
				continue
			} else if step.Text != last {
				readings = append(readings, Reading{step.File, step.Line, p.passwords.Hide(step.Value), nil})
			}
			last, seen[step.Text] = step.Text, true
			reading := &readings[len(readings)-1]
			reading.Commands = append(reading.Commands, p.passwords.Hide(commandOf(step)))
		}
	}
	return readings
}

func commandOf(step suite.Step) string {
	switch {
	case step.Declared() == nil:
		return "(left to a model, or to the steps saved from one)"
	case step.Has(sentence.User):
		return "(go on as the user " + step.Invocation.Text(sentence.User) + ")"
	case step.Has(sentence.RememberAs):
		return step.CommandLine() + " (kept as ${" + step.Invocation.Text(sentence.RememberAs) + "})"
	case step.IsCommandLine:
	case step.Has(sentence.Unless):
		return step.With(sentence.Unless).CommandLine() + " (unless it is " + step.Invocation.Text(sentence.Unless) + ")"
	case step.Command == "dialog dismiss":
		return step.CommandLine() + " (or, if the open dialog is the page's own, click its Cancel or Close)"
	case step.Command == "tab" && strings.HasPrefix(step.Invocation.Text("id"), sentence.TitledTab):
		return step.CommandLine() + " (or, if only the page has a tab of that name, click that)"
	case isForEveryBox(step):
		return step.CommandLine() + " (each of them)"
	}
	return step.CommandLine()
}
