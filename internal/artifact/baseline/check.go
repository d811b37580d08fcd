package baseline

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

// Check compares a page with the baseline at a path. `expect screenshot_diff`, a suite's snapshots and a visual
// build all go through it.
type Check struct {
	Path  string
	Rules Rules
	// Update writes a baseline that is missing, damaged or different.
	Update bool
	// Timeout is how long the page may take to come to look like the baseline.
	Timeout time.Duration
	Capture func(ctx context.Context) (*Screenshot, error)
	// DiffPath is where the changes are drawn, and Advice says how to approve them.
	DiffPath, Advice string

	// Take sets these. Before and Compared are nil without a baseline.
	Before, After *Screenshot
	Compared      *Comparison
}

// Take captures the page until it looks like the baseline, or has stopped changing and the timeout has passed.
func (c *Check) Take(ctx context.Context) (err error) {
	const mostTries, pause = 4, 50 * time.Millisecond
	if c.Before, err = Read(c.Path); err != nil && !c.Update {
		return err
	}
	for tries, deadline := 1, time.Now().Add(c.Timeout); ; tries++ {
		previous := c.After
		if c.After, err = c.Capture(ctx); err != nil {
			return err
		}
		isRepeat := previous != nil && bytes.Equal(previous.PNG, c.After.PNG)
		if c.Before != nil && !isRepeat {
			if c.Compared, err = Compare(c.Before, c.After, c.Rules); err != nil && !c.Update {
				return fault.From(err).Prefixed(c.Path + ": ")
			} else if err != nil {
				c.Before = nil
			}
		}
		switch {
		case c.Compared != nil && !c.Compared.Differs:
			return nil
		case c.Before != nil && !c.Update && time.Now().Before(deadline):
			time.Sleep(pause)
		case tries >= mostTries || isRepeat || previous != nil && c.looksLike(previous):
			return nil
		}
	}
}

func (c *Check) looksLike(previous *Screenshot) bool {
	between, err := Compare(previous, c.After, c.Rules)
	return err == nil && !between.Differs
}

// Run takes the screenshot and says how it compares. A difference or a missing baseline is a failure.
func (c *Check) Run(ctx context.Context) (said string, err error) {
	const mostLines = 12
	switch err := c.Take(ctx); {
	case err != nil:
		return "", err
	case c.Compared != nil && !c.Compared.Differs:
		return "it looks like " + c.Path, nil
	case c.Update:
		return "wrote the baseline " + c.Path, c.After.Write(c.Path)
	case c.Compared == nil:
		return "", fault.New(fault.Failed, "the baseline %s does not exist", c.Path).WithHint("%s", c.Advice)
	}
	highlight, err := c.Compared.Highlight()
	if err == nil {
		err = files.Write(c.DiffPath, highlight, files.Ordinary)
	}
	if err != nil {
		return "", err
	}
	area, was, is := c.Compared.difference.Bounds, c.Compared.Was, c.Compared.Is
	failure := fault.New(fault.Failed, "expected no change, actual: %d pixels differ from %s, within %dx%d at %d,%d",
		c.Compared.Pixels, c.Path, area.Dx(), area.Dy(), area.Min.X, area.Min.Y)
	if was != is {
		failure.Message += fmt.Sprintf("; the size was %dx%d and is %dx%d", was.X, was.Y, is.X, is.Y)
	}
	var lines []string
	if len(c.After.Map.Elements) > 0 {
		lines = c.Compared.Words().Lines
	}
	lines = append(lines[:min(len(lines), mostLines)], "they are red in "+c.DiffPath+"; "+c.Advice)
	return "", failure.WithHint("%s", strings.Join(lines, "\n"))
}
