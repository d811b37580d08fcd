//go:build apps && unix

package main

import (
	"strings"
	"testing"

	"github.com/reins/reins/internal/browser/cloud"
	"github.com/reins/reins/internal/dev/testkit"
)

// backend is a way to get a browser, and the scripts of testdata/engines that it must pass beside conformance.
type backend struct {
	name, scripts string
	// start gives the variables that choose it.
	start func(t *testing.T) []string
}

func backends() []backend {
	setting := func(variables ...string) func(*testing.T) []string {
		return func(*testing.T) []string { return variables }
	}
	all := []backend{
		{"chrome", "whole", setting()},
		{"extension", "", setting(throughExtension)},
		{"lightpanda", "", setting("REINS_ENGINE=lightpanda")},
		{"obscura", "", setting("REINS_ENGINE=obscura")},
		{"attached", "whole shop", func(t *testing.T) []string { return []string{"REINS_CDP=" + runningBrowser(t)} }},
		{
			"chromedriver", "whole shop webdriver classic",
			func(t *testing.T) []string { return []string{"REINS_WEBDRIVER=" + testkit.ChromeDriver(t)} },
		},
		{"grid", "whole grid", func(t *testing.T) []string {
			return []string{"REINS_WEBDRIVER=" + testkit.Grid(t, testkit.ChromeDriver(t))}
		}},
		{"ios", "whole ios", func(t *testing.T) []string {
			return []string{"REINS_PROVIDER=ios", "CHROMEDRIVER=" + testkit.ChromeDriver(t), "SIMULATORS=" + t.TempDir()}
		}},
	}
	for _, provider := range cloud.Names() {
		all = append(all, backend{provider, "", setting("REINS_PROVIDER=" + provider)})
	}
	return all
}

// TestAppEngines runs one script at a time, since some back ends hold only one session.
func TestAppEngines(t *testing.T) {
	for _, each := range backends() {
		t.Run(each.name, func(t *testing.T) {
			for script := range strings.FieldsSeq("conformance " + each.scripts) {
				t.Run(script, func(t *testing.T) { runScripts(t, "engines/"+script, each.start(t)...) })
			}
		})
	}
}

func TestAppPlaywrightState(t *testing.T) { runScripts(t, "apps/playwright-state") }
