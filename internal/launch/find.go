package launch

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/reins/reins/internal/fault"
)

// A headless shell starts in a quarter of the time, so it comes first where no window is wanted.
var (
	shellNames  = []string{"chrome-headless-shell", "chromium-headless-shell", "headless_shell"}
	chromeNames = []string{"google-chrome-stable", "google-chrome", "chromium", "chromium-browser", "chrome", "microsoft-edge"}
)

// Find returns the browser to run: explicit if given, else the best one on PATH or in the usual places.
func Find(explicit string, headed bool) (string, error) {
	if explicit != "" {
		path, err := exec.LookPath(explicit)
		if err != nil {
			return "", fault.New(fault.Launch, "the browser %s does not exist or is not executable", explicit).
				WithHint("correct --executable-path (or REINS_EXECUTABLE_PATH), or leave it out to let reins find one")
		}
		return filepath.Abs(path)
	}
	var candidates []string
	if !headed {
		candidates = append(candidates, shellNames...)
		candidates = append(candidates, "/usr/lib/chromium/chromium-headless-shell")
	}
	candidates = append(candidates, chromeNames...)
	for _, candidate := range append(candidates, usualPlaces()...) {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	remedy := "install Chrome (on Debian: apt-get install chromium-headless-shell)"
	if headed {
		remedy = "--headed needs a full Chrome (on Debian: apt-get install chromium)"
	}
	return "", fault.New(fault.Launch, "no Chrome or Chromium was found on PATH or in the usual places").
		WithHint("%s, or name one with --executable-path", remedy)
}

func usualPlaces() []string {
	if runtime.GOOS != "darwin" {
		return []string{"/opt/google/chrome/chrome", "/usr/lib/chromium/chromium", "/snap/bin/chromium"}
	}
	home, _ := os.UserHomeDir()
	var places []string
	for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
		inside := filepath.Join("Applications", app+".app", "Contents", "MacOS", app)
		places = append(places, filepath.Join("/", inside), filepath.Join(home, inside))
	}
	return places
}
