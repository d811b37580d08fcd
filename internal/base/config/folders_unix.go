//go:build unix

package config

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

func userFolderIn(parent string) string {
	return filepath.Join(parent, fmt.Sprint("reins-", os.Getuid()))
}

// ShortFolder is for sockets whose proper path is longer than the system allows.
func ShortFolder() string { return userFolderIn("/tmp") }

func isOwnFolder(folder string) bool {
	info, err := os.Lstat(folder)
	if err != nil || !info.IsDir() {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid()
}

func isWritable(folder string) bool { return unix.Access(folder, unix.W_OK) == nil }

// MakePrivate creates a folder that only this user can enter, or checks that it is one.
// Whoever can reach a session's socket can drive its browser.
func MakePrivate(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return fault.New(fault.Launch, "cannot make the folder %s: %s", folder, files.Cause(err)).
			WithHint("point REINS_HOME at a writable folder")
	}
	if !isOwnFolder(folder) {
		return fault.New(fault.Launch, "%s is a link or belongs to another user", folder).
			WithHint("remove it, or point REINS_HOME at a folder of your own")
	}
	if info, err := os.Stat(folder); err == nil && info.Mode().Perm()&0o077 != 0 {
		if err := os.Chmod(folder, 0o700); err != nil {
			return fault.New(fault.Launch, "others can enter %s, and that cannot be changed: %s", folder, files.Cause(err)).
				WithHint("point REINS_HOME at a folder of your own")
		}
	}
	return nil
}
