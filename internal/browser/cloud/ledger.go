package cloud

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

const (
	// sweepTimeout limits how long a leftover browser can delay an unrelated command.
	sweepTimeout = 5 * time.Second
	// sweepPause is the time between two tries for one leftover.
	sweepPause = time.Minute
	// longestLife is a time by which every provider has ended a browser.
	longestLife = 24 * time.Hour
)

var recordFormat = files.Format{What: "a record of a rented browser", Version: 1, Mismatch: fault.Version}

// record is what it takes, beside the environment's keys, to release a browser.
type record struct {
	Version  int    `json:"version"`
	Provider string `json:"provider"`
	Base     string `json:"base"`
	Project  string `json:"project,omitempty"`
	ID       string `json:"id"`
	// Since and Tried are when a sweep first and last failed.
	Since time.Time `json:"since,omitzero"`
	Tried time.Time `json:"tried,omitzero"`
}

// entry is a record's file. Whoever uses the browser holds its lock, so one that can be locked was left behind.
type entry struct {
	path string
	lock *flock.Flock
}

func newEntry(ledger string) (*entry, error) {
	for _, folder := range []string{filepath.Dir(ledger), ledger} {
		if err := config.MakePrivate(folder); err != nil {
			return nil, err
		}
	}
	return lockEntry(filepath.Join(ledger, rand.Text()+".json"))
}

// lockEntry returns nil if another process has the lock.
func lockEntry(path string) (*entry, error) {
	lock := flock.New(path+".lock", flock.SetPermissions(0o600))
	if locked, err := lock.TryLock(); !locked {
		return nil, err
	}
	return &entry{path, lock}, nil
}

func (e *entry) write(r record) error {
	return files.Write(e.path, recordFormat.Encode(&r), files.Private)
}

func (e *entry) close(settled bool) {
	if settled {
		_ = os.Remove(e.path)
	}
	if _ = e.lock.Unlock(); settled {
		_ = os.Remove(e.lock.Path())
	}
}

// Sweep releases the browsers that a crash has left behind, and has a line for each.
func Sweep(ctx context.Context, ledger string) (notes []string) {
	listed, _ := os.ReadDir(ledger) // Mostly there is none.
	// Keys are sent where the records say, so nobody else may have written them.
	if len(listed) == 0 || config.MakePrivate(filepath.Dir(ledger)) != nil || config.MakePrivate(ledger) != nil {
		return nil
	}
	for _, file := range listed {
		if !strings.HasSuffix(file.Name(), ".json") {
			continue
		}
		if left, _ := lockEntry(filepath.Join(ledger, file.Name())); left != nil {
			note, settled := left.sweep(ctx)
			if left.close(settled); note != "" {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

func (e *entry) sweep(ctx context.Context) (note string, settled bool) {
	var r record
	// A record of another version is left for the reins that wrote it.
	if found, err := recordFormat.Read(e.path, &r); !found || err != nil {
		return "", !fault.Is(err, fault.Version)
	}
	if _, known := providers()[r.Provider]; !known {
		return "", false
	}
	ctx, cancel := context.WithTimeout(ctx, sweepTimeout)
	defer cancel()
	account, err := ReadAccount(ctx, r.Provider, "")
	if err == nil && account.Base != r.Base {
		err = fault.New(fault.Usage, "it was rented at another address, %s", r.Base)
	}
	// A command that has no key must not delay the next one that has.
	if err == nil && time.Since(r.Tried) > sweepPause {
		account.Project, r.Tried = r.Project, time.Now()
		if err = account.release(ctx, r.ID); err == nil {
			return fmt.Sprintf("released a %s browser that an earlier session had left", r.Provider), true
		}
	}
	if r.Since.IsZero() {
		r.Since = time.Now()
	}
	if _ = e.write(r); err != nil {
		note = fmt.Sprintf("a %s browser that an earlier session left may still be billed: %s", r.Provider,
			fault.From(err).Message)
	}
	return note, time.Since(r.Since) > longestLife
}
