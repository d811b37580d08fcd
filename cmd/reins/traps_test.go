package main

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"github.com/reins/reins/internal/dev/testkit"
)

// TestTrapsOfRealApps runs the cut-down forms of what other people's apps do. Those that sleep or are timed are
// left to `make soak`.
func TestTrapsOfRealApps(t *testing.T) {
	timed := regexp.MustCompile(`(?m)^(sleep|within) `)
	cases := slices.DeleteFunc(slices.Concat(scriptsLike(t, "traps/apps/*"), scriptsLike(t, "traps/qa/*")),
		func(path string) bool {
			text, _ := os.ReadFile(path) // The runner reports a case that cannot be read.
			return timed.Match(text)
		})
	reins, err := exec.LookPath("reins")
	if err != nil {
		t.Fatal(err)
	}
	runner := exec.CommandContext(t.Context(), "../../testdata/traps/run", append([]string{reins}, cases...)...)
	runner.Env = append(os.Environ(), "REINS_HOME="+t.TempDir(), "REINS_EXECUTABLE_PATH="+testkit.Executable(t))
	if output, err := runner.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
