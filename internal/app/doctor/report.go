package doctor

import (
	"fmt"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
)

// Status is how a check ended.
type Status string

// The statuses. Only Failed fails the report.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Check is one thing that was examined.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	// Fix says how to fix a failure or a warning.
	Fix string `json:"remedy,omitempty"`
}

// Report is all checks, each after those that it depends on.
type Report struct {
	Checks []Check `json:"checks"`
}

// Text has a line for each check, and its fix below.
func (r Report) Text() string {
	const indent = "\n                    "
	var lines []string
	for _, check := range r.Checks {
		said := check.Detail
		if check.Fix != "" {
			said += "\nto mend: " + check.Fix
		}
		lines = append(
			lines,
			fmt.Sprintf("%-8s %-10s %s", check.Status, check.Name, strings.ReplaceAll(display.Printable(said), "\n", indent)),
		)
	}
	return strings.Join(lines, "\n")
}

// Failure is nil if no check failed.
func (r Report) Failure() error {
	var names []string
	var fix string
	for _, check := range r.Checks {
		if check.Status != Failed {
			continue
		}
		if names = append(names, check.Name); fix == "" {
			fix = check.Fix
		}
	}
	if names == nil {
		return nil
	}
	return fault.New(fault.Launch, "%d of %d checks failed: %s", len(names), len(r.Checks), strings.Join(names, ", ")).
		WithHint("%s", fix)
}
