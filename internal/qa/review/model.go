package review

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
)

const buildVersion = 1

// Status is how a screenshot compares with its baseline.
type Status string

// The statuses.
const (
	Unchanged Status = "unchanged"
	Changed   Status = "changed"
	New       Status = "new"
	Missing   Status = "missing"
)

// Build is one run of some suites. Its paths start from the project's folder.
type Build struct {
	Version int `json:"version"`
	ID      int `json:"id"`
	// Revision counts its comparisons, so that nobody decides on another than the one they saw.
	Revision  int                 `json:"revision"`
	Started   time.Time           `json:"started"`
	By        string              `json:"by"`
	Suites    []string            `json:"suites"`
	Platform  string              `json:"platform"`
	Checks    []*Check            `json:"checks"`
	Failures  []Failure           `json:"failures"`
	Proposals map[string]Proposal `json:"proposals"`
	Evidence  []Evidence          `json:"evidence"`
}

// Check is one screenshot. Its files are ID.before.png, ID.after.png and ID.diff.png.
type Check struct {
	ID       string `json:"id"`
	Case     string `json:"case"`
	Name     string `json:"name"`
	Viewport string `json:"viewport"`
	Baseline string `json:"baseline"`
	Status   Status `json:"status"`
	// Before and After are the digests of the baseline and of the screenshot, where there is one.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Unreached is true if the check is missing only because its case failed before it.
	Unreached bool   `json:"unreached,omitempty"`
	Group     string `json:"group,omitempty"`
	Pixels    int    `json:"changed_pixels,omitempty"`
	// Top is the first row that has changed.
	Top      int                 `json:"top,omitempty"`
	Area     *Area               `json:"area,omitempty"`
	Words    []string            `json:"words,omitempty"`
	Masks    []baseline.Volatile `json:"proposed_masks,omitempty"`
	Notes    []string            `json:"notes,omitempty"`
	Decision *Decision           `json:"decision,omitempty"`
}

// Area holds the changes, from a check's Top on.
type Area struct {
	Left   int `json:"left"`
	Width  int `json:"width"`
	Height int `json:"height"`
	// HighlightTop is the row at which the highlight of a tall page begins.
	HighlightTop int `json:"highlight_top"`
}

// Failure is a case that did not pass. Its files are ID.png and ID.txt, the page's snapshot.
type Failure struct {
	ID            string `json:"id"`
	Suite         string `json:"suite"`
	Case          string `json:"case"`
	Detail        string `json:"detail"`
	SharedTab     string `json:"shared_tab,omitempty"`
	HasScreenshot bool   `json:"has_picture"`
}

// Signature says who did something, and when.
type Signature struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
}

func signed(by string) Signature { return Signature{by, time.Now().UTC().Truncate(time.Second)} }

// Proposal is an agent's advice on a group, or on one check.
type Proposal struct {
	Signature
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
}

// Evidence is a note on a build, or on one of its groups or checks.
type Evidence struct {
	Signature
	Group       string   `json:"group,omitempty"`
	Check       string   `json:"check,omitempty"`
	Note        string   `json:"note"`
	Screenshots []string `json:"pictures"`
}

// isValid validates the check, so that a build from elsewhere cannot make an approval write any other file.
func (c *Check) isValid() bool {
	return c.ID != "" && c.ID == baseline.Slug(c.ID) && filepath.IsLocal(c.Baseline) &&
		filepath.Ext(c.Baseline) == ".png" &&
		strings.Contains(filepath.ToSlash(filepath.Clean(c.Baseline)), baseline.Suffix+"/")
}

func (c *Check) awaits() bool { return c.Status != Unchanged && c.Decision == nil && !c.Unreached }

func (c *Check) title() string {
	return fmt.Sprintf("%s %s of %s at %s", c.ID, quote(c.Name, 40), quote(c.Case, 40),
		display.Printable(display.Shorten(c.Viewport, 20)))
}

func quote(text string, longest int) string { return display.Quote(display.Shorten(text, longest)) }

// groupOf names a group by its causes, so that it is the same in every build.
func groupOf(causes []string) string {
	return fmt.Sprintf("g%.4x", sha256.Sum256([]byte(strings.Join(causes, "\n"))))
}

// groups lists the checks that share a cause, the largest group first.
func (b *Build) groups(keep func(*Check) bool) (groups [][]*Check) {
	places := map[string]int{}
	for _, check := range b.Checks {
		if check.Group == "" || !keep(check) {
			continue
		}
		if _, known := places[check.Group]; !known {
			places[check.Group], groups = len(groups), append(groups, nil)
		}
		groups[places[check.Group]] = append(groups[places[check.Group]], check)
	}
	slices.SortStableFunc(groups, func(x, y []*Check) int { return len(y) - len(x) })
	return groups
}

// Find gives the checks that some names of checks and groups stand for.
func (b *Build) Find(names ...string) (found []*Check, err error) {
	wanted := map[string]bool{}
	for _, name := range names {
		wanted[strings.ToLower(name)] = false
	}
	for _, check := range b.Checks {
		_, isNamed := wanted[check.ID]
		if _, inGroup := wanted[check.Group]; isNamed || inGroup && check.Group != "" {
			found = append(found, check)
			for _, name := range []string{check.ID, check.Group} {
				if _, asked := wanted[name]; asked && name != "" {
					wanted[name] = true
				}
			}
		}
	}
	for name, isFound := range wanted {
		if !isFound {
			return nil, fault.New(fault.NotFound, "build %d has no group or check %.40q", b.ID, name).
				WithHint("`visual pending` lists them")
		}
	}
	return found, nil
}

// Awaiting keeps the checks on which nobody has decided.
func Awaiting(checks []*Check) []*Check {
	return slices.DeleteFunc(slices.Clone(checks), func(check *Check) bool { return !check.awaits() })
}

func (b *Build) failure(name string) (Failure, bool) {
	for _, each := range b.Failures {
		if strings.EqualFold(each.ID, name) || strings.EqualFold(each.Case, name) {
			return each, true
		}
	}
	return Failure{}, false
}
