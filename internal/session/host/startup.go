package host

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/launch"
)

// initScripts reads --init-script here, so that a wrong path fails before a browser starts.
func (h *Host) initScripts() (sources []string, err error) {
	const largest = 4 << 20
	for _, path := range h.Settings.Paths("init-script") {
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
func (h *Host) downloadFolder() (string, error) {
	folder := h.Settings.Text("download-path")
	if folder == "" {
		return "", nil
	}
	if err := os.MkdirAll(folder, files.Folder); err != nil {
		return "", fault.New(fault.Invalid, "--download-path: cannot make the folder %s: %s", folder, files.Cause(err)).
			WithHint("name a writable folder")
	}
	return folder, nil
}

// Installer downloads browsers, and shows its progress at a terminal.
func (h *Host) Installer() launch.Installer {
	installer := launch.Installer{
		Mirror: h.Settings.Text("download-url"),
		Note:   func(text string) { fmt.Fprintln(h.Err, "note: "+display.Printable(text)) },
	}
	// A bar would fill a log, or an agent's context, with redrawn lines.
	if file, ok := h.Err.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		installer.Progress = func(size int64) io.WriteCloser {
			return progressbar.NewOptions64(size, progressbar.OptionSetWriter(file), progressbar.OptionShowBytes(true),
				progressbar.OptionShowCount(), progressbar.OptionSetWidth(20), progressbar.OptionThrottle(100*time.Millisecond),
				progressbar.OptionClearOnFinish())
		}
	}
	return installer
}
