package report_test

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reins/reins/internal/qa/report"
)

func TestReportOfVersionOneIsRead(t *testing.T) {
	outcome, err := report.Merge([]string{"../../../testdata/qa/report-v1.json"}, t.TempDir(), "")
	if err != nil || outcome.Total != 2 || outcome.Passed != 1 || outcome.Skipped != 1 || len(outcome.Findings[0].Steps) == 0 {
		t.Errorf("%v: %+v", err, outcome)
	}
}

func TestTextStaysTextInEveryReport(t *testing.T) {
	const text = "<script>]]>\x1b[2J\x00``` [[ATTACHMENT|a]] ![a](b)"
	outcome := report.Report{Findings: []report.Finding{{
		TestName: text, Status: report.Fail, Detail: text, ConsoleErrors: []string{text}, Snapshot: text, Tags: []string{text},
		Steps: []report.StepResult{{Text: text, Status: report.Fail, Output: text}},
	}}}
	folder := t.TempDir()
	if err := outcome.Write(folder); err != nil {
		t.Fatal(err)
	}
	if err := outcome.AppendSummary(filepath.Join(folder, "summary.md")); err != nil {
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
