package launch

import (
	"os/exec"
	"syscall"
)

// tieToThread ends a program with the thread that starts it, so also with a daemon that is killed.
func tieToThread(command *exec.Cmd) (kill func()) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return func() { killGroup(command.Process) }
}
