package pixels

import (
	"errors"
	"io/fs"
	"os"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

// ReadFile reads an image file. A missing file is an error, and also sets missing.
func ReadFile(path string) (data []byte, missing bool, err error) {
	const largest = 200 << 20
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > largest) {
		return nil, false, fault.New(fault.Invalid, "%s is not a regular file of at most %d bytes", path, largest).
			WithHint("put a picture that reins wrote in its place")
	}
	if data, err = os.ReadFile(path); err != nil {
		return nil, errors.Is(err, fs.ErrNotExist), fault.New(fault.Invalid, "cannot read %s: %s", path, files.Cause(err)).
			WithHint("make it readable")
	}
	return data, false, nil
}
