package qa

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session/journal"
)

// Saved is a recorded case.
type Saved struct {
	Path  string   `json:"path"`
	Name  string   `json:"name"`
	URL   string   `json:"url"`
	Steps []string `json:"steps"`
	// Proposed are assertions that reins chose, since the session made no check.
	Proposed  []string `json:"proposed"`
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
	err := files.Edit(ctx, path, largestSuite, func(text string) (string, error) { return saved.addTo(text, record) })
	return saved, err
}

// addTo words the record, and returns the suite's text with that as a case.
func (s *Saved) addTo(text string, record journal.Record) (string, error) {
	path, name := s.Path, s.Name
	root, base, err := suiteToExtend(path, text, name)
	if err != nil {
		return "", err
	}
	entries := record.Corrected()
	first := slices.IndexFunc(entries, journal.Entry.Opens)
	if root == nil {
		base = originOf(entries[first].Text("url"))
		root = mapping("version", number(suiteVersion), "url", base, "cases", &yaml.Node{Kind: yaml.SequenceNode})
	}
	folder, _ := filepath.Abs(filepath.Dir(path)) // Without it, paths stay whole.
	viewport := ""
	for i, entry := range entries {
		entry.Invocation = localize(entry.Invocation, base, folder)
		switch {
		case i < first && entry.Command == "set viewport" && len(entry.Args) == 1:
			viewport = entry.Text("size")
		case i == first && len(s.Steps) == 0:
			s.URL = entry.Text("url")
		default:
			s.Steps = append(s.Steps, entry.Step())
		}
	}
	for _, entry := range record.Proposed {
		s.Proposed = append(s.Proposed, entry.Step())
	}
	s.Variables = append(s.Variables, variablesIn(strings.Join(append([]string{s.URL}, s.Steps...), "\n"))...)
	slices.Sort(s.Variables)
	s.Variables = slices.Compact(s.Variables)
	added := mapping("name", name, "url", s.URL, "viewport", viewport, "steps", s.Steps, "assertions", s.Proposed)
	if text, err = appendCase(path, text, root, added); err == nil {
		_, err = ParseSuite(path, text)
	}
	return text, err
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

// localize makes addresses start from the base, and paths from the suite's folder.
func localize(step command.Invocation, base, folder string) command.Invocation {
	base = strings.TrimSuffix(base, "/")
	return step.Map(func(name, word string) string {
		switch param := step.Declared().Param(name); {
		case param == nil:
		case param.IsURL() && param.Positional && base != "":
			if rest, ok := strings.CutPrefix(word, base); ok && (rest == "" || rest[0] == '/') {
				return cmp.Or(rest, "/")
			}
		case param.IsPath():
			if relative, err := filepath.Rel(folder, word); err == nil {
				return filepath.ToSlash(relative)
			}
		}
		return word
	})
}

// suiteToExtend returns no root if there is no file yet.
func suiteToExtend(path, text, name string) (root *yaml.Node, base string, err error) {
	if text == "" {
		return nil, "", nil
	}
	suite, err := ParseSuite(path, text)
	if err != nil {
		return nil, "", err
	}
	if at := slices.IndexFunc(suite.Cases, func(each *Case) bool { return each.Title == name }); at >= 0 {
		return nil, "", suite.Cases[at].blame(
			invalid("there is a case named %q already", name).WithHint("choose another --name, or delete that case"))
	}
	if len(suite.Setup) > 0 {
		return nil, "", invalid("%s has a setup, and the recorded steps did not start from it", path).
			WithHint("save to another file, and move the steps that the setup lacks")
	}
	base, _ = resolveURL(suite.URL.Value, filepath.Dir(path)) // Without one, addresses stay whole.
	root, err = parseDocument(path, text)
	return root, base, err
}
