package heal

import (
	"context"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/qa/suite"
)

// Result is what could be done for the failing cases of a suite.
type Result struct {
	Suite string       `json:"suite"`
	Cases []HealedCase `json:"cases"`
	// Patch is a unified diff.
	Patch   string `json:"patch,omitempty"`
	Applied bool   `json:"applied"`

	before, after string
}

// HealedCase is a case that failed.
type HealedCase struct {
	Name   string `json:"name"`
	Healed bool   `json:"healed"`
	Detail string `json:"detail"`
}

// Text ends with the patch.
func (h *Result) Text() string {
	var lines []string
	for _, each := range h.Cases {
		verdict := "stays a failure"
		if each.Healed {
			verdict = "passes with the patch"
		}
		lines = append(lines, display.Quote(each.Name)+" "+verdict+"\n  "+strings.ReplaceAll(each.Detail, "\n", "\n  "))
	}
	switch {
	case len(lines) == 0:
		return display.Printable("no case of " + h.Suite + " fails, so there is nothing to heal")
	case h.Applied:
		lines = append(lines, h.Patch, "applied to "+h.Suite)
	case h.Patch != "":
		lines = append(lines, h.Patch, "not applied; `reins qa heal --apply` writes it")
	}
	return display.Printable(strings.Join(lines, "\n"))
}

// Failure is nil if every case that failed passes with the patch.
func (h *Result) Failure() error {
	if left := slices.DeleteFunc(slices.Clone(h.Cases), func(each HealedCase) bool { return each.Healed }); len(left) > 0 {
		return fault.New(fault.Failed, "%s of %s could not be healed", display.Count(len(left), "case"), h.Suite).
			WithHint("mend the site, or the case by hand")
	}
	return nil
}

// Apply writes the patch into the suite.
func (h *Result) Apply(ctx context.Context) error {
	if h.Patch == "" {
		return nil
	}
	err := files.Edit(ctx, h.Suite, suite.Largest, func(now string) (string, error) {
		if now != h.before {
			return "", fault.New(fault.Failed, "%s has changed since it was read, so the patch was not applied", h.Suite).
				WithHint("heal it again")
		}
		return h.after, nil
	})
	h.Applied = err == nil
	return err
}
