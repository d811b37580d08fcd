// Package files reads what people wrote and writes what they keep: bounded,
// tolerant of encodings, and atomic.
package files

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/reins/reins/internal/fault"
)

// Write replaces path with data, creating its folder. Readers never see half a file.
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
	// A rename would put a plain file in the place of a device or a pipe.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errIrregular
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), ".reins-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	if _, err = io.Copy(temporary, source); err == nil && durably {
		err = temporary.Sync()
	}
	if err = errors.Join(err, temporary.Chmod(mode), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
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

// ReadText reads at most limit bytes as text with LF line ends. It accepts UTF-8,
// with or without a byte order mark, and the UTF-16 that PowerShell writes.
func ReadText(source io.Reader, name string, limit int) (string, error) {
	data, err := io.ReadAll(io.LimitReader(source, int64(limit)+1))
	if err != nil {
		return "", fault.New(fault.Invalid, "cannot read %s: %s", name, Cause(err))
	}
	if len(data) > limit {
		return "", fault.New(fault.TooLarge, "%s is larger than the limit of %d bytes", name, limit).WithHint("check that it is the one you meant, or split it")
	}
	text := decode(data)
	line := 0
	for content := range strings.Lines(text) {
		if line++; !utf8.ValidString(content) {
			return "", fault.New(fault.Invalid, "%s:%d: the text is not UTF-8", name, line).WithHint("save it as UTF-8")
		}
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), nil
}

func decode(data []byte) string {
	var order binary.ByteOrder
	switch {
	case len(data) < 2:
		return string(data)
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0:
		order = binary.LittleEndian
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0:
		order = binary.BigEndian
	default:
		return strings.TrimPrefix(string(data), "\ufeff")
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return strings.TrimPrefix(string(utf16.Decode(units)), "\ufeff")
}
