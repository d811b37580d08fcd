package report

import (
	"bufio"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
)

//go:embed assets
var assets embed.FS

// mostEmbedded bounds the screenshots inside the page. Further ones are linked.
const mostEmbedded = 40 << 20

// Verdict is the status, or "flaky".
func (f Finding) Verdict() string {
	if f.Flaky {
		return "flaky"
	}
	return string(f.Status)
}

func (r *Report) byUrgency() []Finding {
	rank := func(f Finding) int {
		return slices.Index([]string{"fail", "error", "flaky", "pass", "skip"}, f.Verdict())
	}
	return slices.SortedStableFunc(slices.Values(r.Findings), func(a, b Finding) int { return rank(a) - rank(b) })
}

type outputLine struct{ Kind, Text string }

// outputLines classes the lines of a reply by their marks.
func outputLines(text string) (lines []outputLine) {
	for line := range strings.Lines(display.Printable(text)) {
		mark, _, _ := strings.Cut(line, " ")
		lines = append(lines,
			outputLine{map[string]string{"+": "added", "-": "removed", "~": "changed", "!": "trouble"}[mark], line})
	}
	return lines
}

func (r *Report) writePage(out io.Writer, folder string) error {
	embedded := int64(0)
	page, err := template.New("report.html").Funcs(template.FuncMap{
		"time": spellTime, "count": display.Count, "lines": outputLines, "text": display.Printable,
		"bad": func(f Finding) bool { return f.IsBad() },
		"timed": func(f Finding) bool {
			return slices.ContainsFunc(f.Steps, func(step StepResult) bool { return step.ScreenshotPath+step.Snapshot != "" })
		},
		"figure": func(path, caption string) []string { return []string{path, caption} },
		"next":   func(at int) int { return at + 1 },
		"broke": func(f Finding) bool {
			return slices.ContainsFunc(f.Steps,
				func(step StepResult) bool { return step.Status == Fail || step.Status == Error })
		},
		"picture": func(path string) any {
			file := filepath.Join(folder, path)
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && embedded+info.Size() <= mostEmbedded {
				if data, err := os.ReadFile(file); err == nil {
					embedded += info.Size()
					return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(data))
				}
			}
			return path
		},
	}).ParseFS(assets, "assets/report.html", "assets/report.css")
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(out)
	if err := page.Execute(
		buffered, map[string]any{"Report": r, "Findings": r.byUrgency(), "Failure": r.Failure()},
	); err != nil {
		return err
	}
	return buffered.Flush()
}
