package files

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// Edit changes a text file that a person keeps, while no other reins can. Change gets what ReadFile would, or
// nothing for a new file. The file keeps its encoding, and each line that stays keeps its line end.
func Edit(ctx context.Context, path string, limit int, change func(text string) (string, error)) error {
	if err := os.MkdirAll(filepath.Dir(path), Folder); err != nil {
		return writeFailure(path, err)
	}
	unlock, err := Lock(ctx, path)
	if err != nil {
		return err
	}
	defer unlock()
	var data []byte
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		if data, err = readFileBytes(path, limit); err != nil {
			return err
		}
	}
	before, err := decode(data, path)
	if err != nil {
		return err
	}
	after, err := change(withLF(before))
	if err != nil {
		return err
	}
	encoded, err := encodingOf(data).NewEncoder().String(withLineEndsOf(before, after))
	if err != nil {
		return writeFailure(path, err)
	}
	return WriteDurably(path, []byte(encoded), Ordinary)
}

func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return unicode.UTF8
}

// withLineEndsOf gives the lines of after, which end in LF, the ends of the same lines of before.
// A new line ends as the one above it does.
func withLineEndsOf(before, after string) string {
	ends := regexp.MustCompile(`\r\n|\r|\n`).FindAllString(before, -1)
	was, lines := strings.Split(withLF(before), "\n"), strings.Split(after, "\n")
	// Lines are counted from the top up to the first that differs, and from the bottom after it.
	same := 0
	for same < min(len(was), len(lines)) && was[same] == lines[same] {
		same++
	}
	var text strings.Builder
	for i, line := range lines[:len(lines)-1] {
		at := i
		if i >= same {
			at = max(i+len(was)-len(lines), same-1, 0)
		}
		end := ""
		if len(ends) > 0 {
			end = ends[min(at, len(ends)-1)]
		}
		text.WriteString(line + cmp.Or(end, "\n"))
	}
	return text.String() + lines[len(lines)-1]
}
