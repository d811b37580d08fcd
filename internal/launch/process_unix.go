//go:build unix

package launch

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"github.com/reins/reins/internal/cdp"
)

// startWithPipe gives the browser its commands on descriptor 3 and takes answers from 4.
// Chrome quits when that pipe closes, so it cannot outlive a killed daemon. The process
// group reaches Chrome behind a launcher script that does not exec.
func startWithPipe(command *exec.Cmd) (cdp.Transport, error) {
	theirInput, ourOutput, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirInput.Close()
	ourInput, theirOutput, err := os.Pipe()
	if err != nil {
		ourOutput.Close()
		return nil, err
	}
	defer theirOutput.Close()
	pipe := cdp.NewPipe(ourInput, ourOutput)
	command.ExtraFiles = []*os.File{theirInput, theirOutput}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	deepenStacks()
	if err := command.Start(); err != nil {
		pipe.Close()
		return nil, err
	}
	return pipe, nil
}

func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
}

// IsRunning tells whether a process lives.
func IsRunning(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }

// segfaulted also knows the status by which a launcher script passes that on.
func segfaulted(exit *os.ProcessState) bool {
	status, _ := exit.Sys().(syscall.WaitStatus)
	return status.Signal() == syscall.SIGSEGV || exit.ExitCode() == 128+int(syscall.SIGSEGV)
}

// deepenStacks raises the limit that the browser inherits. Its layout is recursive, and with
// the usual 8 MB a page that nests a few thousand blocks crashes its tab.
func deepenStacks() {
	const wanted = 64 << 20
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_STACK, &limit) == nil && limit.Cur < wanted {
		limit.Cur = min(wanted, limit.Max)
		_ = syscall.Setrlimit(syscall.RLIMIT_STACK, &limit) // Without it only such pages suffer.
	}
}
