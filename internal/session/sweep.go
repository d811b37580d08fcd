package session

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"
)

const (
	screenshotLife  = 7 * 24 * time.Hour
	screenshotsKept = 200
)

// unnamedScreenshot matches the names that reins gives, and no download's.
var unnamedScreenshot = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((screenshot|diff)-\d{8}-\d{6}\.\d{3}|scene-[a-z0-9]{10}|.+\.diff)\.png$`)
})

// SweepScreenshots removes the old unnamed screenshots of all sessions. Own is one session's folder.
func SweepScreenshots(own string) {
	folders, _ := os.ReadDir(filepath.Dir(own)) // There may be none yet.
	for _, each := range folders {
		folder := filepath.Join(filepath.Dir(own), each.Name())
		info, err := each.Info()
		if sweepFolder(folder); err == nil && each.IsDir() && time.Since(info.ModTime()) > screenshotLife {
			_ = os.Remove(folder) // It fails unless it is empty.
		}
	}
}

// sweepFolder keeps a folder's latest unnamed screenshots, unless they are old.
func sweepFolder(folder string) {
	entries, _ := os.ReadDir(folder) // There may be none yet.
	var screenshots []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && unnamedScreenshot().MatchString(entry.Name()) {
			screenshots = append(screenshots, info)
		}
	}
	slices.SortFunc(screenshots, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, each := range screenshots {
		if i >= screenshotsKept || time.Since(each.ModTime()) > screenshotLife {
			_ = os.Remove(filepath.Join(folder, each.Name())) // The next sweep tries again.
		}
	}
}

// NewFile is the path for a file that was given none. It makes room for it.
func (s *Session) NewFile(name string) string {
	sweepFolder(s.config.Files)
	return filepath.Join(s.config.Files, name)
}
