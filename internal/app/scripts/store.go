// Package scripts keeps named lists of commands with parameters, runs them, and keeps a history of the runs.
package scripts

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

const (
	fileVersion = 1
	mostScripts = 500
	keptRuns    = 30
)

// Script is one stored script.
type Script struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Params      []Param  `json:"params"`
	Steps       []string `json:"steps"`
	// Source is the steps as they were written, if that was with comments or blank lines.
	Source string `json:"source,omitempty"`
	// Revision counts its edits, so that a writer can tell that it has seen the latest.
	Revision int `json:"revision"`
	// Owner is the name of the key that made it. It is empty for the user's own.
	Owner string `json:"owner,omitempty"`
}

// Param is a ${name} in the steps. Without a default it must be given.
type Param struct {
	Name    string  `json:"name"`
	Default *string `json:"default,omitempty"`
}

// Run is one entry of a script's history.
type Run struct {
	ID      int       `json:"id"`
	Script  string    `json:"script"`
	Started time.Time `json:"started"`
	// By is the name of the caller's key, if there was one.
	By       string    `json:"by,omitempty"`
	Trial    bool      `json:"trial"`
	OK       bool      `json:"ok"`
	Duration int64     `json:"duration_ms"`
	Steps    []StepRun `json:"steps,omitempty"`
	// Values and Page are kept of a run that failed.
	Values map[string]string `json:"values,omitempty"`
	Page   string            `json:"page,omitempty"`

	failure error
	notice  string
}

// StepRun is a step as it was written, and what it printed.
type StepRun struct {
	Step string `json:"step"`
	// Status is ok, failed or skipped.
	Status   string `json:"status"`
	Output   string `json:"output"`
	Duration int64  `json:"duration_ms"`
}

// record is a script's file.
type record struct {
	Version int `json:"version"`
	Script
	Runs []Run `json:"runs"`
}

// store is the folder of scripts.
type store string

func openStore() (store, error) {
	folder, err := config.DataFolder()
	return store(filepath.Join(folder, "scripts")), err
}

func (s store) path(name string) string {
	return filepath.Join(string(s), strings.ToLower(name)+".json")
}

func (s store) names() (names []string) {
	entries, _ := os.ReadDir(string(s)) // Before the first script there is no folder.
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".json"); ok {
			names = append(names, name)
		}
	}
	return names
}

var fileFormat = files.Format{What: "a script", Repair: "restore its file, or delete it", Version: fileVersion}

func (s store) read(name string) (stored record, err error) {
	if err := config.ValidateName("script", name); err != nil {
		return stored, err
	}
	data, err := os.ReadFile(s.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return stored, fault.New(fault.NotFound, "there is no script %s", name).WithHint("`script list` shows them")
	} else if err != nil {
		return stored, fault.New(fault.Invalid, "the script %s cannot be read: %s", name, files.Cause(err))
	}
	err = fileFormat.Decode("the file of "+name, data, &stored)
	return stored, err
}

// change rewrites or deletes a script under the store's lock. The callback gets the error if the script
// could not be read.
func (s store) change(
	ctx context.Context, name string, change func(stored *record, readErr error) (keep bool, err error),
) error {
	unlock, err := files.Lock(ctx, filepath.Join(string(s), "scripts"))
	if err != nil {
		return err
	}
	defer unlock()
	stored, err := s.read(name)
	if fault.Is(err, fault.Usage) {
		return err
	}
	if keep, err := change(&stored, err); err != nil {
		return err
	} else if !keep {
		return os.Remove(s.path(name))
	}
	return files.Write(s.path(name), fileFormat.Encode(&stored), files.Private)
}

// requireRevision refuses a caller who names another revision than the stored one.
func (s Script) requireRevision(seen *int) error {
	if seen != nil && *seen != s.Revision {
		return fault.New(fault.Stale, "somebody has changed the script %s since you read it, so nothing was done", s.Name).
			WithHint("keep a copy of your changes, and read it again")
	}
	return nil
}
