package launch

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/files"
)

// usualPort is where a Chrome is looked for last, since one that was given a fixed port notes it nowhere.
const usualPort = "9222"

// FindRunning says where --auto-connect looks: in one profile, in that of one channel, or everywhere.
func FindRunning(profile, channelName string) (*Attach, error) {
	if profile != "" {
		return &Attach{Folders: []string{profile}}, nil
	}
	if channelName != "" {
		known, err := channelNamed(channelName)
		return &Attach{Folders: []string{known.everydayProfile()}}, err
	}
	everywhere := &Attach{Endpoint: usualPort}
	for _, name := range []string{"chrome", "chrome-beta", "chrome-dev", "chrome-canary", "chromium", "msedge"} {
		everywhere.Folders = append(everywhere.Folders, channels[name].everydayProfile())
	}
	return everywhere, nil
}

func (c channel) everydayProfile() string {
	parent, _ := os.UserConfigDir() // Without one, nothing is found there.
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(parent, c.macProfile)
	case "windows":
		return filepath.Join(os.Getenv("LOCALAPPDATA"), c.windowsProfile, "User Data")
	default:
		return filepath.Join(cmp.Or(os.Getenv("CHROME_CONFIG_HOME"), parent), c.linuxProfile)
	}
}

// activeEndpoints reads the profiles' port files. Their sockets are dialled directly, since in approval mode each
// connection prompts the user.
func activeEndpoints(profiles []string) (endpoints []url.URL) {
	for _, profile := range profiles {
		text, _ := files.ReadFile(filepath.Join(profile, "DevToolsActivePort"), 1<<10) // Most have none.
		if lines := strings.Fields(text); len(lines) == 2 && strings.HasPrefix(lines[1], "/devtools/browser") {
			if _, err := strconv.ParseUint(lines[0], 10, 16); err == nil {
				endpoints = append(endpoints, url.URL{Scheme: "ws", Host: "127.0.0.1:" + lines[0], Path: lines[1]})
			}
		}
	}
	return endpoints
}
