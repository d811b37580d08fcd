package visual

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/files"
)

// replacement changes several files together: all are written aside first, then renamed, and put back if anything fails.
type replacement struct{ swaps []swap }

type swap struct {
	// draft is empty for a file that is to go, and kept for one that was not there.
	path, draft, kept string
	done              bool
}

func (r *replacement) stage(path string, data []byte) error {
	draft, err := files.Draft(path)
	if err != nil {
		return err
	}
	r.swaps = append(r.swaps, swap{path: path, draft: draft.Name()})
	_, err = draft.Write(data)
	return unwritable(path, errors.Join(err, draft.Chmod(0o644), draft.Sync(), draft.Close()))
}

func (r *replacement) remove(paths ...string) {
	for _, path := range paths {
		r.swaps = append(r.swaps, swap{path: path})
	}
}

func unwritable(path string, err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.Failed, "cannot replace %s, so nothing was approved: %s", path, files.Cause(err)).WithHint("make its folder writable")
}

func (r *replacement) commit() error {
	for i := range r.swaps {
		each := &r.swaps[i]
		if _, err := os.Stat(each.path); err == nil {
			each.kept = filepath.Join(filepath.Dir(each.path), ".reins-was-"+filepath.Base(each.path))
			if err := files.Publish(each.path, each.kept, 0o644); err != nil {
				return err
			}
		}
		var err error
		if each.draft != "" {
			err = os.Rename(each.draft, each.path)
		} else if each.kept != "" {
			err = os.Remove(each.path)
		}
		if each.done = err == nil; err != nil {
			return unwritable(each.path, err)
		}
	}
	return nil
}

// end clears up, and unless the change is to stay, undoes it. Nothing more can be done about a failure here.
func (r *replacement) end(stays bool) {
	for _, each := range r.swaps {
		if each.done && !stays && each.kept != "" {
			_ = os.Rename(each.kept, each.path)
		} else if each.done && !stays {
			_ = os.Remove(each.path)
		}
		// The folder goes only if it is empty.
		for _, left := range []string{each.draft, each.kept, filepath.Dir(each.path)} {
			_ = os.Remove(left)
		}
	}
}
