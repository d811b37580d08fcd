package cli

import (
	"os"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

// initScripts reads --init-script here, so that a wrong path fails before a browser starts.
func (a *app) initScripts() (sources []string, err error) {
	const largest = 4 << 20
	for _, path := range a.settings.Paths("init-script") {
		source, err := files.ReadFile(path, largest)
		if err != nil {
			return nil, fault.From(err).Prefixed("--init-script: ")
		}
		// The name is what a stack trace shows.
		sources = append(sources, source+"\n//# sourceURL="+strings.ReplaceAll(path, " ", "%20"))
	}
	return sources, nil
}

// downloadFolder makes --download-path now, since a download would find it unusable only when it is too late.
func (a *app) downloadFolder() (string, error) {
	folder := a.settings.Text("download-path")
	if folder == "" {
		return "", nil
	}
	if err := os.MkdirAll(folder, files.Folder); err != nil {
		return "", fault.New(fault.Invalid, "--download-path: cannot make the folder %s: %s", folder, files.Cause(err)).WithHint("name a writable folder")
	}
	return folder, nil
}
