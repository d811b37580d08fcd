package files

import (
	"io/fs"
	"os"
)

// On Windows a new file takes its permissions from its folder.
func keepOwner(*os.File, fs.FileInfo) {}

// Umask is 0, since Windows has none.
func Umask() int { return 0 }

// SetUmask does nothing.
func SetUmask(int) {}
