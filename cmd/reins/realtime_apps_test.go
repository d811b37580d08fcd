//go:build apps

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/reins/reins/internal/dev/testkit"
)

// recordingShim stands in for reins, and adds each command and its reply to a file.
const recordingShim = `#!/bin/bash
echo "> $*" >> %[2]q
%[1]q "$@" | tee -a %[2]q
exit "${PIPESTATUS[0]}"
`

// TestAppRepliesAreTheSameInRealTime runs the gallery's tests and the traps with time skipped and without.
func TestAppRepliesAreTheSameInRealTime(t *testing.T) {
	reins, err := exec.LookPath("reins")
	if err != nil {
		t.Fatal(err)
	}
	gallery, _ := filepath.Abs("../../.cache/gallery")
	// Ports, folders, sessions and durations differ from run to run.
	varying := regexp.MustCompile(`:\d{5}|/tmp/\S+|trap\w{8}|[\d.]+m?s\b|(?m)^meanwhile .*\n`)
	scripts := append(scriptsLike(t, "gallery/tests/*"), scriptsLike(t, "traps/*/*")...)
	for _, script := range scripts {
		var replies [2]string
		for i, realTime := range []string{"false", "true"} {
			folder := t.TempDir()
			shim, log := filepath.Join(folder, "reins"), filepath.Join(folder, "replies")
			if err := os.WriteFile(shim, fmt.Appendf(nil, recordingShim, reins, log), 0o755); err != nil {
				t.Fatal(err)
			}
			t.Run(filepath.Base(script)+"-"+realTime, func(t *testing.T) {
				if strings.Contains(script, "gallery") {
					runFiles(t, []string{script}, "GALLERY="+gallery, "REINS_REAL_TIME="+realTime,
						"PATH="+folder+":"+os.Getenv("PATH"))
					return
				}
				runner := exec.CommandContext(t.Context(), "../../testdata/traps/run", shim, script)
				runner.Env = append(os.Environ(), "REINS_HOME="+t.TempDir(), "REINS_REAL_TIME="+realTime,
					"REINS_EXECUTABLE_PATH="+testkit.Executable(t))
				if output, err := runner.CombinedOutput(); err != nil {
					t.Errorf("%v\n%s", err, output)
				}
			})
			recorded, _ := os.ReadFile(log) // An empty one is reported below.
			replies[i] = varying.ReplaceAllString(string(recorded), "")
		}
		// A page with a clock of its own must pass both ways, but never reads the same twice.
		text, _ := os.ReadFile(script) // It has just been run.
		if replies[0] != replies[1] && !strings.Contains(string(text), "setInterval") || replies[0] == "" {
			t.Errorf("%s\n%s", script, diff.Diff("skipping", []byte(replies[0]), "real time", []byte(replies[1])))
		}
	}
}
