//go:build unix

package qa

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

func shellCommand(line string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", line)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

// stopTree asks the process's group to end, and after the grace makes it.
func stopTree(process *os.Process, grace time.Duration) {
	const pause = 10 * time.Millisecond
	deadline := time.Now().Add(grace)
	for err := syscall.Kill(-process.Pid, syscall.SIGTERM); err == nil; err = syscall.Kill(-process.Pid, 0) {
		if time.Now().After(deadline) {
			_ = syscall.Kill(-process.Pid, syscall.SIGKILL)
			return
		}
		time.Sleep(pause)
		// Orphans come to this process where it reaps for the browser, and count as members until it has.
		_, _ = syscall.Wait4(-process.Pid, nil, syscall.WNOHANG, nil)
	}
}
