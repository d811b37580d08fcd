package launch

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
)

// channel is where one kind of browser installs itself.
type channel struct {
	commands []string
	macApp   string
	// The everyday profile's folder on each system.
	linuxProfile, macProfile, windowsProfile string
}

var channels = map[string]channel{
	"chrome": {
		[]string{"google-chrome-stable", "google-chrome", "chrome"}, "Google Chrome", "google-chrome", "Google/Chrome",
		"Google/Chrome",
	},
	"chrome-beta": {
		[]string{"google-chrome-beta"}, "Google Chrome Beta", "google-chrome-beta", "Google/Chrome Beta",
		"Google/Chrome Beta",
	},
	"chrome-dev": {
		[]string{"google-chrome-unstable"}, "Google Chrome Dev", "google-chrome-unstable", "Google/Chrome Dev",
		"Google/Chrome Dev",
	},
	"chrome-canary": {
		[]string{"google-chrome-canary"}, "Google Chrome Canary", "google-chrome-canary", "Google/Chrome Canary",
		"Google/Chrome SxS",
	},
	"chromium": {[]string{"chromium", "chromium-browser"}, "Chromium", "chromium", "Chromium", "Chromium"},
	"msedge": {
		[]string{"microsoft-edge", "microsoft-edge-stable"}, "Microsoft Edge", "microsoft-edge", "Microsoft Edge",
		"Microsoft/Edge",
	},
}

func (c channel) places() []string {
	if runtime.GOOS == "windows" {
		return append(onWindows(c.macApp), c.commands...)
	} else if runtime.GOOS != "darwin" {
		return c.commands
	}
	home, _ := os.UserHomeDir()
	inside := filepath.Join("Applications", c.macApp+".app", "Contents", "MacOS", c.macApp)
	return slices.Concat(c.commands, []string{filepath.Join("/", inside), filepath.Join(home, inside)})
}

// onWindows returns the install paths for the current user and for all users.
func onWindows(app string) (places []string) {
	inside := map[string]string{
		"Google Chrome Canary": `Google\Chrome SxS\Application\chrome.exe`, "Microsoft Edge": `Microsoft\Edge\Application\msedge.exe`,
	}[app]
	for _, variable := range []string{"LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"} {
		if root := os.Getenv(variable); root != "" {
			places = append(places,
				filepath.Join(root, cmp.Or(inside, strings.Replace(app, " ", `\`, 1)+`\Application\chrome.exe`)))
		}
	}
	return places
}

// Wanted is what the caller has said about the browser to run.
type Wanted struct {
	Executable string
	Channel    string
	// Full rules out the headless shell, which has no window and no extensions.
	Full bool
}

// Find is Wanted.Find for a caller who names no channel.
func Find(explicit string, full bool) (string, error) {
	return Wanted{Executable: explicit, Full: full}.Find()
}

// Find returns the best browser that is on the machine, and downloads nothing.
func (w Wanted) Find() (string, error) {
	if path, err := w.preferred(); path != "" || err != nil {
		return path, err
	}
	if path := systemChrome(); path != "" {
		return path, nil
	}
	return "", fault.New(fault.Launch, "no Chrome or Chromium was found in the cache or on PATH").
		WithHint("run `%s`, or name a browser with --executable-path", Build{Full: w.Full}.command())
}

// preferred returns a browser that no download would improve on, or "".
func (w Wanted) preferred() (string, error) {
	switch {
	case w.Executable != "" && w.Channel != "":
		return "", fault.New(fault.Usage, "--executable-path and --channel both name the browser").
			WithHint("keep one; an empty flag, such as --executable-path='', cancels a variable or a config file")
	case w.Executable != "":
		return findExplicit(w.Executable)
	case w.Channel != "":
		return findChannel(w.Channel)
	case w.Full:
		if path := firstOf(Build{Full: true}.Executable()); path != "" {
			return path, nil
		}
		return systemChrome(), nil
	}
	// A headless shell starts in a quarter of the time that full Chrome takes.
	return firstOf(Build{}.Executable(), "chrome-headless-shell", "chromium-headless-shell", "headless_shell",
		Build{Full: true}.Executable()), nil
}

func findExplicit(name string) (string, error) {
	if path := firstOf(name); path != "" {
		return path, nil
	}
	return "", fault.New(fault.Launch, "the browser %s does not exist or is not executable", name).
		WithHint("correct --executable-path (or REINS_EXECUTABLE_PATH), or leave it out to let reins find one")
}

var channelSynonyms = map[string]string{
	"stable": "chrome", "beta": "chrome-beta", "dev": "chrome-dev", "canary": "chrome-canary",
}

func channelNamed(name string) (channel, error) {
	name = strings.ToLower(name)
	known, ok := channels[cmp.Or(channelSynonyms[name], name)]
	if !ok {
		names := slices.Concat(slices.Sorted(maps.Keys(channelSynonyms)), slices.Sorted(maps.Keys(channels)))
		return known, fault.New(fault.Usage, "there is no channel %q", name).Suggesting(name, names)
	}
	return known, nil
}

func findChannel(name string) (string, error) {
	known, err := channelNamed(name)
	if err != nil {
		return "", err
	}
	if path := firstOf(known.places()...); path != "" {
		return path, nil
	}
	return "", fault.New(fault.Launch, "--channel %s: %s is not installed", name, known.macApp).
		WithHint("install it, name it with --executable-path, or leave out --channel")
}

func systemChrome() string {
	return firstOf(
		slices.Concat(channels["chrome"].places(), channels["chromium"].places(), channels["msedge"].places())...)
}

// firstOf returns the absolute path of the first candidate that can be run, or "".
func firstOf(candidates ...string) string {
	for _, candidate := range candidates {
		// Some hosts start their tools with no environment at all.
		if os.Getenv("PATH") == "" && filepath.Base(candidate) == candidate {
			candidate = filepath.Join("/usr/bin", candidate)
		}
		if path, err := exec.LookPath(candidate); err == nil {
			if path, err = filepath.Abs(path); err == nil {
				return path
			}
		}
	}
	return ""
}
