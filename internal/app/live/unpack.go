package live

import (
	"embed"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

//go:embed extension
var extension embed.FS

// Unpack writes the extension into a folder that is new, empty or holds an earlier version of it.
func Unpack(folder string) error {
	var manifest struct {
		Name string `json:"name"`
	}
	if present, _ := os.ReadDir(folder); len(present) > 0 {
		encoded, _ := os.ReadFile(filepath.Join(folder, "manifest.json")) // Without one it is not ours.
		if json.Unmarshal(encoded, &manifest) != nil || manifest.Name != "reins" {
			return fault.New(fault.Usage, "%s holds other files", folder).
				WithHint("name a new folder, such as %s", filepath.Join(folder, "reins-extension"))
		}
	}
	entries, _ := extension.ReadDir("extension") // It is embedded.
	for _, entry := range entries {
		content, _ := extension.ReadFile("extension/" + entry.Name())
		if err := files.Write(filepath.Join(folder, entry.Name()), content, files.Ordinary); err != nil {
			return err
		}
	}
	return nil
}
