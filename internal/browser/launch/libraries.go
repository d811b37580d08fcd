package launch

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
)

// Packages are given as apt's alternatives, because Debian 13 and Ubuntu 24.04 renamed some.
var (
	shellPackages = []string{
		"ca-certificates", "fontconfig", "fonts-liberation", "fonts-noto-color-emoji", "libasound2t64 | libasound2",
		"libatk-bridge2.0-0t64 | libatk-bridge2.0-0", "libatk1.0-0t64 | libatk1.0-0", "libatspi2.0-0t64 | libatspi2.0-0",
		"libdbus-1-3", "libdrm2", "libexpat1", "libgbm1", "libglib2.0-0t64 | libglib2.0-0", "libnspr4", "libnss3", "libudev1",
		"libx11-6", "libxcb1", "libxcomposite1", "libxdamage1", "libxext6", "libxfixes3", "libxkbcommon0", "libxrandr2",
	}
	windowPackages = []string{
		"libcairo2", "libcups2t64 | libcups2", "libgtk-3-0t64 | libgtk-3-0", "libpango-1.0-0", "libvulkan1",
	}
)

// InstallLibraries has apt install what a build needs, through sudo for a user who is not root.
func InstallLibraries(ctx context.Context, build Build, output io.Writer) error {
	packages := shellPackages
	if build.Full {
		packages = slices.Concat(shellPackages, windowPackages)
	}
	apt := firstOf("apt-get")
	if apt == "" {
		return fault.New(fault.Unsupported, "--with-deps needs apt-get, which Debian and Ubuntu have").
			WithHint("leave it out; `reins doctor` then lists any library that is missing")
	}
	for _, words := range [][]string{{"update"}, append([]string{"satisfy", "-y", "--no-install-recommends"},
		packages...)} {
		const unattended = "DEBIAN_FRONTEND=noninteractive"
		command := exec.CommandContext(ctx, apt, words...)
		if os.Geteuid() != 0 {
			command = exec.CommandContext(ctx, "sudo", append([]string{"env", unattended, apt}, words...)...)
		}
		command.Env, command.Stdout, command.Stderr = append(os.Environ(), unattended), output, output
		// Killed outright, apt would leave its database half changed.
		command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
		if err := command.Run(); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return fault.New(fault.Launch, "apt-get %s failed: %s", words[0], err).
				WithHint("mend what it says above, or have an administrator run: apt-get satisfy '%s'",
					strings.Join(packages, ", "))
		}
	}
	return nil
}

// MissingLibraries asks ldd what a browser needs and the system lacks. An error means that it cannot tell.
func MissingLibraries(ctx context.Context, executable string) ([]string, error) {
	if firstOf("ldd") == "" {
		return nil, errors.New("this system has no ldd")
	}
	resolved, err := filepath.EvalSymlinks(executable)
	if err != nil {
		return nil, err
	}
	// Google's and Debian's commands are scripts, with the program beside them or in lib.
	folder, name := filepath.Split(resolved)
	for _, program := range []string{resolved, filepath.Join(folder, "chrome"), filepath.Join(folder, "msedge"),
		filepath.Join(folder, "../lib/chromium", name)} {
		listing, _ := exec.CommandContext(ctx, "ldd", program).Output() // Some versions fail if a library is missing.
		if !strings.Contains(string(listing), "=>") {
			continue
		}
		var missing []string
		for line := range strings.Lines(string(listing)) {
			if library, ok := strings.CutSuffix(strings.TrimSpace(line), " => not found"); ok {
				missing = append(missing, library)
			}
		}
		slices.Sort(missing)
		return slices.Compact(missing), nil
	}
	return nil, errors.New("the browser is started by a script, or links to nothing")
}
