package scene

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/reins/reins/internal/artifact/pixels"
	"github.com/reins/reins/internal/base/files"
)

const largestRecord = 100 << 20

// RecordPath names the record beside a screenshot. It does not end in .json, so it is never taken for a suite.
func RecordPath(screenshot string) string {
	return strings.TrimSuffix(screenshot, ".png") + ".elements"
}

// Read gives nil if there is no such screenshot. One without a record has no elements.
func Read(path string) (*Scene, error) {
	screenshot, missing, err := pixels.ReadFile(path)
	if missing {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	read := &Scene{PNG: screenshot, Record: Record{Scale: 1}}
	if _, err := os.Stat(RecordPath(path)); errors.Is(err, fs.ErrNotExist) {
		return read, nil
	}
	text, err := files.ReadFile(RecordPath(path), largestRecord)
	if err == nil {
		err = read.decodeRecord(text, RecordPath(path))
	}
	return read, err
}

// Files are its two files, by their paths.
func (s *Scene) Files(path string) map[string][]byte {
	return map[string][]byte{path: s.PNG, RecordPath(path): s.encodeRecord()}
}

// Write writes both.
func (s *Scene) Write(path string) error {
	if err := files.Write(RecordPath(path), s.encodeRecord(), files.Ordinary); err != nil {
		return err
	}
	return files.Write(path, s.PNG, files.Ordinary)
}

// Remove deletes both, as far as they exist.
func Remove(path string) {
	_ = os.Remove(path)
	_ = os.Remove(RecordPath(path))
}
