// Package files reads what people wrote and writes what they keep: bounded,
// tolerant of encodings, and atomic.
package files

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/base/fault"
)

// The modes of new files and folders, which the umask narrows.
const (
	Ordinary fs.FileMode = 0o666
	Private  fs.FileMode = 0o600
	Folder   fs.FileMode = 0o777
)

// draftPrefix begins the name of a file that is still being written.
const draftPrefix = ".reins-"

// Write replaces path with data, creating its folder. Readers never see half a file. A file that exists keeps its
// owner and its mode, except that it is made Private if that is asked for.
func Write(path string, data []byte, mode fs.FileMode) error {
	return WriteFrom(path, bytes.NewReader(data), mode)
}

// WriteDurably is Write for what cannot be made again. The data is on the disk before it takes the old file's place.
func WriteDurably(path string, data []byte, mode fs.FileMode) error {
	return writeFailure(path, replace(path, bytes.NewReader(data), mode, true))
}

// WriteFrom is Write for a stream.
func WriteFrom(path string, source io.Reader, mode fs.FileMode) error {
	return writeFailure(path, replace(path, source, mode, false))
}

var errIrregular = errors.New("it is not a regular file")

func writeFailure(path string, err error) error {
	if err != nil {
		return fault.New(fault.Failed, "cannot write %s: %s", path, Cause(err)).
			WithHint("choose a place that is writable and has free space")
	}
	return nil
}

func replace(path string, source io.Reader, mode fs.FileMode, durably bool) error {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	old, err := os.Stat(path)
	if err == nil && mode == Private {
		mode &= old.Mode()
	} else if err == nil {
		mode = old.Mode().Perm()
	}
	draft, err := createDraft(path, mode)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if _, err = io.Copy(draft, source); err == nil && durably {
		err = draft.Sync()
	}
	if err == nil && old != nil {
		keepOwner(draft, old)
		err = draft.Chmod(mode)
	}
	if err = errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

func createDraft(path string, mode fs.FileMode) (*os.File, error) {
	// A rename would put a plain file in the place of a device or a pipe.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errIrregular
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, Folder); err != nil {
		return nil, err
	}
	return os.OpenFile(filepath.Join(folder, draftPrefix+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
}

// RemoveDrafts clears away what killed writers have left in a folder. The caller knows that none is at work there.
func RemoveDrafts(folder string) {
	entries, _ := os.ReadDir(folder) // It may not exist.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), draftPrefix) && !entry.IsDir() {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// Cause strips the operation and path from a file error, for messages that name the path themselves.
func Cause(err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return onPath.Err
	}
	if onLink, ok := errors.AsType[*os.LinkError](err); ok {
		return onLink.Err
	}
	return err
}
