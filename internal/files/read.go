package files

import (
	"errors"
	"os"

	"github.com/reins/reins/internal/fault"
)

// ReadFile is ReadText for a path. It refuses a pipe or a device, which might never end.
func ReadFile(path string, limit int) (string, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a regular file")
	}
	var file *os.File
	if err == nil {
		file, err = os.Open(path)
	}
	if err != nil {
		return "", fault.New(fault.Invalid, "cannot read %s: %s", path, Cause(err)).WithHint("a relative path starts from the current folder")
	}
	defer file.Close()
	return ReadText(file, path, limit)
}
