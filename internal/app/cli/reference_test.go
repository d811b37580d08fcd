package cli

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/help"
	"github.com/reins/reins/internal/session/host"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

func TestReferenceIsCurrent(t *testing.T) {
	current := help.Reference()
	const path = "../../../docs/commands.md"
	if *update {
		if err := os.WriteFile(path, []byte(current), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); err != nil || string(written) != current {
		t.Fatalf("docs/commands.md is out of date (%v); run `make reference`", err)
	}
}

func TestTheHelpFitsOneScreen(t *testing.T) {
	var out strings.Builder
	if Main(t.Context(), []string{"--help"}, Streams{Out: &out}) != 0 || strings.Count(out.String(), "\n") > 40 ||
		!strings.Contains(out.String(), "click TARGET") {
		t.Errorf("the help is:\n%s", &out)
	}
}

func TestACommandsOwnFlagIsNeverTakenForASetting(t *testing.T) {
	h := &host.Host{Settings: config.Values{}}
	line, _ := command.Parse([]string{"--timeout", "1s", "qa", "run", "qa/", "--server", "npm start"})
	if line, err := h.TakeSettings(line); err != nil || line.Text("server") != "npm start" || len(h.Settings) != 1 {
		t.Errorf("got %v with the settings %v: %v", line, h.Settings, err)
	}
}
