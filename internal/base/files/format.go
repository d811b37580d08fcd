package files

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"reflect"
	"strings"

	"github.com/reins/reins/internal/base/fault"
)

// Format is a kind of JSON file that reins stores, with a "version" at its top.
type Format struct {
	// What completes "FILE is not …", and Repair is the hint that follows.
	What, Repair string
	Version      int
	// Oldest, if set, is the earliest version that has the same shape, and so is read too.
	Oldest int
	// Mismatch is the code for a file of another version, if that is not fault.Invalid.
	Mismatch fault.Code
	// VersionOptional is for a format that other programs write too, without a version.
	VersionOptional bool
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
	case head.Version == 0 && !f.VersionOptional:
		err = errors.New("it has no version")
	case head.Version != 0 && (head.Version > f.Version || head.Version < cmp.Or(f.Oldest, f.Version)):
		return fault.New(cmp.Or(f.Mismatch, fault.Invalid), "%s is of version %d, and this reins reads version %d",
			name, head.Version, f.Version).WithHint("update reins")
	default:
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return f.Malformed(name, data, err)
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

// Malformed gives the line and the column of an error in JSON. It quotes nothing, since a value may be a secret.
func (f Format) Malformed(name string, data []byte, err error) error {
	var offset int64
	var cause string
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset, cause = syntax.Offset, "this is not valid JSON"
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		kind, _, _ := strings.Cut(wrong.Value, " ")
		offset, cause = wrong.Offset, strings.TrimSuffix("a JSON "+kind+" is wrong here, for "+wrong.Field, ", for ")
	} else {
		return f.Damaged(name, err.Error())
	}
	before := data[:min(int(offset), len(data))]
	line, column := bytes.Count(before, []byte("\n"))+1, max(len(before)-bytes.LastIndexByte(before, '\n')-1, 1)
	return fault.New(fault.Invalid, "%s:%d:%d: %s, so it is not %s", name, line, column, cause, f.What).
		WithHint("%s", f.Repair)
}

// Encode returns a struct of plain values as indented JSON, with the format's version in its Version field.
func (f Format) Encode(value any) []byte {
	reflect.ValueOf(value).Elem().FieldByName("Version").SetInt(int64(f.Version))
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // Plain values always encode.
	return encoded.Bytes()
}
