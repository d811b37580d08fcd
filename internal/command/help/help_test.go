package help

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

type brewArgs struct {
	Tea  string `json:"tea" arg:"required" stdin:"true" help:"green|black"`
	Cups int    `json:"cups" short:"c" value:"N" default:"2" help:"how many"`
	Milk bool   `json:"milk" help:"add milk"`
}

func define[A any](name string) *command.Command {
	return command.Define(command.Spec{Name: name, Family: command.Tools, Summary: "Make tea", Examples: []string{name + " sencha"}},
		func(context.Context, command.Env, A) (command.Result, error) { return nil, nil })
}

var _ = []*command.Command{define[brewArgs]("tea brew"), define[command.NoArgs]("tea pour"), define[command.NoArgs]("teapot")}

func TestHelpOnEachKindOfSubject(t *testing.T) {
	for _, each := range []struct{ subject, has, lacks string }{
		{"", "reins help all", "Make tea"},
		{"tea brew", "TEA green|black --stdin read TEA from standard input -c, --cups N how many (default 2) --milk add milk", "A TARGET is"},
		{"tea", "Examples: reins tea brew sencha reins tea pour sencha", "teapot"},
		{command.Tools.Topic, "teapot Make tea", "--session"},
		{"flags", "--session", "teapot"},
		{"all", "teapot Make tea Flags for every command", "Examples"},
	} {
		var out strings.Builder
		err := Write(&out, each.subject)
		if got := strings.Join(strings.Fields(out.String()), " "); err != nil || !strings.Contains(got, each.has) || strings.Contains(got, each.lacks) {
			t.Errorf("%q gave %v:\n%s", each.subject, err, &out)
		}
	}
	if err := Write(io.Discard, "flgas"); !fault.Is(err, fault.Usage) || !strings.Contains(fault.From(err).Hint, "flags") {
		t.Errorf("a misspelt topic gave %v", err)
	}
}

func TestTheOverviewNamesEveryTopic(t *testing.T) {
	var out strings.Builder
	overview(&out)
	for _, topic := range Topics() {
		if !strings.Contains(out.String(), " "+topic) {
			t.Errorf("%s is missing", topic)
		}
	}
}

func TestABarDoesNotEndACellOfTheReference(t *testing.T) {
	if !strings.Contains(Reference(), "| `TEA` | green\\|black |\n") {
		t.Error(Reference())
	}
}
