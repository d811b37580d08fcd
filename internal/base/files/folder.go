package files

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/reins/reins/internal/base/fault"
)

// MostWithin bounds the entries of a folder that Within lists.
const MostWithin = 10_000

// IsFolder follows links.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Within lists the files that some paths stand for: each file itself, and all that lie in a folder, at any depth.
func Within(paths ...string) (found []string, err error) {
	for _, root := range paths {
		if !IsFolder(root) {
			found = append(found, root)
			continue
		}
		entries, before := 0, len(found)
		// The separator makes the walk follow a root that is a link.
		err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			switch entries++; {
			case err != nil:
				return fault.New(fault.Invalid, "cannot read %s: %s", path, Cause(err)).WithHint("make it readable")
			case entries > MostWithin:
				return fault.New(fault.TooLarge, "%s holds more than %d entries", root, MostWithin).
					WithHint("name a smaller folder")
			case entry.IsDir():
			case IsFolder(path):
				return fault.New(fault.Invalid, "%s is a link to a folder", path).WithHint("copy that folder in its place")
			default:
				found = append(found, path)
			}
			return nil
		})
		if err != nil {
			return nil, err
		} else if len(found) == before {
			return nil, fault.New(fault.Invalid, "%s holds no file", root).WithHint("name another folder")
		}
	}
	return found, nil
}

// IsFile reports whether a path is a regular file.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
