//go:build unix

package runner

import (
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

func shellCommand(line string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", line)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

// stopTree asks the process's group to end, and kills it after the grace period.
func stopTree(process *os.Process, grace time.Duration) {
	const pause = 10 * time.Millisecond
	deadline := time.Now().Add(grace)
	for err := syscall.Kill(-process.Pid, syscall.SIGTERM); err == nil; err = syscall.Kill(-process.Pid, 0) {
		if time.Now().After(deadline) {
			_ = syscall.Kill(-process.Pid, syscall.SIGKILL)
			return
		}
		time.Sleep(pause)
		// This process may have adopted the group's orphans, and they count as members until it reaps them.
		_, _ = syscall.Wait4(-process.Pid, nil, syscall.WNOHANG, nil)
	}
}

// watchdog reads a line that never comes if reins dies, and then ends the process group in $0.
const watchdog = `read line && exit
kill -TERM -$0
for second in 1 2 3 4 5; do kill -0 -$0 || exit; sleep 1; done
kill -KILL -$0`

// killOnExit has a process's group ended if this process dies before it has called release.
func killOnExit(process *os.Process) (release func(), err error) {
	cmd := exec.Command("/bin/sh", "-c", watchdog, strconv.Itoa(process.Pid))
	// In a session of its own, no signal to the terminal or to this process's group reaches it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	line, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	return func() {
		_, _ = io.WriteString(line, "\n") // It may have been killed.
		_ = cmd.Wait()
	}, nil
}
