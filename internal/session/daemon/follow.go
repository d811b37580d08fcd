package daemon

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/files"
)

// placeVariables decide where a session's files are. MCP clients withhold them from the servers that they start.
var placeVariables = []string{"XDG_RUNTIME_DIR", "TMPDIR"}

var signpostFormat = files.Format{What: "a session's signpost", Version: 1}

// signpost holds the place variables of a running session, at a path that depends on none of them.
type signpost struct {
	Version   int               `json:"version"`
	Variables map[string]string `json:"variables"`
}

// signpostOf is empty under REINS_HOME, which promises to hold all state, and for a folder that is not the user's.
func signpostOf(session string) string {
	if os.Getenv("REINS_HOME") != "" || config.MakePrivate(config.ShortFolder()) != nil {
		return ""
	}
	return filepath.Join(config.ShortFolder(), session+".json")
}

// postSign lets Follower find this process's session.
func postSign(session string) (remove func()) {
	path, sign := signpostOf(session), signpost{signpostFormat.Version, map[string]string{}}
	for _, name := range placeVariables {
		sign.Variables[name] = os.Getenv(name)
	}
	// Without a signpost the session is still found by all who have its variables.
	if path == "" || files.Write(path, signpostFormat.Encode(&sign), files.Private) != nil {
		return func() {}
	}
	return func() { _ = os.Remove(path) }
}

// Follower returns a function that supplies the place variables which this process lacks: those of the running
// session of that name, or else those that a login shell has.
func Follower(session string) (follow func()) {
	usual := map[string]string{}
	for _, name := range placeVariables {
		if os.Getenv(name) == "" {
			usual[name] = usualValue(name)
		}
	}
	adopt := func(values map[string]string) {
		for name := range usual {
			_ = os.Setenv(name, values[name]) // The names are valid.
		}
	}
	return func() {
		var sign signpost
		if Sweep(session) {
			return
		}
		if text, err := os.ReadFile(signpostOf(session)); err == nil && signpostFormat.Decode(session, text, &sign) == nil {
			if adopt(sign.Variables); Sweep(session) {
				return
			}
		}
		adopt(usual)
	}
}

func usualValue(name string) string {
	switch runtime.GOOS + " " + name {
	case "linux XDG_RUNTIME_DIR":
		if folder := fmt.Sprint("/run/user/", os.Getuid()); exists(folder) {
			return folder
		}
	case "darwin TMPDIR":
		folder, _ := exec.Command("/usr/bin/getconf", "DARWIN_USER_TEMP_DIR").Output() // Without it, /tmp will do.
		return strings.TrimSpace(string(folder))
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
