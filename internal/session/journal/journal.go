// Package journal records what a session did, in words that another run can follow.
// It holds no ref, no failed attempt and no password.
package journal

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

const (
	// MostEntries and mostBytes bound a journal. A full one takes no more, since a case needs its beginning.
	MostEntries = 1000
	mostBytes   = 1 << 20
)

// Journal is a session's record. Its zero value is empty, and records nothing until Start.
type Journal struct {
	mu     sync.Mutex
	isOn   atomic.Bool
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
		} else if entry.Weak {
			lines[i] += "  # weak"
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

// Start has it record from now on.
func (j *Journal) Start() { j.isOn.Store(true) }

// During records only while work runs, and returns the steps that it took.
func (j *Journal) During(work func()) []Entry {
	j.isOn.Store(true)
	work()
	j.isOn.Store(false)
	j.mu.Lock()
	defer j.mu.Unlock()
	entries := j.record.Entries
	j.record, j.bytes = Record{}, 0
	return entries
}

// Around makes a command's call, and records what it did.
func (j *Journal) Around(
	ctx context.Context, current *page.Page, request command.Request, call func() (command.Result, error),
) (command.Result, error) {
	declared := command.Find(request.Command)
	if !j.isOn.Load() || declared.Is(command.Internal) || j.isFull() {
		return call()
	} else if declared.Record == nil {
		result, err := call()
		if err == nil && declared.Effect != command.Read {
			j.omit(declared.Name)
		}
		return result, err
	}
	noted := begin(ctx, current, request.Invocation())
	result, err := call()
	if verdict, ok := result.(command.Verdict); ok && err == nil && verdict.Failure() != nil {
		return result, nil
	}
	entries := noted.entries(ctx, result, err)
	if action, ok := result.(interface{ Action() page.Acted }); ok && err == nil {
		for i := range entries {
			entries[i].Stopped = action.Action().NotSubmitted != ""
		}
		j.mu.Lock()
		j.shown = action.Action()
		j.mu.Unlock()
	}
	j.add(entries)
	return result, err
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
	if len(record.Entries) > 0 && !slices.ContainsFunc(record.Entries, Entry.IsCheck) {
		record.Proposed = propose(ctx, current, shown)
	}
	if address, err := current.URL(ctx); forget && err == nil && address != "about:blank" {
		j.add([]Entry{{Invocation: escaped(Opening(address))}})
	}
	return record
}

// Paths lists the files that the entries name.
func (j *Journal) Paths() (paths []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, entry := range j.record.Entries {
		for _, param := range entry.Declared().Params() {
			if param.IsPath() {
				paths = append(paths, entry.Args[param.Name]...)
			}
		}
	}
	return paths
}
