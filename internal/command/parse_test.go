package command

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/page/locator"
)

type sampleArgs struct {
	Target locator.Target `json:"target" arg:"optional"`
	Text   string         `json:"text" arg:"required" stdin:"true"`
	Wide   bool           `json:"wide" short:"w" dash:"true"`
	Save   WritePath      `json:"save"`
	Force  bool           `json:"force" shell:"true"`
}

// This one declaration is all that it takes to add a recordable core tool.
var sample = Define(Spec{
	Name: "sample note", Aliases: []string{"jot"}, Family: Forms, Traits: Core, Record: AsGiven,
	Examples: []string{"sample note hi"},
}, func(context.Context, Env, sampleArgs) (Result, error) { return nil, nil })

func TestLinesAsPeopleWriteThem(t *testing.T) {
	for line, want := range map[string]string{
		`sample note hi`:                      `sample note hi`,
		`reins --timeout 2s sample jot h1 hi`: `sample note h1 hi --timeout 2s`,
		`sample note -wq -5`:                  `sample note --wide --quiet -- -5`,
		`sample -wide note --nth=2 -- --x`:    `sample note --wide --nth 2 -- --x`,
	} {
		if step, err := ParseLine(line); err != nil || step.CommandLine() != want {
			t.Errorf("%s gives %v, %v", line, step, err)
		}
	}
	for line, want := range map[string]string{
		`sample`: "needs a subcommand", `sample nite`: `did you mean "note"`, `sample note`: "TEXT is missing",
		`sample note a b c`: "one argument too many", `sample note a --wid`: "did you mean --wide",
		`sample note a --headed`: "cannot have --headed", `sample note 'a`: "quote as in a shell",
	} {
		if _, err := ParseLine(line); err == nil || !strings.Contains(fault.From(err).Text(), want) {
			t.Errorf("%s gives %v", line, err)
		}
	}
}

func TestAValueCannotBecomeAFlag(t *testing.T) {
	step, _ := ParseLine(`sample note '${a} $${b}'`)
	step = step.Expand(func(string) (string, bool) { return "--force ${b}", true })
	if !step.Equal(Invoke(sample.Name, "text", "--force ${b} ${b}")) {
		t.Errorf("got %v", step)
	}
}

func TestACallerIsKeptToWhatItMayGive(t *testing.T) {
	note := Invoke(sample.Name, "text", "hi")
	for want, refused := range map[string]struct {
		Caller
		Invocation
	}{
		"cannot name a file":   {Caller{}, note.With("save", "a.txt")},
		"a command line alone": {Caller{Folder: "/work"}, note.With("force", "true")},
		"for a command line":   {Caller{Folder: "/work", Shell: true, Stored: true}, note.With("force", "true")},
		"was not chosen":       {Caller{Groups: []string{}}, note},
		"has no argument":      {Caller{}, note.With("session", "other")},
	} {
		if _, err := refused.Bind(refused.Invocation); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	request, err := Caller{Folder: "/work"}.BindAndCheck(note.With("save", "a.txt"))
	if err != nil || request.Invocation().Text("save") != filepath.Join("/work", "a.txt") || request.Confined == nil {
		t.Errorf("got %+v, %v", request, err)
	}
}
