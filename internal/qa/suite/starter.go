package suite

import (
	_ "embed"
	"os"

	"github.com/reins/reins/internal/base/files"
)

//go:embed starter.yaml
var starterSuite string

// Schema is the JSON Schema of a suite.
//
//go:embed suite.schema.json
var Schema string

// WriteStarter writes a first suite, and never over a file.
func WriteStarter(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return Invalid("%s exists already", path).WithHint("name another file")
	}
	starter := []byte(starterSuite)
	if isJSON(path) {
		root, err := parseDocument(path, string(starter))
		if err != nil {
			return err
		}
		if starter, err = encodeDocument(path, root); err != nil {
			return err
		}
	}
	return files.Write(path, starter, files.Ordinary)
}
