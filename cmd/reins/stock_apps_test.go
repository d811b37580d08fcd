//go:build apps && unix

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/reins/reins/internal/dev/testkit"
)

func TestAppNextJS(t *testing.T) {
	runOnApp(t, "nextjs", testkit.NextJS)
}

func TestAppDjango(t *testing.T) {
	runOnApp(t, "django", testkit.Django)
}

func TestAppNodeRED(t *testing.T) {
	runOnApp(t, "nodered", testkit.NodeRED)
}

// runOnApp runs each script of an app's folder against a server of its own at $APP, so that none sees another's data.
func runOnApp(t *testing.T, folder string, start func(testing.TB) string) {
	for _, script := range scriptsLike(t, folder+"/tests/*") {
		t.Run(strings.TrimSuffix(filepath.Base(script), ".txtar"), func(t *testing.T) {
			runFiles(t, []string{script}, "APP="+start(t))
		})
	}
}
