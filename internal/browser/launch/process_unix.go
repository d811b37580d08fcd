//go:build unix

package launch

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// startInGroup gives the browser its commands on descriptor 3 and takes answers from 4.
// The process group reaches Chrome behind a launcher script that does not exec.
func startInGroup(command *exec.Cmd, input, output *os.File) error {
	command.ExtraFiles = []*os.File{input, output}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	raiseStackLimit()
	return command.Start()
}

func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
}

// IsRunning reports whether a process lives.
func IsRunning(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }

// segfaulted reports a segmentation fault, including the exit status by which a launcher script passes one on.
func segfaulted(exit *os.ProcessState) bool {
	status, _ := exit.Sys().(syscall.WaitStatus)
	return status.Signal() == syscall.SIGSEGV || exit.ExitCode() == 128+int(syscall.SIGSEGV)
}

// raiseStackLimit raises the limit that the browser inherits. Its layout is recursive, and with
// the usual 8 MB a page that nests a few thousand blocks crashes its tab.
func raiseStackLimit() {
	const wanted = 64 << 20
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_STACK, &limit) == nil && limit.Cur < wanted {
		limit.Cur = min(wanted, limit.Max)
		_ = syscall.Setrlimit(syscall.RLIMIT_STACK, &limit) // Without it only such pages suffer.
	}
}
