//go:build unix

package files

import (
	"io/fs"
	"os"
	"sync"
	"syscall"
)

// keepOwner copies the old file's owner and group as far as it is allowed to. Only root can change the owner, but any
// member can set the group.
func keepOwner(draft *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && draft.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = draft.Chown(-1, int(stat.Gid))
	}
}

// Umask is the one that this process started with.
var Umask = sync.OnceValue(func() int {
	// It can be read only by setting it. A file that is made meanwhile is too private, and never too open.
	mask := syscall.Umask(0o077)
	syscall.Umask(mask)
	return mask
})

// SetUmask has the process make files as a caller with that umask would.
func SetUmask(mask int) { syscall.Umask(mask & 0o077) }
