package files

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reins/reins/internal/base/fault"
)

// ReadText reads at most limit bytes as text with LF line ends. It takes UTF-8, or what a byte order mark names.
func ReadText(source io.Reader, name string, limit int) (string, error) {
	data, err := readBytes(source, name, limit)
	if err != nil {
		return "", err
	}
	text, err := decode(data, name)
	return withLF(text), err
}

// ReadFile is ReadText for a path. It refuses a pipe or a device, which might never end.
func ReadFile(path string, limit int) (string, error) {
	data, err := readFileBytes(path, limit)
	if err != nil {
		return "", err
	}
	return ReadText(bytes.NewReader(data), path, limit)
}

func readFileBytes(path string, limit int) ([]byte, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a regular file")
	}
	var file *os.File
	if err == nil {
		file, err = os.Open(path)
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "cannot read %s: %s", path, Cause(err)).
			WithHint("a relative path starts from the current folder")
	}
	defer file.Close()
	return readBytes(file, path, limit)
}

func readBytes(source io.Reader, name string, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(source, int64(limit)+1))
	if err != nil {
		return nil, fault.New(fault.Invalid, "cannot read %s: %s", name, Cause(err))
	}
	if len(data) > limit {
		return nil, fault.New(fault.TooLarge, "%s is larger than the limit of %d bytes", name, limit).
			WithHint("check that it is the one you meant, or split it")
	}
	return data, nil
}

// Decoded converts what a byte order mark names to UTF-8, and drops the mark.
func Decoded(source io.Reader) io.Reader {
	return transform.NewReader(source, unicode.BOMOverride(transform.Nop))
}

func decode(data []byte, name string) (string, error) {
	decoded, _ := io.ReadAll(Decoded(bytes.NewReader(data))) // The decoders replace, and never fail.
	text := string(decoded)
	line := 0
	for content := range strings.Lines(text) {
		if line++; !utf8.ValidString(content) {
			return "", fault.New(fault.Invalid, "%s:%d: the text is not UTF-8", name, line).WithHint("save it as UTF-8")
		}
	}
	return text, nil
}

func withLF(text string) string { return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) }
