package report

import (
	"bytes"
	"io"
	"os"
	"path/filepath"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

// reportMarks pairs each file of a report with a text that its start contains if reins wrote it.
var reportMarks = [][2]string{
	{reportFile, `"summary"`}, {junitFile, `<testsuites name="reins"`}, {PageFile, " · reins</title>"},
}

// Clear removes the last report from a folder, so that a run which ends early leaves none to be taken for its
// own. It refuses a folder in which a report would replace somebody else's file.
func Clear(folder string) error {
	old, unread := Read(filepath.Join(folder, reportFile))
	var failure *fault.Error
	for _, each := range reportMarks {
		path := filepath.Join(folder, each[0])
		if _, err := os.Stat(path); err != nil {
			continue
		}
		if !bytes.Contains(readHead(path), []byte(each[1])) || each[0] == reportFile && unread != nil {
			failure = fault.New(fault.Invalid, "%s is not from a report of reins, and would be replaced", path)
		} else if err := os.Remove(path); err != nil {
			failure = fault.New(fault.Failed, "cannot replace %s: %s", path, files.Cause(err))
		}
	}
	if unread == nil {
		for _, finding := range old.Findings {
			for _, path := range finding.screenshots() {
				_ = os.Remove(filepath.Join(folder, path)) // One that stays does no harm.
			}
		}
	}
	if failure != nil {
		return failure.WithHint("choose another folder with --out")
	}
	return nil
}

// readHead gives nothing for what cannot be read.
func readHead(path string) []byte {
	const length = 1024
	if !files.IsFile(path) {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, length))
	return head
}

// IsFolder reports whether a folder holds a report.
func IsFolder(folder string) bool {
	return files.IsFile(filepath.Join(folder, reportFile)) && files.IsFile(filepath.Join(folder, junitFile))
}
