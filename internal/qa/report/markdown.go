package report

import (
	"fmt"
	"os"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

// markdown is the summary for GitHub, which takes at most 1 MiB. Only the cases that need attention are listed.
func (r *Report) markdown() string {
	const mostListed, longestDetail = 50, 4000
	var out strings.Builder
	mark := "❌"
	if r.Failure() == nil {
		mark = "✅"
	}
	fmt.Fprintf(&out, "## %s reins: %s\n", mark, r.Summary)
	if r.Shard != nil {
		fmt.Fprintf(&out, "\nShard %s.\n", r.Shard.Shard)
	}
	listed := 0
	for _, finding := range r.byUrgency() {
		if !finding.IsBad() && !finding.Flaky && len(finding.problems()) == 0 {
			continue
		}
		if listed++; listed > mostListed {
			continue
		}
		lines := append([]string{finding.Detail}, finding.problems()...)
		detail := display.Printable(
			display.Shorten(strings.Join(append(lines, finding.EarlierFailures...), "\n"), longestDetail))
		fence := "```"
		for strings.Contains(detail, fence) {
			fence += "`"
		}
		fmt.Fprintf(&out, "\n### %s: %s\n\n%stext\n%s\n%s\n", finding.Verdict(), display.Markdown(finding.TestName), fence,
			detail, fence)
	}
	if listed > mostListed {
		fmt.Fprintf(&out, "\nThe report has %d more.\n", listed-mostListed)
	}
	return out.String()
}

// AppendSummary adds the Markdown summary to a file that other steps of a job write to as well.
func (r *Report) AppendSummary(path string) error {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, files.Ordinary)
	if err == nil {
		defer file.Close()
		_, err = file.WriteString(r.markdown() + "\n")
	}
	if err != nil {
		return fault.New(fault.Failed, "cannot write the summary to %s: %s", path, files.Cause(err)).
			WithHint("GITHUB_STEP_SUMMARY names it")
	}
	return nil
}
