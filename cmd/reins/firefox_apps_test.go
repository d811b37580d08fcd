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

// TestAppFirefox keeps Firefox from calling its maker's services.
func TestAppFirefox(t *testing.T) {
	if !isOffline(t) {
		return
	}
	cache, _ := filepath.Abs("../../.cache") // `make test-apps` has filled it.
	t.Setenv("PATH", os.Getenv("PATH")+":"+cache+"/firefox/bin")
	for script := range strings.FieldsSeq("conformance whole shop webdriver firefox") {
		t.Run(script, func(t *testing.T) { runScripts(t, "engines/"+script, "REINS_ENGINE=firefox") })
	}
	t.Run("gallery", func(t *testing.T) {
		// That one has a native drag, which WebDriver refuses.
		scripts := slices.DeleteFunc(scriptsLike(t, "gallery/tests/*"),
			func(path string) bool { return filepath.Base(path) == "drag.txtar" })
		runFiles(t, scripts, "REINS_ENGINE=firefox", "GALLERY="+cache+"/gallery")
	})
	// A trap may fail for what WebDriver lacks, but never silently.
	t.Run("traps", func(t *testing.T) {
		reins, _ := exec.LookPath("reins") // TestMain has put it there.
		runner := exec.CommandContext(t.Context(), "../../testdata/traps/run", reins)
		runner.Env = append(os.Environ(), "REINS_HOME="+t.TempDir(), "REINS_ENGINE=firefox")
		output, _ := runner.CombinedOutput()
		if t.Logf("%s", output); !regexp.MustCompile(`\d{3} of \d+ traps pass; 0 silently wrong`).Match(output) {
			t.Error("a trap is silently wrong, or fewer than 100 pass")
		}
	})
}
