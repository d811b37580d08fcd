// Package report writes the results of a run as JSON, JUnit, HTML and Markdown, and merges those of shards.
package report

import (
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

const (
	reportVersion = 1
	largestReport = 256 << 20

	reportFile = "report.json"
	junitFile  = "junit.xml"
	// PageFile is the report for people.
	PageFile = "index.html"
)

// Status is how a case or a step ended. An error is a case that could not be judged.
type Status string

// The statuses.
const (
	Pass  Status = "pass"
	Fail  Status = "fail"
	Error Status = "error"
	Skip  Status = "skip"
)

// Report is report.json.
type Report struct {
	Version     int          `json:"version"`
	Summary     string       `json:"summary"`
	URL         string       `json:"url"`
	Total       int          `json:"total"`
	Passed      int          `json:"passed"`
	Failed      int          `json:"failed"`
	Errors      int          `json:"errors"`
	Skipped     int          `json:"skipped"`
	Flaky       int          `json:"flaky"`
	DurationMS  int64        `json:"duration_ms"`
	Started     time.Time    `json:"started"`
	Interrupted bool         `json:"interrupted,omitempty"`
	Shard       *ShardOfPlan `json:"shard,omitempty"`
	Findings    []Finding    `json:"findings"`
}

// ShardOfPlan says which part of which run a report is.
type ShardOfPlan struct {
	Shard
	Plan string `json:"plan"`
	// Run is the CI system's id for the run, if it has one.
	Run string `json:"run,omitempty"`
}

// Finding is the outcome of one case. Its paths start from the report's folder.
type Finding struct {
	TestName        string       `json:"test_name"`
	Status          Status       `json:"status"`
	Detail          string       `json:"detail"`
	ScreenshotPath  string       `json:"screenshot_path"`
	DiffPath        string       `json:"diff_path,omitempty"`
	BaselinePath    string       `json:"baseline_path,omitempty"`
	ActualPath      string       `json:"actual_path,omitempty"`
	ConsoleErrors   []string     `json:"console_errors"`
	FailedRequests  []string     `json:"failed_requests"`
	DurationMS      int64        `json:"duration_ms"`
	File            string       `json:"file"`
	Line            int          `json:"line"`
	Order           int          `json:"order"`
	Tags            []string     `json:"tags,omitempty"`
	Expected        string       `json:"expected,omitempty"`
	Note            string       `json:"note,omitempty"`
	ExpectedJudged  bool         `json:"expected_judged"`
	ModelJudged     bool         `json:"model_judged,omitempty"`
	Evidence        []string     `json:"evidence,omitempty"`
	Model           string       `json:"model,omitempty"`
	InSetup         bool         `json:"in_setup,omitempty"`
	Flaky           bool         `json:"flaky"`
	EarlierFailures []string     `json:"earlier_failures,omitempty"`
	Steps           []StepResult `json:"steps"`
	Snapshot        string       `json:"snapshot,omitempty"`
	// Attempts are the failed ones before the last, in full.
	Attempts []Finding `json:"attempts,omitempty"`
	// Repeat counts the runs of a case under --repeat.
	Repeat int `json:"repeat,omitempty"`
	// SharedTab says how to reach a tab that a person shares on the page of the failure.
	SharedTab string `json:"shared_tab,omitempty"`
}

// StepResult is one step, with what it changed or why it failed.
type StepResult struct {
	Text       string `json:"text"`
	Line       int    `json:"line"`
	Status     Status `json:"status"`
	DurationMS int64  `json:"duration_ms"`
	Output     string `json:"output,omitempty"`
	// Context names its hook, its flow and its user, where it has them.
	Context string `json:"context,omitempty"`
	// The rest is the timeline of a failed attempt. A screenshot that the step asked for is kept after a pass too.
	ScreenshotPath string   `json:"screenshot_path,omitempty"`
	Snapshot       string   `json:"snapshot,omitempty"`
	Requests       []string `json:"requests,omitempty"`
	Console        []string `json:"console,omitempty"`
}

// IsBad reports whether the case failed or could not be judged.
func (f *Finding) IsBad() bool { return f.Status == Fail || f.Status == Error }

// pictures points to the path of each that it has.
func (f *Finding) pictures() []*string {
	paths := []*string{&f.ScreenshotPath, &f.DiffPath, &f.BaselinePath, &f.ActualPath}
	for i := range f.Steps {
		paths = append(paths, &f.Steps[i].ScreenshotPath)
	}
	for i := range f.Attempts {
		paths = append(paths, f.Attempts[i].pictures()...)
	}
	return slices.DeleteFunc(paths, func(path *string) bool { return *path == "" })
}

func (f *Finding) screenshots() (paths []string) {
	for _, path := range f.pictures() {
		paths = append(paths, *path)
	}
	return paths
}

func (f *Finding) problems() []string { return slices.Concat(f.ConsoleErrors, f.FailedRequests) }

// Headline joins the first two lines of a finding's detail, which are the step and the cause.
func Headline(detail string) string {
	lines := strings.SplitN(detail, "\n", 3)
	return strings.Join(lines[:min(len(lines), 2)], ": ")
}

func spellTime(milliseconds int64) string {
	switch duration := time.Duration(milliseconds) * time.Millisecond; {
	case duration < time.Second:
		return fmt.Sprint(milliseconds, "ms")
	case duration < time.Minute:
		return fmt.Sprintf("%.1fs", duration.Seconds())
	default:
		return duration.Round(time.Second).String()
	}
}

// Tally counts the findings and writes the summary.
func (r *Report) Tally() {
	counts := map[Status]int{}
	r.Flaky = 0
	for _, finding := range r.Findings {
		if counts[finding.Status]++; finding.Flaky {
			r.Flaky++
		}
	}
	r.Version, r.Total = reportVersion, len(r.Findings)
	r.Passed, r.Failed, r.Errors, r.Skipped = counts[Pass], counts[Fail], counts[Error], counts[Skip]
	r.Summary = fmt.Sprint(r.Passed, " passed")
	if r.Flaky > 0 {
		r.Summary += fmt.Sprintf(" (%d flaky)", r.Flaky)
	}
	parts := []string{fmt.Sprint(r.Failed, " failed"), display.Count(r.Errors, "error"), fmt.Sprint(r.Skipped, " skipped")}
	for _, part := range parts {
		if part[0] != '0' {
			r.Summary += ", " + part
		}
	}
	if r.Summary += " in " + spellTime(r.DurationMS); r.Interrupted {
		r.Summary += ", interrupted"
	}
}

// Steady counts the cases that passed at the first attempt.
func (r *Report) Steady() int { return r.Passed - r.Flaky }

// FailedIn reports whether a case of a file failed or erred in a folder's report.
func FailedIn(folder string) (func(file, name string) bool, error) {
	last, err := Read(filepath.Join(folder, reportFile))
	if err != nil {
		return nil, fault.From(err).Prefixed("--last-failed: ").WithHint("it reads the report of the last run in --out")
	} else if last.Failed+last.Errors == 0 {
		return nil, fault.New(fault.Failed, "no case failed in the last run").WithHint("leave out --last-failed")
	}
	return func(file, name string) bool {
		return slices.ContainsFunc(last.Findings, func(each Finding) bool {
			return each.IsBad() && each.TestName == name && path.Clean(each.File) == path.Clean(file)
		})
	}, nil
}

// Text is the last line of a run.
func (r *Report) Text() string { return r.Summary }

// Failure is nil only if at least one case ran, and all that ran passed.
func (r *Report) Failure() error {
	switch {
	case r.Failed+r.Errors > 0:
		return fault.New(fault.Failed, "%d of %s did not pass", r.Failed+r.Errors, display.Count(r.Total, "case"))
	case r.Interrupted:
		return fault.New(fault.Failed, Interrupted)
	case r.Passed == 0:
		return fault.New(fault.Failed, "no case ran")
	}
	return nil
}

// Write writes all reports into a folder, which holds their screenshots already.
func (r *Report) Write(folder string) error {
	write := func(name string, render func(io.Writer, string) error) error {
		return files.WriteWith(filepath.Join(folder, name), files.Ordinary,
			func(out io.Writer) error { return render(out, folder) })
	}
	return errors.Join(files.Write(filepath.Join(folder, reportFile), reportFormat.Encode(r), files.Ordinary),
		write(junitFile, r.writeJUnit), write(PageFile, r.writePage))
}

var reportFormat = files.Format{
	What: "a report of reins", Repair: "name the --out folder of a `reins qa run`, or its " + reportFile,
	Version: reportVersion,
}

// Read reads a report.json.
func Read(file string) (*Report, error) {
	text, err := files.ReadFile(file, largestReport)
	if err != nil {
		return nil, err
	}
	var report Report
	if err := reportFormat.Decode(file, []byte(text), &report); err != nil {
		return nil, err
	}
	for _, finding := range report.Findings {
		isForeign := func(screenshot string) bool {
			return path.Dir(screenshot) != ScreenshotsFolder || path.Ext(screenshot) != ".png" ||
				strings.Contains(screenshot, `\`) || path.Clean(screenshot) != screenshot
		}
		if !slices.Contains([]Status{Pass, Fail, Error, Skip}, finding.Status) ||
			slices.ContainsFunc(finding.screenshots(), isForeign) {
			return nil, fault.New(fault.Invalid, "%s: the case %q has an unknown status, or a picture outside %s/", file,
				finding.TestName,
				ScreenshotsFolder).
				WithHint("run that shard again")
		}
	}
	return &report, nil
}

// Interrupted is the detail of a case that an interruption kept from finishing.
const Interrupted = "the run was interrupted"

// ScreenshotsFolder lies in the report's folder.
const ScreenshotsFolder = "screenshots"
