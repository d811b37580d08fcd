package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
)

// fixes pairs what Chrome says when it cannot start with what to do about it.
var fixes = []struct{ sign, fix string }{
	{
		"error while loading shared libraries",
		"on Debian and Ubuntu, run `reins install --with-deps`; `reins doctor` lists all that are missing",
	},
	{"Missing X server", "there is no display: leave out --headed, set DISPLAY, or run under xvfb-run"},
	{"No space left on device", "free some disk space, or point REINS_HOME and TMPDIR at another disk"},
	{"Socket path too long", "point TMPDIR at a shorter path"},
}

func explain(options Options, err error, exit *os.ProcessState, output string) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	message := fmt.Sprintf("%s ended before it was ready (%s)", options.Executable, exit)
	fix := "check that it is Chrome or Chromium; `reins doctor` examines the machine"
	if errors.Is(err, context.DeadlineExceeded) {
		message = fmt.Sprintf("%s did not become ready in %s", options.Executable, options.Timeout)
	}
	lines := strings.Split(output, "\n")
	for _, line := range lines {
		if slices.ContainsFunc(sandboxSigns, func(sign string) bool { return strings.Contains(line, sign) }) {
			return explainSandbox(options.Executable, line)
		}
	}
	const shownLines = 4
	said := lines[max(0, len(lines)-shownLines):]
	for _, known := range fixes {
		if at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, known.sign) }); at >= 0 {
			said, fix = lines[at:at+1], known.fix
			break
		}
	}
	if output != "" {
		message += ", saying:\n  " + strings.Join(said, "\n  ")
	}
	return fault.New(fault.Launch, "%s", message).WithHint("%s", fix)
}
