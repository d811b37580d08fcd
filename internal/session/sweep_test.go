package session

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyOldOrSurplusUnnamedScreenshotsAreSwept(t *testing.T) {
	root, stays := t.TempDir(), map[string]bool{}
	write := func(name string, age time.Duration, kept bool) {
		path, at := filepath.Join(root, name), time.Now().Add(-age)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		_ = os.WriteFile(path, nil, 0o600)
		_ = os.Chtimes(path, at, at)
		stays[path] = kept
	}
	write("mcp-12/screenshot-20260101-120000.000.png", screenshotLife+time.Hour, false)
	write("mcp-12/screenshot-of-my-order.png", screenshotLife+time.Hour, true)
	for i := range screenshotsKept + 2 {
		write(fmt.Sprintf("own/screenshot-20260101-120000.%03d.png", i), time.Duration(i)*time.Minute, i < screenshotsKept)
	}
	SweepScreenshots(filepath.Join(root, "own"))
	for path, want := range stays {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: kept is %t", path, err == nil)
		}
	}
}
