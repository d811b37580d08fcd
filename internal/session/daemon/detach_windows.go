package daemon

import (
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/reins/reins/internal/browser/launch"
)

// detached gives the daemon no console, so that neither Ctrl-C nor a closed window reaches it.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{
		CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP, HideWindow: true,
	}
}

// Go hands a child only the handles that are named.
func withholdDescriptors() {}

// isParent asks whether the process lives, since Windows gives an orphan no new parent.
func isParent(pid int) bool { return launch.IsRunning(pid) }
