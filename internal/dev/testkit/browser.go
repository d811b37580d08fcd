package testkit

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/reins/reins/internal/browser/launch"
)

// Executable is the browser for tests. A missing one fails the test, and never skips it.
func Executable(tb testing.TB) string {
	tb.Helper()
	path, err := launch.Find(os.Getenv("REINS_EXECUTABLE_PATH"), false)
	if err != nil {
		tb.Fatalf("%v; `make browser` gets one", err)
	}
	return path
}

// Launch is the options for a headless browser with a profile of the test's own.
func Launch(tb testing.TB) launch.Options {
	tb.Helper()
	return launch.Options{
		Executable: Executable(tb), Profile: filepath.Join(tb.TempDir(), "profile"), Timeout: time.Minute,
	}
}

// Eventually waits for a condition, and tells whether it came within half a minute.
func Eventually(condition func() bool) bool {
	for deadline := time.Now().Add(30 * time.Second); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
