package review

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

const (
	// undoFolder holds a replacement's files while it is under way. It lies among the builds, which git ignores.
	undoFolder = "undo"
	undoFile   = "undo.json"
)

var undoFormat = files.Format{
	What: "a list of changes to undo", Repair: "take the baselines from git, and delete that folder", Version: 1,
}

// replacement changes several files together. What they held is kept, and listed in the undo file, before the first
// is touched. Removing that file commits the change, so after a kill the next command finds it and puts all back.
type replacement struct {
	store   Store
	Version int    `json:"version"`
	Swaps   []swap `json:"swaps"`
}

// swap is one file, by its path from the project's folder. A digest is empty where there is no file.
type swap struct {
	Path   string `json:"path"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

func (s Store) undoPath(name string) string { return filepath.Join(s.folder(), undoFolder, name) }

// copyPath is where the old or the new content of the nth file waits.
func (r *replacement) copyPath(n int, side string) string {
	return r.store.undoPath(strconv.Itoa(n) + side)
}

func digestOf(data []byte) string {
	if data == nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// readIfThere gives nil for a file that does not exist.
func readIfThere(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fault.New(fault.Failed, "cannot read %s: %s", path, files.Cause(err)).WithHint("make it readable")
	}
	return data, nil
}

// stage notes a file's new content, or for nil its removal.
func (r *replacement) stage(path string, data []byte) error {
	old, err := readIfThere(path)
	relative, _ := filepath.Rel(r.store.Root, path) // It was made from the root.
	for side, content := range map[string][]byte{".old": old, ".new": data} {
		if err == nil && content != nil {
			err = files.WriteDurably(r.copyPath(len(r.Swaps), side), content, files.Private)
		}
	}
	r.Swaps = append(r.Swaps, swap{filepath.ToSlash(relative), digestOf(old), digestOf(data)})
	return err
}

// commit needs the store's lock. After a failure the caller rolls back.
func (r *replacement) commit() error {
	err := files.WriteDurably(r.store.undoPath(undoFile), undoFormat.Encode(r), files.Ordinary)
	for i := 0; i < len(r.Swaps) && err == nil; i++ {
		err = r.put(i, ".new", r.Swaps[i].After)
	}
	if err == nil {
		err = os.Remove(r.store.undoPath(undoFile))
	}
	if err != nil {
		return fault.From(err).Prefixed("nothing was decided: ")
	}
	return nil
}

// put gives the nth file one side's content.
func (r *replacement) put(n int, side, digest string) error {
	path := filepath.Join(r.store.Root, r.Swaps[n].Path)
	if digest == "" {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fault.New(fault.Failed, "cannot remove %s: %s", path, files.Cause(err)).WithHint("make its folder writable")
		}
		_ = os.Remove(filepath.Dir(path)) // It fails unless it is empty.
		return nil
	}
	data, err := readIfThere(r.copyPath(n, side))
	if err == nil && digestOf(data) != digest {
		err = fault.New(fault.Invalid, "the copy of %s is damaged", path).
			WithHint("take it from git, and delete %s", r.store.undoPath(""))
	}
	if err != nil {
		return err
	}
	return files.WriteDurably(path, data, files.Ordinary)
}

// rollBack undoes a replacement that was not committed, if there is one, and clears up. It needs the store's lock.
func (s Store) rollBack() error {
	r := replacement{store: s}
	_, err := undoFormat.Read(s.undoPath(undoFile), &r)
	for i, each := range r.Swaps {
		// The folder may have come with a checkout.
		if err != nil || !filepath.IsLocal(each.Path) || !baseline.IsReviewed(filepath.Clean(each.Path)) {
			continue
		}
		path := filepath.Join(s.Root, each.Path)
		files.RemoveDrafts(filepath.Dir(path))
		// A file that somebody has changed since is theirs.
		if now, _ := readIfThere(path); digestOf(now) == each.After || now == nil && each.Before == "" {
			err = r.put(i, ".old", each.Before)
		}
	}
	if err != nil {
		return err
	}
	_ = os.Remove(s.undoPath(undoFile)) // It goes first, so that a kill here cannot leave it without its copies.
	return os.RemoveAll(s.undoPath(""))
}

// Recover rolls back a decision that was killed half-way. Whatever reads baselines or builds calls it first.
func (s Store) Recover(ctx context.Context) error {
	if !files.IsFolder(s.undoPath("")) {
		return nil
	}
	unlock, err := s.lock(ctx)
	if err == nil {
		unlock()
	}
	return err
}
