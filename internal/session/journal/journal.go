// Package journal records what a session did, in words that another run can follow.
// It holds no ref, no failed attempt and no password.
package journal

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/sentence"
	"github.com/reins/reins/internal/page"
)

const (
	// MostEntries and mostBytes bound a journal. A full one takes no more, since a case needs its beginning.
	MostEntries = 1000
	mostBytes   = 1 << 20
)

// notSubmitted begins what an action says of a submit that the browser's validation stopped.
const notSubmitted = "not submitted: "

// Journal is a session's record. Its zero value is empty.
type Journal struct {
	mu     sync.Mutex
	record Record
	bytes  int
	// passwords has a digest of each that was typed, to tell two accounts apart.
	passwords [][sha256.Size]byte
	// shown is the reply of the last action.
	shown page.Acted
}

// Record is what a journal holds.
type Record struct {
	Entries []Entry `json:"entries"`
	// Proposed are checks of what the last action showed, for a journal that has none.
	Proposed []Entry `json:"proposed,omitempty"`
	// Omitted names the commands that may have changed the page, but are never recorded.
	Omitted []string `json:"omitted,omitempty"`
	Full    bool     `json:"full,omitempty"`
}

// Text has a line for each step.
func (r Record) Text() string {
	lines := make([]string, len(r.Entries))
	for i, entry := range r.Entries {
		if lines[i] = entry.Step(); entry.Unsaved != "" {
			lines[i] = "! " + entry.Unsaved
		}
		lines[i] = display.Printable(strings.ReplaceAll(lines[i], "\n", `\n`))
	}
	if r.Full {
		lines = append(lines, "! the journal is full, and later steps were not recorded")
	}
	if len(lines) == 0 {
		return "nothing has been recorded"
	}
	return strings.Join(lines, "\n")
}

// Around returns a call that also records itself.
func (j *Journal) Around(declared *command.Command, request command.Request, call command.Call) command.Call {
	sort, recorded := SortOfTargets(declared.Name)
	return func(ctx context.Context, env command.Env) (command.Result, error) {
		if !recorded || j.isFull() {
			result, err := call(ctx, env)
			if err == nil && !recorded && declared.Effect != command.Read {
				j.omit(declared.Name)
			}
			return result, err
		}
		noted := begin(ctx, env, declared, request, sort)
		result, err := call(ctx, env)
		if verdict, ok := result.(command.Verdict); ok && err == nil && verdict.Failure() != nil {
			return result, nil
		}
		acted, isAction := result.(page.Acted)
		if login, ok := result.(page.LoggedIn); ok {
			acted, isAction = login.Acted, true
		}
		noted.Stopped = slices.ContainsFunc(acted.Trouble, func(line string) bool { return strings.HasPrefix(line, notSubmitted) })
		if j.add(noted.entries(ctx, result, err)); isAction && err == nil {
			j.mu.Lock()
			j.shown = acted
			j.mu.Unlock()
		}
		return result, err
	}
}

func (j *Journal) isFull() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.record.Full
}

func (j *Journal) omit(name string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !slices.Contains(j.record.Omitted, name) {
		j.record.Omitted = append(j.record.Omitted, name)
	}
}

func (j *Journal) add(entries []Entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, entry := range entries {
		if digest := sha256.Sum256([]byte(entry.password)); entry.password != "" {
			if !slices.Contains(j.passwords, digest) {
				j.passwords = append(j.passwords, digest)
			}
			entry.password, entry.PasswordID = "", slices.Index(j.passwords, digest)+1
		}
		encoded, _ := json.Marshal(entry)
		if j.bytes += len(encoded); j.bytes > mostBytes || len(j.record.Entries) == MostEntries {
			j.record.Full = true
			return
		}
		j.record.Entries = append(j.record.Entries, entry)
	}
}

// Read returns the record so far, and with forget starts a new one.
func (j *Journal) Read(ctx context.Context, current *page.Page, forget bool) Record {
	j.mu.Lock()
	record, shown := j.record, j.shown
	record.Entries = append([]Entry{}, record.Entries...)
	if forget {
		j.record, j.bytes, j.shown, j.passwords = Record{}, 0, page.Acted{}, nil
	}
	j.mu.Unlock()
	if len(record.Entries) > 0 && !slices.ContainsFunc(record.Entries, func(entry Entry) bool { return sentence.IsCheck(entry.Command) }) {
		record.Proposed = propose(ctx, current, shown)
	}
	if address, err := current.URL(ctx); forget && err == nil && address != "about:blank" {
		j.add([]Entry{opening(address)})
	}
	return record
}

// Drain returns the record and empties the journal. It asks nothing of the page.
func (j *Journal) Drain() Record {
	j.mu.Lock()
	defer j.mu.Unlock()
	record := j.record
	j.record, j.bytes = Record{}, 0
	return record
}

func unsaved(name, format string, values ...any) []Entry {
	return []Entry{{Command: name, Args: map[string]any{}, Unsaved: fmt.Sprintf(format, values...)}}
}

// Paths lists the files that the entries name.
func (j *Journal) Paths() (paths []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, entry := range j.record.Entries {
		for _, name := range entry.Paths {
			paths = append(paths, entry.Values(name)...)
		}
	}
	return paths
}
