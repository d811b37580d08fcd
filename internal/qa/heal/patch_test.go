package heal

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/reins/reins/internal/inspect/naming"
	"github.com/reins/reins/internal/qa/runner"
	"github.com/reins/reins/internal/qa/suite"
)

func TestAPatchKeepsAllButItsStep(t *testing.T) {
	for before, wanted := range map[string]string{
		"name: é\nsteps:\n  - &pay Click Pay # why\n":         "name: é\nsteps:\n  - &pay Click \"Go, now\" # why\n",
		"{name: é, steps: [Click Pay, Reload]}":               "{name: é, steps: ['Click \"Go, now\"', Reload]}",
		`{"name": "é", "steps": ["Click \"Pay\"", "Reload"]}`: `{"name": "é", "steps": ["Click \"Go, now\"", "Reload"]}`,
		"name: a\nsteps: ['Click ''Pay''']":                   "name: a\nsteps: ['Click \"Go, now\"']",
		"name: a\nsteps:\n  - Click\n    Pay\n":               "",
	} {
		suite, err := suite.Parse("suite.yaml", before)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := withStep(before, suite.Cases[0].Steps[0], `Click "Go, now"`); got != wanted {
			t.Errorf("%s\nbecame\n%s", before, got)
		}
	}
}

func TestAPatchKeepsTheFilesLineEnds(t *testing.T) {
	healing := Result{Suite: filepath.Join(t.TempDir(), "suite.yaml"), Patch: "some", before: "a\nb\n", after: "a\nc\n"}
	if err := os.WriteFile(healing.Suite, []byte("\ufeffa\r\nb\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := healing.Apply(t.Context())
	if got, _ := os.ReadFile(healing.Suite); err != nil || string(got) != "\ufeffa\r\nc\r\n" {
		t.Errorf("got %q, %v", got, err)
	}
	if healing.Apply(t.Context()) == nil {
		t.Error("a file that has changed was patched")
	}
}

func TestCandidatesAreRankedAgainstWhatWasThere(t *testing.T) {
	lost := naming.Fingerprint{Role: "button", Name: "Pay", X: 100, Y: 200, Others: []string{runner.DigestOfName("button Cancel")}}
	ranked := rank(lost, []naming.Fingerprint{
		{Role: "button", Name: "Cancel", X: 100, Y: 200}, {Role: "textbox", Name: "Pay", X: 100, Y: 200},
		{Role: "link", Name: "Blog", X: 900, Y: 10}, {Role: "button", Name: "Pay now", X: 100, Y: 260},
	})
	if len(ranked) != 2 || ranked[0].at != 3 || ranked[0].score < likely || ranked[1].score >= likely {
		t.Errorf("got %+v", ranked)
	}
}
