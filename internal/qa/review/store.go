// Package review compares a suite's screenshots with their baselines, keeps the outcome as
// a build, and lets a person, and nobody else, decide on the differences.
package review

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

const (
	buildFile    = "build.json"
	largestBuild = 64 << 20
)

// Store is the builds of a project.
type Store struct {
	// Root is the project's folder, from which the paths in a build start.
	Root string
}

func (s Store) folder() string { return filepath.Join(s.Root, baseline.BuildsFolder) }

func (s Store) file(id int, name string) string {
	return filepath.Join(s.folder(), strconv.Itoa(id), name)
}

// ids lists the builds from the newest, with those that are still running.
func (s Store) ids() (ids []int) {
	entries, _ := os.ReadDir(s.folder()) // There may be none yet.
	for _, entry := range entries {
		if id, err := strconv.Atoi(entry.Name()); err == nil && id > 0 && entry.IsDir() {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b int) int { return b - a })
	return ids
}

func (s Store) finished() []int {
	return slices.DeleteFunc(s.ids(), func(id int) bool {
		_, err := os.Stat(s.file(id, buildFile))
		return err != nil
	})
}

// lock also rolls back what its last holder left unfinished.
func (s Store) lock(ctx context.Context) (unlock func(), err error) {
	if err := files.Write(filepath.Join(s.folder(), ".gitignore"), []byte("*\n"), files.Ordinary); err != nil {
		return nil, err
	}
	if unlock, err = files.Lock(ctx, filepath.Join(s.folder(), "builds")); err != nil {
		return nil, err
	} else if err := s.rollBack(); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// reserve gives a new build its number and its folder.
func (s Store) reserve(ctx context.Context) (int, error) {
	unlock, err := s.lock(ctx)
	if err != nil {
		return 0, err
	}
	defer unlock()
	id := append(s.ids(), 0)[0] + 1
	if err := os.Mkdir(s.file(id, ""), files.Folder); err != nil {
		return 0, fault.New(fault.Failed, "cannot make %s: %s", s.file(id, ""), files.Cause(err)).
			WithHint("run it in a folder that is writable")
	}
	return id, nil
}

// prune deletes all but the latest builds.
func (s Store) prune(keep int) {
	ids := s.ids()
	for _, id := range ids[min(keep, len(ids)):] {
		_ = os.RemoveAll(s.file(id, "")) // The next build tries again.
	}
}

// Read gives a build, or for 0 the latest.
func (s Store) Read(id int) (*Build, error) {
	if err := s.Recover(context.Background()); err != nil {
		return nil, err
	}
	return s.read(id)
}

var buildFormat = files.Format{
	What: "a build of reins", Repair: "delete its folder, and build again", Version: buildVersion,
}

func (s Store) read(id int) (*Build, error) {
	if id == 0 {
		if id = append(s.finished(), 0)[0]; id == 0 {
			return nil, fault.New(fault.NotFound, "there is no build in this folder yet").WithHint("run `visual build` first")
		}
	}
	path := s.file(id, buildFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.NotFound, "there is no build %d", id).
			WithHint("only the latest are kept; leave the number out for the last")
	}
	text, err := files.ReadFile(path, largestBuild)
	if err != nil {
		return nil, err
	}
	var build Build
	if err := buildFormat.Decode(path, []byte(text), &build); err != nil {
		return nil, err
	} else if slices.Contains(build.Checks, nil) {
		return nil, buildFormat.Damaged(path, "a check is empty")
	}
	// A build may have been copied from CI, under any number.
	build.ID = id
	if at := slices.IndexFunc(build.Checks, func(check *Check) bool { return !check.isValid() }); at >= 0 {
		return nil, fault.New(fault.Invalid, "%s: check %d names a file outside the baselines", path, at+1).
			WithHint("delete its folder, and build again")
	}
	return &build, nil
}

func (s Store) write(build *Build) error {
	return files.Write(s.file(build.ID, buildFile), buildFormat.Encode(build), files.Ordinary)
}

// change edits a build while no other process can.
func (s Store) change(ctx context.Context, id int, edit func(*Build) error) (*Build, error) {
	return s.holding(ctx, id, func(build *Build) error {
		if err := edit(build); err != nil {
			return err
		}
		return s.write(build)
	})
}

// holding calls work with a build that no other process can change meanwhile.
func (s Store) holding(ctx context.Context, id int, work func(*Build) error) (*Build, error) {
	build, err := s.Read(id)
	if err != nil {
		return nil, err
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if build, err = s.read(build.ID); err == nil {
		err = work(build)
	}
	return build, err
}
