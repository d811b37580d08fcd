// Package record saves what a session did as a case of a suite.
package record

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/qa/suite"
	"github.com/reins/reins/internal/session/journal"
)

// Saved is a recorded case.
type Saved struct {
	Path  string   `json:"path"`
	Name  string   `json:"name"`
	URL   string   `json:"url"`
	Steps []string `json:"steps"`
	// Proposed are assertions that reins chose, since the session made no check.
	Proposed []string `json:"proposed"`
	// Weak are the steps whose targets have no names of their own.
	Weak      []string `json:"weak,omitempty"`
	Variables []string `json:"variables"`
	Omitted   []string `json:"omitted"`
}

// Text says what was written, and what is left to do.
func (s Saved) Text() string {
	lines := []string{
		fmt.Sprintf("saved %s to %s, with %s", display.Quote(s.Name), s.Path, display.Count(len(s.Steps), "step")),
	}
	for _, check := range s.Proposed {
		lines = append(lines, "proposed: "+check)
	}
	for _, step := range s.Weak {
		lines = append(lines, "weak, since its target has no name: "+step)
	}
	if len(s.Variables) > 0 {
		lines = append(lines, "to run it, set "+strings.Join(s.Variables, ", "))
	}
	if len(s.Omitted) > 0 {
		lines = append(lines,
			"! not recorded: "+strings.Join(s.Omitted, ", ")+"; add a `run:` step if the case depends on that")
	}
	return display.Printable(strings.Join(lines, "\n"))
}

// Save adds a session's record to a suite as a case, and makes the suite if there is none.
func Save(ctx context.Context, path, name string, record journal.Record) (Saved, error) {
	saved := Saved{
		Path: path, Name: name, Steps: []string{}, Proposed: []string{}, Variables: []string{},
		Omitted: append([]string{}, record.Omitted...),
	}
	if err := requireReplayable(record); err != nil {
		return saved, err
	}
	err := files.Edit(ctx, path, suite.Largest, func(text string) (string, error) { return saved.addTo(text, record) })
	return saved, err
}

// CanSave tells beforehand whether a suite would take a case of some name.
func CanSave(path, name string) (err error) {
	var text string
	if files.IsFile(path) {
		text, err = suite.ReadFile(path, suite.Largest)
	}
	if err == nil {
		_, err = suite.AddCase(path, text, name, "", func(string) []any { return nil })
	}
	return err
}

// addTo returns the suite's text with the record added as a case.
func (s *Saved) addTo(text string, record journal.Record) (string, error) {
	entries := record.Corrected()
	first := slices.IndexFunc(entries, journal.Entry.Opens)
	return suite.AddCase(s.Path, text, s.Name, suite.OriginOf(entries[first].Text("url")),
		func(base string) []any { return s.fields(record, first, base) })
}

// fields writes the steps as sentences. first is the index of the step that opens the first page.
func (s *Saved) fields(record journal.Record, first int, base string) []any {
	folder, _ := filepath.Abs(filepath.Dir(s.Path)) // Without it, paths stay whole.
	viewport := ""
	var written []string
	for i, entry := range record.Corrected() {
		entry.Invocation = suite.Localize(entry.Invocation, base, folder)
		switch {
		case i < first && entry.Command == "set viewport" && len(entry.Args) == 1:
			viewport = entry.Text("size")
		case i == first && len(s.Steps) == 0:
			s.URL = entry.Text("url")
		default:
			step := entry.Step()
			if s.Steps = append(s.Steps, step); entry.Weak {
				s.Weak, step = append(s.Weak, step), suite.Commented(step, "weak: its target has no name")
			}
			written = append(written, step)
		}
	}
	for _, entry := range record.Proposed {
		s.Proposed = append(s.Proposed, entry.Step())
	}
	s.Variables = append(s.Variables, suite.VariablesIn(strings.Join(append([]string{s.URL}, s.Steps...), "\n"))...)
	slices.Sort(s.Variables)
	s.Variables = slices.Compact(s.Variables)
	return []any{"url", s.URL, "viewport", viewport, "steps", written, "assertions", s.Proposed}
}

func requireReplayable(record journal.Record) error {
	const afresh = "`reins journal` lists the steps, and `reins journal --clear` starts afresh"
	unsaved := slices.IndexFunc(record.Entries, func(entry journal.Entry) bool { return entry.Unsaved != "" })
	switch {
	case !slices.ContainsFunc(record.Entries, journal.Entry.Opens):
		return fault.New(fault.Failed, "the session has opened no page, so there is nothing to save").
			WithHint("begin with `reins open URL`; --session picks another")
	case record.Full:
		return fault.New(fault.TooLarge, "the session did more than the journal holds, %d steps or 1 MB",
			journal.MostEntries).
			WithHint(afresh)
	case unsaved >= 0:
		return fault.New(fault.Ambiguous, "step %d cannot be saved: %s", unsaved+1, record.Entries[unsaved].Unsaved).
			WithHint(afresh)
	case len(record.Proposed) == 0 && !slices.ContainsFunc(record.Entries, journal.Entry.IsCheck):
		return fault.New(fault.Failed, "the session checked nothing, and its page shows nothing to propose").
			WithHint("make a check with `reins expect`, and save again")
	}
	return nil
}
