package launch

import (
	"path/filepath"
	"runtime"

	"github.com/reins/reins/internal/base/config"
)

// PinnedVersion is the release of Chrome for Testing that reins downloads.
const PinnedVersion = "157.0.8103.50"

// Build is the pinned headless shell, or the pinned full Chrome, for this machine.
type Build struct{ Full bool }

// platform is Chrome for Testing's name for this machine, or "" if it has no build for it.
func platform() string {
	return map[string]string{
		"linux/amd64": "linux64", "linux/arm64": "linux-arm64", "darwin/amd64": "mac-x64", "darwin/arm64": "mac-arm64",
		"windows/amd64": "win64",
	}[runtime.GOOS+"/"+runtime.GOARCH]
}

func (b Build) product() string {
	if b.Full {
		return "chrome"
	}
	return "chrome-headless-shell"
}

func (b Build) String() string { return b.product() + " " + PinnedVersion }

func (b Build) command() string {
	if b.Full {
		return "reins install --full"
	}
	return "reins install"
}

// TopFolder is the one folder in the build's zip.
func (b Build) TopFolder() string { return b.product() + "-" + platform() }

// Archive is the zip's path on a mirror.
func (b Build) Archive() string {
	return PinnedVersion + "/" + platform() + "/" + b.TopFolder() + ".zip"
}

// Program is the executable's path inside the top folder.
func (b Build) Program() string {
	if b.Full && runtime.GOOS == "darwin" {
		return "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing"
	}
	if runtime.GOOS == "windows" {
		return b.product() + ".exe"
	}
	return b.product()
}

func browsersFolder() string { return filepath.Join(config.CacheFolder(), "browsers") }

func (b Build) folder() string {
	return filepath.Join(browsersFolder(), b.TopFolder()+"-"+PinnedVersion)
}

// Executable is where the build is once it is installed.
func (b Build) Executable() string { return filepath.Join(b.folder(), b.Program()) }

// Installed needs no lock, because a build's folder appears whole or not at all.
func (b Build) Installed() bool { return firstOf(b.Executable()) != "" }
