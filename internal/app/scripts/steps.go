package scripts

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"

	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

const (
	mostSteps     = 200
	largestScript = 64 << 10
)

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$?\$\{([A-Za-z_][\w-]*)\}`) })

// expand fills in each ${name}. $${name} stands for itself.
func expand(text string, valueOf func(name string) string) string {
	return placeholder().ReplaceAllStringFunc(text, func(found string) string {
		if strings.HasPrefix(found, "$$") {
			return found[1:]
		}
		return valueOf(found[2 : len(found)-1])
	})
}

// setSource keeps the comments and blank lines among the steps, but for the heading that `script get` prints.
func (s *Script) setSource(texts []string) {
	source := strings.Trim(strings.NewReplacer("\ufeff", "", "\r\n", "\n").Replace(strings.Join(texts, "\n")), "\n")
	source = strings.TrimPrefix(source, display.Printable("# "+s.heading())+"\n")
	if s.Steps, s.Source = splitSteps(source), source; source == strings.Join(s.Steps, "\n") {
		s.Source = ""
	}
}

// splitSteps takes each line for a step, but for blank ones and comments.
func splitSteps(source string) (steps []string) {
	for line := range strings.Lines(source) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			steps = append(steps, line)
		}
	}
	return steps
}

// parseStep puts values in after the line has been read, so that none can become a flag or another argument.
func parseStep(box *tools.Box, step string, valueOf func(name string) string) (*command.Command, map[string]any, error) {
	words, err := shellquote.Split(step)
	if err != nil {
		return nil, nil, fault.New(fault.Invalid, "%s", strings.ToLower(err.Error())).WithHint("quote as in a shell")
	}
	declared, given, err := box.Parse(words)
	if err != nil {
		return nil, nil, err
	}
	if box.Catalog.FamilyOf(declared).Beside {
		return nil, nil, fault.New(fault.Invalid, "`%s` cannot be a step", declared.Name).WithHint("a step is a command for the browser")
	}
	var fill func(value any) any
	fill = func(value any) any {
		switch typed := value.(type) {
		case string:
			return expand(typed, valueOf)
		case []any:
			for i := range typed {
				typed[i] = fill(typed[i])
			}
		}
		return value
	}
	for name, value := range given {
		given[name] = fill(value)
	}
	return declared, given, nil
}

func atStep(index int, err error) error {
	return fault.From(err).Prefixed(fmt.Sprintf("step %d: ", index+1))
}

// revise checks a script's steps, and lists its parameters. Defaults are name=value, or a bare name for none.
func (s *Script) revise(box *tools.Box, defaults []string) error {
	if size := len(s.written()) + len(strings.Join(defaults, "")) + len(s.Description); len(s.Steps) > mostSteps || size > largestScript {
		return fault.New(fault.TooLarge, "a script may have at most %d steps and %d bytes", mostSteps, largestScript).WithHint("split it")
	} else if len(s.Steps) == 0 {
		return fault.New(fault.Usage, "the script has no steps").WithHint("give each as one argument, or on a line of standard input with --stdin")
	}
	earlier := s.Params
	s.Params = []Param{}
	for i, step := range s.Steps {
		if _, _, err := parseStep(box, step, func(string) string { return "" }); err != nil {
			return atStep(i, err)
		}
		expand(step, func(name string) string {
			if at := indexOf(earlier, name); indexOf(s.Params, name) < 0 && at >= 0 {
				s.Params = append(s.Params, earlier[at])
			} else if indexOf(s.Params, name) < 0 {
				s.Params = append(s.Params, Param{Name: name})
			}
			return ""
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
			return nil, fault.New(fault.Usage, "value %d is not name=value", i+1).WithHint("%s takes: %s", s.Name, cmp.Or(strings.Join(names, ", "), "none"))
		} else if !slices.Contains(names, name) {
			return nil, fault.New(fault.Usage, "%s has no parameter %.60q", s.Name, name).WithHint("it takes: %s", cmp.Or(strings.Join(names, ", "), "none"))
		}
		values[name] = value
	}
	for _, name := range names {
		if _, given := values[name]; !given {
			return nil, fault.New(fault.Usage, "%s needs a value for %s", s.Name, name).WithHint("give it as %s=VALUE", name)
		}
	}
	return values, nil
}
