//go:build apps && linux

package main

import (
	"flag"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// isOffline reports whether there is no network but loopback. If there is, it runs the test again without one.
func isOffline(t *testing.T) bool {
	if interfaces, err := net.Interfaces(); err == nil && len(interfaces) == 1 {
		return true
	} else if os.Getenv("REINS_TEST_OFFLINE") != "" {
		return true // Some kernels give every namespace a few tunnels, which lead nowhere.
	}
	_, parts, _ := strings.Cut(flag.Lookup("test.run").Value.String(), "/")
	again := exec.CommandContext(t.Context(), "unshare", "--net", "--map-root-user", "sh", "-c",
		`ip link set lo up && exec "$@"`, "-", os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$/"+parts)
	again.Env, again.Stdout, again.Stderr = append(os.Environ(), "REINS_TEST_OFFLINE=1"), os.Stdout, os.Stderr
	if err := again.Run(); err != nil {
		t.Error(err)
	}
	return false
}

// WebDriver has neither the native drag of one gallery script nor the debugger of another.
func TestAppFirefox(t *testing.T) { testDriver(t, "firefox", "firefox", "drag source") }

func TestAppWebKit(t *testing.T) { testDriver(t, "webkit", "classic webkit", "drag source") }

// testDriver has no network, which keeps a browser from calling its maker's services. The engine must pass its own
// scripts, and those of the gallery that are not beyond it.
func testDriver(t *testing.T, engine, own, beyond string) {
	if !isOffline(t) {
		return
	}
	cache, _ := filepath.Abs("../../.cache") // `make test-apps` has filled it.
	t.Setenv("PATH", os.Getenv("PATH")+":"+cache+"/firefox/bin")
	choice := "REINS_ENGINE=" + engine
	for script := range strings.FieldsSeq("conformance whole shop webdriver " + own) {
		t.Run(script, func(t *testing.T) { runScripts(t, "engines/"+script, choice) })
	}
	t.Run("gallery", func(t *testing.T) {
		scripts := slices.DeleteFunc(scriptsLike(t, "gallery/tests/*"), func(path string) bool {
			return slices.Contains(strings.Fields(beyond), strings.TrimSuffix(filepath.Base(path), ".txtar"))
		})
		runFiles(t, scripts, choice, "GALLERY="+cache+"/gallery")
	})
	// A trap may fail for what WebDriver lacks, but never silently.
	t.Run("traps", func(t *testing.T) {
		reins, _ := exec.LookPath("reins") // TestMain has put it there.
		runner := exec.CommandContext(t.Context(), "../../testdata/traps/run", reins)
		runner.Env = append(os.Environ(), "REINS_HOME="+t.TempDir(), choice)
		output, _ := runner.CombinedOutput()
		if t.Logf("%s", output); !regexp.MustCompile(`\d{3} of \d+ traps pass; 0 silently wrong`).Match(output) {
			t.Error("a trap is silently wrong, or fewer than 100 pass")
		}
	})
}
