package cli

import (
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

// refuseElementState rejects --state with an element's state, a habit from other tools. It would otherwise parse,
// since --state is also a launch option.
func refuseElementState(line command.Invocation) error {
	if state := line.Text("state"); line.Declared().Is(command.Waits) &&
		slices.Contains([]string{"visible", "hidden", "attached", "detached"}, state) {
		return fault.New(fault.Usage, "--state names a file of cookies, and %q is a state of an element", state).
			WithHint("use `reins wait TARGET`, or `reins wait --gone TARGET`")
	}
	return nil
}

// explainMisuse adds a hint to the error for a rejected command line.
func explainMisuse(args []string, err error) error {
	failure := fault.From(err)
	if failure.Code != fault.Usage && failure.Code != fault.Invalid {
		return err
	} else if instead := command.Instead(args); instead != "" {
		return failure.WithHint("%s", instead)
	} else if failure.Hint == "" {
		line, _ := command.Parse(args)
		return failure.WithHint("see `%s --help`", strings.TrimSpace("reins "+line.Command))
	}
	return err
}
