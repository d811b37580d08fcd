package baseline

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/reins/reins/internal/artifact/pixels"
	"github.com/reins/reins/internal/base/files"
)

const largestMap = 100 << 20

// MapPath names the element map beside a screenshot. It does not end in .json, so it is never taken for a suite.
func MapPath(screenshot string) string {
	return strings.TrimSuffix(screenshot, ".png") + ".elements"
}

// Read gives nil if there is no such screenshot. One without an element map has no elements.
func Read(path string) (*Screenshot, error) {
	screenshot, missing, err := pixels.ReadFile(path)
	if missing {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	read := &Screenshot{PNG: screenshot, Map: ElementMap{Scale: 1}}
	if _, err := os.Stat(MapPath(path)); errors.Is(err, fs.ErrNotExist) {
		return read, nil
	}
	text, err := files.ReadFile(MapPath(path), largestMap)
	if err == nil {
		err = read.decodeMap(text, MapPath(path))
	}
	return read, err
}

// Files returns the contents of the PNG and of its element map, by path.
func (s *Screenshot) Files(path string) map[string][]byte {
	return map[string][]byte{path: s.PNG, MapPath(path): s.encodeMap()}
}

// Write writes the PNG and its element map. A PNG without a map may lie anywhere, so it is marked as a baseline.
func (s *Screenshot) Write(path string) error {
	if s.Map.Scale == 0 {
		return files.Write(path, Marked(s.PNG), files.Ordinary)
	}
	if err := files.Write(MapPath(path), s.encodeMap(), files.Ordinary); err != nil {
		return err
	}
	return files.Write(path, s.PNG, files.Ordinary)
}

// Remove deletes a screenshot and its element map, if they exist.
func Remove(path string) {
	_ = os.Remove(path)
	_ = os.Remove(MapPath(path))
}
