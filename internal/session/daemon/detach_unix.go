//go:build unix

package daemon

import (
	"os"
	"strconv"
	"syscall"
)

// detached puts the daemon beyond the reach of the terminal's Ctrl-C and hang-up.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// withholdDescriptors keeps from the daemon what the caller's shell passed down besides the
// standard streams. A pipe or a lock that it held for an hour would hang that shell.
func withholdDescriptors() {
	entries, _ := os.ReadDir("/dev/fd") // Without it there is nothing to go by.
	for _, entry := range entries {
		if descriptor, err := strconv.Atoi(entry.Name()); err == nil && descriptor > 2 {
			syscall.CloseOnExec(descriptor)
		}
	}
}

func isParent(pid int) bool { return os.Getppid() == pid }
