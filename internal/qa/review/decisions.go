package review

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/base/files"
)

const (
	decisionsVersion = 1
	decisionsFile    = "decisions.jsonl"
	// largestDecisions is the size of about 20,000 decisions. Beyond it the older half is dropped.
	largestDecisions = 8 << 20
)

// logged is a line of the record, which outlives its build.
type logged struct {
	Version int `json:"version"`
	Decision
	Build    int    `json:"build"`
	Baseline string `json:"baseline"`
	Before   string `json:"before,omitempty"`
	After    string `json:"after,omitempty"`
}

func (s Store) readLog() (string, error) {
	path := filepath.Join(s.folder(), decisionsFile)
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		return "", nil
	}
	return files.ReadFile(path, 8*largestDecisions)
}

func (s Store) log(build *Build, checks []*Check, swap *replacement) error {
	text, err := s.readLog()
	if err != nil {
		return err
	}
	if len(text) > largestDecisions {
		_, text, _ = strings.Cut(text[len(text)-largestDecisions/2:], "\n")
	}
	record := []byte(text)
	for _, check := range checks {
		// It holds only plain values.
		line, _ := json.Marshal(
			logged{decisionsVersion, *check.Decision, build.ID, check.Baseline, check.Before, check.After})
		record = append(append(record, line...), '\n')
	}
	return swap.stage(filepath.Join(s.folder(), decisionsFile), record)
}

// latestDecisions lists the record from its end.
func (s Store) latestDecisions(most int) ([]logged, error) {
	text, err := s.readLog()
	lines, found := strings.Split(text, "\n"), []logged{}
	for i := len(lines) - 1; i >= 0 && len(found) < most; i-- {
		var entry logged
		if (files.Format{Version: decisionsVersion}).Decode(decisionsFile, []byte(lines[i]), &entry) == nil {
			found = append(found, entry)
		}
	}
	return found, err
}
