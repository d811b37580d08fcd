package qa_test

import (
	"context"
	"encoding/xml"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reins/reins/internal/app/demo"
	"github.com/reins/reins/internal/dev/testkit"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/qa"
	"github.com/reins/reins/internal/session"
	_ "github.com/reins/reins/internal/session/catalog"
)

func TestATerminalIsShownWhatIsRunning(t *testing.T) {
	shop := httptest.NewServer(demo.Handler())
	defer shop.Close()
	suite, err := qa.ParseSuite("s.yaml",
		"- {name: a, steps: [Click Help], expected: Redirect to /help}\n- {name: b, steps: [Click Help]}")
	if err != nil {
		t.Fatal(err)
	}
	config := &qa.Config{
		Options: page.Defaults, URL: shop.URL, Out: t.TempDir(),
		Launch: func(ctx context.Context) (qa.Browser, error) {
			parent, err := session.Start(ctx, session.Config{Launch: testkit.Launch(t), Files: t.TempDir()})
			return parent, err
		},
	}
	plan, err := qa.NewPlan(config, []*qa.Suite{suite})
	if err != nil {
		t.Fatal(err)
	}
	var printed strings.Builder
	report, err := plan.Run(t.Context(), &qa.Console{Out: &printed, Total: 2, Columns: 80})
	if err != nil || report.Findings[0].Status != qa.Pass || report.Findings[1].Status != qa.Error {
		t.Errorf("%v: %s", err, &printed)
	}
	if !strings.Contains(printed.String(), "\r\x1b[K1/2 running b\r\x1b[Kerror b") {
		t.Errorf("a terminal would be sent %q", &printed)
	}
}

func TestSavedStepsOfVersionOneAreRead(t *testing.T) {
	suites, err := qa.Load([]string{"../../testdata/qa/free-words.yaml", "../../testdata/qa/free-words.yaml.steps"})
	if err != nil {
		t.Fatal(err)
	}
	config := &qa.Config{Frozen: true, LookupEnv: func(string) (string, bool) { return "", false }}
	if plan, err := qa.NewPlan(config, suites); err != nil || len(plan.Unchecked) > 0 || len(plan.Unset) != 1 {
		t.Errorf("%v: %+v", err, plan)
	}
}

func TestReportOfVersionOneIsRead(t *testing.T) {
	report, err := qa.Merge([]string{"../../testdata/qa/report-v1.json"}, t.TempDir(), "")
	if err != nil || report.Total != 2 || report.Passed != 1 || report.Skipped != 1 || len(report.Findings[0].Steps) == 0 {
		t.Errorf("%v: %+v", err, report)
	}
}

func TestTextStaysTextInEveryReport(t *testing.T) {
	const text = "<script>]]>\x1b[2J\x00``` [[ATTACHMENT|a]] ![a](b)"
	report := qa.Report{Findings: []qa.Finding{{
		TestName: text, Status: qa.Fail, Detail: text, ConsoleErrors: []string{text}, Snapshot: text, Tags: []string{text},
		Steps: []qa.StepResult{{Text: text, Status: qa.Fail, Output: text}},
	}}}
	folder := t.TempDir()
	if err := report.Write(folder); err != nil {
		t.Fatal(err)
	}
	if err := report.AppendSummary(filepath.Join(folder, "summary.md")); err != nil {
		t.Fatal(err)
	}
	read := func(name string) string {
		data, _ := os.ReadFile(filepath.Join(folder, name))
		if len(data) == 0 || strings.ContainsAny(string(data), "\x1b\x00") {
			t.Errorf("%s is %q", name, data)
		}
		return string(data)
	}
	var junit struct {
		Out string `xml:"testsuite>testcase>system-out"`
	}
	if err := xml.Unmarshal([]byte(read("junit.xml")), &junit); err != nil ||
		!strings.HasPrefix(junit.Out, "<script>]]>") || strings.Contains(junit.Out, "[[ATT") {
		t.Errorf("junit.xml has %q (%v)", junit.Out, err)
	}
	if strings.Contains(read("index.html"), "<script") {
		t.Error("index.html has a script")
	}
	if summary := read("summary.md"); !strings.Contains(summary, `: \<script\>`) ||
		!strings.Contains(summary, "\n````text\n") {
		t.Errorf("the summary is %s", summary)
	}
}
