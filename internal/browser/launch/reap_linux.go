package launch

import (
	"errors"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes the browser's helpers ours when their parent dies. A container's first
// process often reaps nothing, and would keep them as zombies.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// reapGroup waits for the adopted members of a process group that has been killed.
func reapGroup(group int) {
	for {
		if _, err := unix.Wait4(-group, nil, 0, nil); err != nil && !errors.Is(err, unix.EINTR) {
			return
		}
	}
}
