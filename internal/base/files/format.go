package files

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"github.com/reins/reins/internal/base/fault"
)

// Format is a kind of JSON file that reins stores, with a "version" at its top.
type Format struct {
	// What completes "FILE is not …", and Repair is the hint that follows.
	What, Repair string
	Version      int
	// Mismatch is the code for a file of another version, if that is not fault.Invalid.
	Mismatch fault.Code
}

// Decode reads the version first. A later version may have another shape, and must not be taken for a damaged
// file, which the hint would have its owner delete.
func (f Format) Decode(name string, data []byte, into any) error {
	var head struct {
		Version int `json:"version"`
	}
	err := json.Unmarshal(data, &head)
	switch {
	case err != nil:
	case head.Version == 0:
		err = errors.New("it has no version")
	case head.Version != f.Version:
		return fault.New(cmp.Or(f.Mismatch, fault.Invalid), "%s is of version %d, and this reins reads version %d",
			name, head.Version, f.Version).WithHint("update reins")
	default:
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return f.Damaged(name, err.Error())
	}
	return nil
}

// Damaged is the error for a file that is not of this format.
func (f Format) Damaged(name, cause string) error {
	return fault.New(fault.Invalid, "%s is not %s: %s", name, f.What, cause).WithHint("%s", f.Repair)
}

// Read decodes a file that only reins writes, and reports whether it exists.
func (f Format) Read(path string, into any) (found bool, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return true, fault.New(fault.Invalid, "cannot read %s: %s", path, Cause(err)).WithHint("%s", f.Repair)
	}
	return true, f.Decode(path, data, into)
}
