//go:build !linux

package launch

import "os/exec"

// tieToThread does nothing on this system, so a daemon that is killed leaves the program running.
func tieToThread(command *exec.Cmd) (kill func()) {
	return func() { _ = command.Process.Kill() }
}
