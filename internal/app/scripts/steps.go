package scripts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/steps"
)

const (
	mostSteps     = 200
	largestScript = 64 << 10
)

func isParamName(name string) bool { return name[0] > '9' }

// setSource sets the steps. It keeps comments and blank lines, except the heading that `script get` prints.
func (s *Script) setSource(texts []string) {
	source := strings.Trim(strings.ReplaceAll(strings.Join(texts, "\n"), "\r\n", "\n"), "\n")
	source = strings.TrimPrefix(source, display.Printable("# "+s.heading())+"\n")
	if s.Steps, s.Source = splitSteps(source), source; source == strings.Join(s.Steps, "\n") {
		s.Source = ""
	}
}

// splitSteps returns the lines that are neither blank nor comments.
func splitSteps(source string) (lines []string) {
	for line := range strings.Lines(source) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

// revise checks a script's steps, and lists its parameters. Defaults are name=value, or a bare name for none.
func (s *Script) revise(defaults []string) error {
	if size := len(s.written()) + len(strings.Join(defaults, "")) + len(s.Description); len(s.Steps) > mostSteps ||
		size > largestScript {
		return fault.New(fault.TooLarge, "a script may have at most %d steps and %d bytes", mostSteps, largestScript).
			WithHint("split it")
	} else if len(s.Steps) == 0 {
		return fault.New(fault.Usage, "the script has no steps").
			WithHint("give each as one argument, or on a line of standard input with --stdin")
	}
	earlier := s.Params
	s.Params = []Param{}
	if _, err := steps.FromLines("step", s.Steps); err != nil {
		return err
	}
	for _, step := range s.Steps {
		command.Expand(step, func(name string) (string, bool) {
			if !isParamName(name) {
				return "", false
			}
			if at := indexOf(earlier, name); indexOf(s.Params, name) < 0 && at >= 0 {
				s.Params = append(s.Params, earlier[at])
			} else if indexOf(s.Params, name) < 0 {
				s.Params = append(s.Params, Param{Name: name})
			}
			return "", true
		})
	}
	for _, pair := range defaults {
		name, value, hasValue := strings.Cut(pair, "=")
		at := indexOf(s.Params, name)
		if at < 0 {
			return fault.New(fault.Usage, "no step uses ${%.60s}", name).WithHint("write it in a step, or leave its default out")
		} else if s.Params[at].Default = nil; hasValue {
			s.Params[at].Default = &value
		}
	}
	return nil
}

// vet refuses a step that no values could make run.
func (s *Script) vet(caller command.Caller) error {
	// Another caller may have other groups.
	caller.Stored, caller.Groups = true, nil
	list, err := steps.FromLines("step", s.Steps)
	for _, step := range list {
		isOpen := false
		request, err := caller.Bind(step.Expand(func(name string) (string, bool) {
			isOpen = isOpen || isParamName(name)
			return "1", isParamName(name)
		}))
		// A file may be there by the time that the script runs.
		namesFile := func(param command.Param) bool { return (param.IsPath() || param.IsURL()) && step.Has(param.Name) }
		if err == nil && !slices.ContainsFunc(step.Declared().Params(), namesFile) {
			err = request.Check()
		}
		// A file that a remote caller may not name is open to a local one.
		if caller.IsRemote() && fault.Is(err, fault.Denied) {
			continue
		}
		// With a parameter, only the lack of an argument is certain.
		if err != nil && (!isOpen || strings.Contains(err.Error(), " is missing")) {
			return step.Blame(err)
		}
	}
	return err
}

func indexOf(params []Param, name string) int {
	return slices.IndexFunc(params, func(param Param) bool { return param.Name == name })
}

// values reads name=value pairs, and adds the defaults. No error quotes a value.
func (s *Script) values(pairs []string) (map[string]string, error) {
	values, names := map[string]string{}, []string{}
	for _, param := range s.Params {
		if names = append(names, param.Name); param.Default != nil {
			values[param.Name] = *param.Default
		}
	}
	for i, pair := range pairs {
		name, value, isPair := strings.Cut(pair, "=")
		if !isPair {
			return nil, fault.New(fault.Usage, "value %d is not name=value", i+1).
				WithHint("%s takes: %s", s.Name, cmp.Or(strings.Join(names, ", "), "none"))
		} else if !slices.Contains(names, name) {
			return nil, fault.New(fault.Usage, "%s has no parameter %.60q", s.Name, name).
				WithHint("it takes: %s", cmp.Or(strings.Join(names, ", "), "none"))
		}
		values[name] = value
	}
	for _, param := range s.Params {
		if values[param.Name] == "" && param.Default == nil {
			return nil, fault.New(fault.Usage, "%s needs a value for %s", s.Name, param.Name).
				WithHint("give it as %s=VALUE; only a parameter with a default may be empty", param.Name)
		}
	}
	return values, nil
}
