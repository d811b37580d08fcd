package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// tool is a command line under measurement. After its first failure it runs nothing more.
type tool struct {
	program, folder string
	env             []string
	// daemon returns the id of its daemon's process.
	daemon func() string
	err    error
}

func newReins(b *bench, binary string) *tool {
	t := &tool{
		program: binary, folder: b.scratch,
		env: []string{"REINS_HOME=" + filepath.Join(b.scratch, "reins"), "REINS_EXECUTABLE_PATH=" + b.browser},
	}
	t.daemon = func() string { return t.find(t.run("status", "--json"), `"pid":(\d+)`) }
	return t
}

// newAgentBrowser runs the native binary itself, so that Node's start-up is not counted against it.
func newAgentBrowser(b *bench) *tool {
	name := fmt.Sprintf("agent-browser-%s-%s", runtime.GOOS, strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
	home := filepath.Join(b.scratch, "peer")
	t := &tool{folder: b.scratch, env: []string{
		"HOME=" + home, "AGENT_BROWSER_SOCKET_DIR=" + home, "AGENT_BROWSER_EXECUTABLE_PATH=" + b.browser,
		"AGENT_BROWSER_NO_VERSION_CHECK=1",
	}}
	if t.program, t.err = filepath.Abs(filepath.Join(b.cache, "npm/node_modules/agent-browser/bin", name)); t.err == nil {
		_ = os.Chmod(t.program, 0o755) // Only its owner may, and running it tells if it was needed.
	}
	t.daemon = func() string {
		pid, _ := os.ReadFile(filepath.Join(home, "default.pid")) // peakMemory reports a wrong id.
		return strings.TrimSpace(string(pid))
	}
	return t
}

func (t *tool) run(args ...string) string {
	if t.err != nil || t.program == "" {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	var complaint strings.Builder
	command := exec.CommandContext(ctx, t.program, args...)
	command.Dir, command.Env, command.Stderr = t.folder, append(os.Environ(), t.env...), &complaint
	output, err := command.Output()
	if err != nil {
		t.err = fmt.Errorf("%s %q: %w: %s%s", filepath.Base(t.program), args, err, &complaint,
			output[max(len(output)-3000, 0):])
	}
	return string(output)
}

// close ends the session even after a failure.
func (t *tool) close() {
	failure := t.err
	t.err = nil
	if t.run("close"); failure != nil {
		t.err = failure
	}
}

// find returns a pattern's first group. Work that did not show its result must not be counted.
func (t *tool) find(output, pattern string) string {
	match := regexp.MustCompile(pattern).FindStringSubmatch(output)
	if match == nil {
		if t.err == nil {
			t.err = fmt.Errorf("%s printed nothing like %s, but %.500q", filepath.Base(t.program), pattern, output)
		}
		return ""
	}
	return match[len(match)-1]
}

// peakMemory is the daemon's largest resident size so far, in megabytes. It needs Linux.
func (t *tool) peakMemory() float64 {
	status, _ := os.ReadFile("/proc/" + t.daemon() + "/status") // find reports its absence.
	kilobytes, _ := strconv.ParseFloat(t.find(string(status), `VmHWM:\s*(\d+)`), 64)
	return kilobytes * 1024 / 1e6
}
