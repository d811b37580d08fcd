package qa

import (
	"os"

	"github.com/reins/reins/internal/base/files"
)

func asset(name string) []byte {
	data, _ := assets.ReadFile("assets/" + name) // It is embedded.
	return data
}

// Schema is the JSON Schema of a suite.
func Schema() []byte { return asset("suite.schema.json") }

// WriteStarter writes a first suite, and never over a file.
func WriteStarter(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return invalid("%s exists already", path).WithHint("name another file")
	}
	starter := asset("starter.yaml")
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
