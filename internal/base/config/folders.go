package config

import (
	"os"
	"path/filepath"

	"github.com/reins/reins/internal/base/fault"
)

func home() string {
	folder := os.Getenv("REINS_HOME")
	if folder == "" {
		return ""
	}
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return folder
	}
	return absolute
}

// RuntimeFolder holds the sockets and locks of running sessions.
func RuntimeFolder() string {
	if home := home(); home != "" {
		return filepath.Join(home, "run")
	}
	// After su the variable may still name another user's folder.
	if folder := os.Getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(folder) && isOwnFolder(folder) {
		return filepath.Join(folder, "reins")
	}
	return ScratchFolder()
}

// ScratchFolder holds temporary profiles, which are too large for a runtime folder in memory.
func ScratchFolder() string {
	if home := home(); home != "" {
		return filepath.Join(home, "run")
	}
	return userFolderIn(os.TempDir())
}

// DataFolder holds what a user has stored and cannot make again, unlike a cache.
func DataFolder() (string, error) {
	if home := home(); home != "" {
		return home, nil
	}
	parent, err := os.UserConfigDir()
	if err != nil {
		return "", fault.New(fault.Launch, "there is no folder for your data: %s", err).
			WithHint("point REINS_HOME at a writable folder")
	}
	return filepath.Join(parent, "reins"), nil
}

// CacheFolder holds what outlives a session. A read-only home sends it to the scratch folder.
func CacheFolder() string {
	if home := home(); home != "" {
		return home
	}
	if parent, err := os.UserCacheDir(); err == nil {
		if folder := filepath.Join(parent, "reins"); os.MkdirAll(folder, 0o700) == nil && isWritable(folder) {
			return folder
		}
	}
	return ScratchFolder()
}
