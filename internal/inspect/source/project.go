package source

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/artifact/coverage"
	"github.com/reins/reins/internal/page"
)

const (
	mostFiles   = 50_000
	largestFile = 8 << 20
)

// project is the files in the caller's folder. A page names them, so nothing outside that folder is opened, and
// their content is only compared, never shown.
type project struct {
	page *page.Page
	// byName holds the paths of the files, from the folder, under their last part.
	byName map[string][]string
}

func (p *project) list() map[string][]string {
	if folder, count := p.page.Options().Folder, 0; p.byName == nil && folder != "" {
		p.byName = map[string][]string{}
		// What cannot be listed is not in the project.
		_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			switch count++; {
			case count > mostFiles || err != nil && entry == nil:
				return fs.SkipAll
			case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
				return fs.SkipDir
			case entry.Type().IsRegular():
				p.byName[entry.Name()] = append(p.byName[entry.Name()], name)
			}
			return nil
		})
	}
	return p.byName
}

// find returns the one file that a path from the page stands for, or "". The site's root may lie in a subfolder,
// and a server may put a prefix before its files.
func (p *project) find(name string) string {
	if inner, err := filepath.Rel(p.page.Options().Folder, name); err == nil && filepath.IsAbs(name) {
		name = filepath.ToSlash(inner)
	}
	candidates := p.list()[path.Base(name)]
	if slices.Contains(candidates, name) {
		return name
	}
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(each string) bool {
		return !strings.HasSuffix(each, "/"+name) && (!strings.HasSuffix(name, "/"+each) || !strings.Contains(each, "/"))
	})
	if len(candidates) != 1 {
		return ""
	}
	return candidates[0]
}

func (p *project) onDisk(name string) string {
	return filepath.Join(p.page.Options().Folder, filepath.FromSlash(name))
}

// modified is zero for a file that is gone.
func (p *project) modified(name string) time.Time {
	if info, err := os.Stat(p.onDisk(name)); err == nil && info.Size() <= largestFile {
		return info.ModTime()
	}
	return time.Time{}
}

// read takes a path that find gave. It returns "" for a file that cannot or may not be read.
func (p *project) read(name string) string {
	if name == "" || p.modified(name).IsZero() || !p.page.MayRead(p.onDisk(name)) {
		return ""
	}
	text, _ := os.ReadFile(p.onDisk(name))
	return coverage.Normal(string(text))
}
