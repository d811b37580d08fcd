package catalog_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/dev/testkit"
	"github.com/reins/reins/internal/inspect"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/session"
	_ "github.com/reins/reins/internal/session/catalog"
)

// fixture is a session and a site with the pages of testdata/pages/audit.
type fixture struct {
	*testing.T
	session *session.Session
	folder  string
	site    *testkit.Site
}

func newFixture(t *testing.T) fixture {
	started, err := session.Start(t.Context(), session.Config{Launch: testkit.Launch(t), Files: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(started.Close)
	folder := t.TempDir()
	site := testkit.NewSite(folder)
	t.Cleanup(site.Close)
	if err := os.CopyFS(folder, os.DirFS("../../../testdata/pages/audit")); err != nil {
		t.Fatal(err)
	}
	return fixture{t, started, folder, site}
}

// run decodes a command's data, which a check that fails has too.
func (t fixture) run(name string, args map[string]any, data any) {
	t.Helper()
	encoded, _ := json.Marshal(args)
	options := page.Defaults
	options.Budget, options.Timeout, options.Settle = 0, time.Minute, time.Minute
	response := t.session.Do(t.Context(), command.Request{Command: name, Args: encoded, Options: options, JSON: true})
	if err := json.Unmarshal(response.Data, data); err != nil {
		t.Fatalf("%s: %v (if a package is missing, `.ci/get audit-oracles` installs it)", name, response.Error)
	}
}

func findingsOf(report inspect.Accessibility, keep func(rule string) bool) (findings []string) {
	for _, violation := range report.Violations {
		for _, element := range violation.Elements {
			if keep(violation.Rule) {
				findings = append(findings,
					strings.Join([]string{violation.Rule, violation.Impact, element.Ref, element.Selector, element.Frame}, " "))
			}
		}
	}
	return findings
}

func TestBuiltInRulesAgreeWithAxe(test *testing.T) {
	t := newFixture(test)
	var own, axe inspect.Accessibility
	t.run("a11y", map[string]any{"url": t.site.Base + "/broken.html"}, &own)
	t.run("a11y", map[string]any{"axe": filepath.Join(testkit.AuditOracles(), "axe-core/axe.min.js")}, &axe)
	// The page breaks every built-in rule but aria-hidden-body, which would hide the others.
	if len(own.Violations) != 34 || !strings.HasPrefix(axe.Engine, "axe-core 4.") {
		t.Errorf("%d built-in rules were broken, and the oracle is %s", len(own.Violations), axe.Engine)
	}
	criteria := map[string]string{}
	for _, violation := range own.Violations {
		criteria[violation.Rule] = violation.WCAG
	}
	for _, violation := range axe.Violations {
		ours, shared := criteria[violation.Rule]
		if criterion, level, _ := strings.Cut(ours, " "); shared &&
			((ours == "") != (violation.WCAG == "") || !strings.Contains(violation.WCAG, criterion) || !strings.HasSuffix(violation.WCAG, level)) {
			t.Errorf("%s is under %q, and in axe-core under %q", violation.Rule, ours, violation.WCAG)
		}
	}
	isBuiltIn := func(rule string) bool { _, known := criteria[rule]; return known }
	ours, theirs := findingsOf(own, isBuiltIn), findingsOf(axe, isBuiltIn)
	for _, finding := range slices.Concat(ours, theirs) {
		if inOurs := slices.Contains(ours, finding); inOurs != slices.Contains(theirs, finding) {
			t.Errorf("only one has it (the built-in rules: %t): %s", inOurs, finding)
		}
	}
	t.Log(len(ours), "findings")
}

// noise is an image with enough detail for the browser to count it as content.
func noise() []byte {
	screenshot := image.NewGray(image.Rect(0, 0, 600, 400))
	_, _ = rand.NewChaCha8([32]byte{}).Read(screenshot.Pix)
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, screenshot)
	return encoded.Bytes()
}

func TestVitalsAgreeWithWebVitals(test *testing.T) {
	t := newFixture(test)
	library, err := os.ReadFile(filepath.Join(testkit.AuditOracles(), "web-vitals/dist/web-vitals.iife.js"))
	if err != nil {
		t.Fatalf("%v; `.ci/get audit-oracles` installs it", err)
	}
	for name, data := range map[string][]byte{"web-vitals.js": library, "hero.png": noise()} {
		if err := os.WriteFile(filepath.Join(t.folder, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var ours inspect.Vitals
	t.run("vitals", map[string]any{"url": t.site.Base + "/slow.html?delay=300"}, &ours)
	if ours.INP.Value != nil || !strings.Contains(ours.Text(), "INP  not observed") {
		t.Errorf("before any input:\n%s", ours.Text())
	}
	t.run("wait", map[string]any{"fn": "seen.cls?.value > 0 && seen.lcp?.entries[0].url"}, new(any))
	t.run("click", map[string]any{"target": "#slow"}, new(any))
	t.run("wait", map[string]any{"fn": "seen.inp?.value >= 240"}, new(any))
	t.run("vitals", nil, &ours)
	var theirs struct {
		Value map[string]struct {
			Value  float64
			Rating string
		}
	}
	t.run("eval", map[string]any{"js": "seen"}, &theirs)
	for _, metric := range []struct {
		name, selector string
		ours           inspect.Vital
		least, within  float64
	}{
		{"ttfb", "", ours.TTFB, 300, 0.1}, {"fcp", "", ours.FCP, 300, 0.1}, {"lcp", "#hero", ours.LCP, 900, 0.1},
		{"cls", "#content", ours.CLS, 0.1, 0.0001}, {"inp", "#slow", ours.INP, 240, 0.1},
	} {
		want, got := theirs.Value[metric.name], metric.ours
		if got.Value == nil || *got.Value < metric.least || math.Abs(*got.Value-want.Value) > metric.within ||
			got.Rating != want.Rating ||
			metric.selector != "" && (got.Element == nil || got.Element.Selector != metric.selector) {
			t.Errorf("web-vitals has %s as %v, and reins printed\n%s", metric.name, want, ours.Text())
		}
	}
}
