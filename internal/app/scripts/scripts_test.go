package scripts

import (
	"context"
	"strings"
	"testing"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	_ "github.com/reins/reins/internal/session/catalog"
	"github.com/reins/reins/internal/session/host"
)

// newHost has an empty store, and a session that echoes its arguments and fails every click.
func newHost(t *testing.T) *host.Host {
	t.Setenv("REINS_HOME", t.TempDir())
	return (&host.Host{}).For(command.Caller{Options: page.Defaults, Folder: t.TempDir()},
		command.RunnerFunc(func(_ context.Context, request command.Request) command.Response {
			if request.Command == "click" {
				return command.Failure(fault.New(fault.Covered, "it is covered"))
			}
			return command.Response{Text: request.Invocation().Text("value")}
		}))
}

func create(t *testing.T, h *host.Host, steps string, defaults ...string) (Script, error) {
	return write(t.Context(), h, editArgs{writeArgs: writeArgs{Name: "demo", Steps: []string{steps}, Default: defaults}}, true)
}

func TestParametersComeFromTheSteps(t *testing.T) {
	for _, each := range []struct {
		steps    string
		defaults []string
		want     string
	}{
		{"fill #a ${b}\nfill #b ${a}${b}", []string{"a=x=y"}, `demo b=… [a="x=y"]`},
		{"fill #a ${a}", []string{"a="}, `demo [a=""]`},
		{"fill #a ${a}", []string{"a=1", "a"}, `demo a=…`},
		{"# ${a}\nfill #a $${b}", nil, `demo`},
		{"reload", []string{"a=1"}, "no step uses ${a}"},
		{"# nothing\n\n", nil, "the script has no steps"},
		{strings.Repeat("reload\n", mostSteps+1), nil, "a script may have at most 200 steps and 65536 bytes"},
	} {
		script, err := create(t, newHost(t), each.steps, each.defaults...)
		got := script.heading()
		if err != nil {
			got = fault.From(err).Message
		}
		if got != each.want {
			t.Errorf("%.40q with %q gave %s", each.steps, each.defaults, got)
		}
	}
}

func TestAPrintedScriptCanBeSavedAgainButNotOverANewerOne(t *testing.T) {
	h := newHost(t)
	first, _ := create(t, h, "# why\r\n\r\nfill #a ${a}", "a=1")
	edit := editArgs{writeArgs{Name: "DEMO", Steps: []string{first.Text()}}, revisionArgs{&first.Revision}}
	if second, err := write(t.Context(), h, edit, false); err != nil || second.Text() != "# demo [a=\"1\"]\n# why\n\nfill #a ${a}" {
		t.Errorf("%q, %v", second.Text(), err)
	}
	if _, err := write(t.Context(), h, edit, false); !fault.Is(err, fault.Stale) {
		t.Errorf("an edit of an old revision gave %v", err)
	}
	if _, err := create(t, h, "reload"); !fault.Is(err, fault.Usage) {
		t.Errorf("creating it twice gave %v", err)
	}
}

func TestARunStopsAtAFailureAndItsHistoryHidesTheValues(t *testing.T) {
	h := newHost(t)
	_, _ = create(t, h, "fill #a ${word}\nclick #b\nreload")
	for _, values := range [][]string{nil, {"hunter2"}, {"wrod=hunter2"}} {
		if _, err := run(t.Context(), h, runArgs{Name: "demo", Values: values}, false); !fault.Is(err, fault.Usage) || strings.Contains(fault.From(err).Text(), "hunter2") {
			t.Errorf("%q gave %v", values, err)
		}
	}
	const value = `hunter2 "--submit`
	ran, err := run(t.Context(), h, runArgs{Name: "demo", Values: []string{"word=" + value}}, false)
	if err != nil || !fault.Is(ran.Failure(), fault.Covered) || ran.Steps[0].Output != value || ran.Steps[2].Status != "skipped" {
		t.Fatalf("%+v, %v", ran, err)
	}
	kept, err := runs(t.Context(), h, runsArgs{Name: "demo", ID: 1})
	if text := kept.Text(); err != nil || strings.Contains(text, "hunter2") || !strings.Contains(text, "it is covered") {
		t.Errorf("%s, %v", text, err)
	}
}

func TestAKeySeesOnlyItsOwnScripts(t *testing.T) {
	h := newHost(t)
	h.Remote = &host.Remote{Key: "ada"}
	_, _ = create(t, h, "reload")
	for key, want := range map[string]bool{"ADA": true, "": true, "bob": false} {
		h.Remote.Key = key
		_, err := get(t.Context(), h, nameArgs{"demo"})
		if listed, _ := list(t.Context(), h, command.NoArgs{}); (err == nil) != want || (len(listed.Scripts) == 1) != want {
			t.Errorf("%q lists %d, and reading gives %v", key, len(listed.Scripts), err)
		}
	}
	h.Remote.Key = "bob"
	if _, err := remove(t.Context(), h, nameArgs{"demo"}); !fault.Is(err, fault.Denied) {
		t.Errorf("deleting another's script gave %v", err)
	}
}

func TestTheLongestOutputIsCutFirst(t *testing.T) {
	whole := Run{Steps: []StepRun{{Output: "short"}, {Output: strings.Repeat("x", 900)}}}
	if cut := whole.within(100).Steps; cut[0].Output != "short" || len(cut[1].Output) > 95 || len(cut[1].Output) < 80 {
		t.Errorf("%+v", cut)
	}
	if len(whole.within(0).Steps[1].Output) != 900 {
		t.Error("the output was cut without a budget")
	}
}
