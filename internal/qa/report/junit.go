package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

type junitCounts struct {
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
}

type junitRoot struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
}

type junitCase struct {
	ClassName string        `xml:"classname,attr"`
	Name      string        `xml:"name,attr"`
	Time      string        `xml:"time,attr"`
	File      string        `xml:"file,attr"`
	Failure   *junitMessage `xml:"failure"`
	Error     *junitMessage `xml:"error"`
	Skipped   *junitMessage `xml:"skipped"`
	Out       string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func seconds(milliseconds int64) string { return fmt.Sprintf("%.3f", float64(milliseconds)/1000) }

func (r *Report) junitCounts() junitCounts {
	return junitCounts{r.Total, r.Failed, r.Errors, r.Skipped, seconds(r.DurationMS)}
}

func (r *Report) writeJUnit(out io.Writer, folder string) error {
	root := junitRoot{Name: "reins", junitCounts: r.junitCounts()}
	for rest := r.Findings; len(rest) > 0; {
		var part Report
		suite := junitSuite{Name: rest[0].File, Timestamp: r.Started.Format("2006-01-02T15:04:05")}
		for ; len(rest) > 0 && rest[0].File == suite.Name; rest = rest[1:] {
			part.Findings, part.DurationMS = append(part.Findings, rest[0]), part.DurationMS+rest[0].DurationMS
			suite.Cases = append(suite.Cases, rest[0].junit(folder))
		}
		part.Tally()
		suite.junitCounts = part.junitCounts()
		root.Suites = append(root.Suites, suite)
	}
	encoded, err := xml.MarshalIndent(root, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, encoded)
	}
	return err
}

func (f *Finding) junit(folder string) junitCase {
	result := junitCase{ClassName: f.File, Name: f.TestName, Time: seconds(f.DurationMS), File: f.File}
	message := &junitMessage{Headline(f.Detail), f.Detail}
	switch f.Status {
	case Fail:
		result.Failure = message
	case Error:
		result.Error = message
	case Skip:
		result.Skipped = message
	case Pass:
	}
	var notes []string
	if f.Status == Pass && (f.ModelJudged || f.Model != "") {
		notes = append(notes, f.Detail)
	}
	for _, earlier := range f.EarlierFailures {
		notes = append(notes, "an earlier attempt failed: "+earlier)
	}
	// GitLab would take a page's own [[ATTACHMENT|…]] for ours.
	result.Out = strings.ReplaceAll(strings.Join(append(notes, f.problems()...), "\n"), "[[ATTACHMENT", "[ [ATTACHMENT")
	for _, screenshot := range f.screenshots() {
		result.Out += "\n[[ATTACHMENT|" + filepath.ToSlash(filepath.Join(folder, screenshot)) + "]]"
	}
	return result
}
