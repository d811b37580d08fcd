package report

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/reins/reins/internal/base/display"
)

// Console prints a line for each case as it ends. On a terminal it keeps a last line on what is running.
type Console struct {
	Out   io.Writer
	Total int
	// Columns is the width of the terminal, or 0 for plain lines.
	Columns int
	Colours bool
	// Quiet leaves out the cases that passed or were skipped.
	Quiet bool

	mu      sync.Mutex
	running []string
	ended   int
}

// Began is part of Progress.
func (c *Console) Began(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running = append(c.running, name)
	c.print("")
}

// Ended is part of Progress.
func (c *Console) Ended(finding Finding) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := slices.Index(c.running, finding.TestName); at >= 0 {
		c.running = slices.Delete(c.running, at, at+1)
	}
	if c.ended++; c.Quiet && !finding.IsBad() {
		c.print("")
	} else {
		c.print(c.lines(finding))
	}
}

func (c *Console) lines(finding Finding) string {
	const mostProblems = 5
	verdict := fmt.Sprintf("%-5s", finding.Verdict())
	if c.Colours {
		colour := map[string]int{"pass": 32, "fail": 31, "error": 35, "flaky": 33, "skip": 90}[finding.Verdict()]
		verdict = fmt.Sprintf("\x1b[%dm%s\x1b[0m", colour, verdict)
	}
	line, notes := finding.TestName, strings.Split(finding.Detail, "\n")
	if finding.Status == Skip {
		line, notes = line+": "+notes[0], nil
	} else if line += " (" + spellTime(finding.DurationMS) + ")"; finding.Status == Pass {
		notes = notes[1:]
	}
	problems := finding.problems()
	for _, problem := range problems[:min(len(problems), mostProblems)] {
		notes = append(notes, "! "+problem)
	}
	if len(problems) > mostProblems {
		notes = append(notes, fmt.Sprintf("! and %d more", len(problems)-mostProblems))
	}
	return verdict + " " + display.Printable(strings.Join(append([]string{line}, notes...), "\n      ")) + "\n"
}

func (c *Console) print(lines string) {
	if c.Columns > 0 {
		const eraseLine = "\r\x1b[K"
		lines = eraseLine + lines
		if len(c.running) > 0 {
			// Cut by bytes, it is never wider than the terminal, so it never wraps.
			status := fmt.Sprintf("%d/%d running %s", c.ended, c.Total, display.Printable(strings.Join(c.running, ", ")))
			lines += display.Shorten(status, c.Columns-2)
		}
	}
	fmt.Fprint(c.Out, lines)
}

// NewConsole shows progress on a stream, in place and in colour if that is a terminal.
func NewConsole(stream io.Writer, total int, quiet bool) *Console {
	console := &Console{Out: stream, Total: total, Quiet: quiet}
	if file, ok := stream.(*os.File); ok && os.Getenv("CI") == "" && os.Getenv("TERM") != "dumb" {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil {
			console.Columns, console.Colours = columns, os.Getenv("NO_COLOR") == ""
		}
	}
	return console
}
