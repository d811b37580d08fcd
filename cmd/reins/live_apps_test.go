//go:build apps

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/reins/reins/internal/browser/launch"
)

// pastTheTab lists the cases that need more than the extension allows.
var pastTheTab = map[string]string{
	"frame-traces":                "a trace has the whole browser in it",
	"frame-logs-of-all":           "service workers serve other tabs too",
	"frame-emulation-reaches-all": "service workers serve other tabs too",
	"frame-source":                "the extension gives no debugger",
	"frame-verify":                "the extension gives no debugger",
	"frame-vault-secret":          "it starts sessions with guards of their own",
}

// The traps hold in a person's tab as they do in a browser of the session's own.
func TestAppTrapsThroughTheExtension(t *testing.T) {
	var scripts []string
	for _, family := range []string{"click", "fill", "frame"} {
		for _, script := range scriptsLike(t, "script/"+family+"-*") {
			if pastTheTab[strings.TrimSuffix(filepath.Base(script), ".txtar")] == "" {
				scripts = append(scripts, script)
			}
		}
	}
	runFiles(t, scripts, throughExtension)
}

func TestAppSharedTabs(t *testing.T) { runScripts(t, "apps/live") }

func TestAppHandoverWindow(t *testing.T) {
	full, err := launch.Find("", true)
	if err != nil {
		t.Fatal(err)
	}
	runScripts(t, "apps/handover", "FULL="+full)
}
