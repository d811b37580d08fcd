// Package verify holds a change, as git has it, against what a browser ran.
package verify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/artifact/coverage"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/suite"
)

const (
	mostFiles   = 500_000
	largestFile = 8 << 20
	// textsRoom bounds the texts that are kept for a second look.
	textsRoom = 128 << 20
)

// Project is a git checkout. Its paths start from its root.
type Project struct {
	root string
	// folder is the caller's, from which paths are shown, and out is the report's. Both are absolute.
	folder, out string
	// byName holds the files that git does not ignore, under the last part of their paths.
	byName  map[string][]string
	outputs map[string]bool
	texts   map[string]string
	bytes   int
}

// Open finds the checkout around a folder. What lies in the folder out is never part of a change.
func Open(ctx context.Context, folder, out string) (*Project, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, fault.New(fault.Unsupported, "the change is read from git, which is not on PATH").WithHint("install git")
	}
	p := &Project{root: folder, byName: map[string][]string{}, outputs: map[string]bool{}, texts: map[string]string{}}
	root, err := p.git(ctx, "", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fault.New(fault.Usage, "the current folder is in no git checkout that can be read (%s)", err).
			WithHint("run this in the project's checkout, or make one with `git init` and commit what was there before")
	}
	if p.folder, err = filepath.EvalSymlinks(folder); err != nil {
		return nil, err
	}
	if p.root, p.out = filepath.Clean(strings.TrimRight(root, "\r\n")), out; !filepath.IsAbs(out) {
		p.out = filepath.Join(p.folder, out)
	}
	paths, err := p.list(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	for _, each := range paths {
		if !p.isOutput(each) {
			p.byName[path.Base(each)] = append(p.byName[path.Base(each)], each)
		}
	}
	return p, err
}

// git runs no program that a checkout's own config may name for watching files.
func (p *Project) git(ctx context.Context, input string, args ...string) (string, error) {
	var said bytes.Buffer
	program := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	program.Dir, program.Stdin, program.Stderr = p.root, strings.NewReader(input), &said
	program.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0")
	out, err := program.Output()
	if err != nil {
		first, _, _ := strings.Cut(said.String(), "\n")
		err = errors.New("git: " + display.Shorten(cmp.Or(first, err.Error()), 300))
	}
	return string(out), err
}

// list runs a command whose entries end in zero bytes.
func (p *Project) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := p.git(ctx, "", args...)
	if strings.Count(out, "\x00") > mostFiles {
		return nil, fault.New(fault.TooLarge, "the checkout has more than %d files", mostFiles).
			WithHint("add what is generated to .gitignore")
	}
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// isOutput is true for what runs of suites write by themselves: reports, and records for healing.
func (p *Project) isOutput(file string) bool {
	folder := path.Dir(file)
	known, isKnown := p.outputs[folder]
	if absolute := p.onDisk(folder); !isKnown && folder != "." {
		known = absolute != p.folder && (absolute == p.out || report.IsFolder(absolute)) ||
			strings.HasSuffix(folder, suite.LastPassSuffix) || p.isOutput(folder)
		p.outputs[folder] = known
	}
	return known
}

func (p *Project) onDisk(file string) string { return filepath.Join(p.root, filepath.FromSlash(file)) }

// shown spells a path from the caller's folder.
func (p *Project) shown(file string) string {
	inner, err := filepath.Rel(p.folder, p.onDisk(file))
	if err != nil {
		return file
	}
	return filepath.ToSlash(inner)
}

// read gives nothing for a file that is gone, too large, or no text.
func (p *Project) read(file string) string {
	text, known := p.texts[file]
	if !known {
		text, _ = files.ReadFile(p.onDisk(file), largestFile)
		if text = asText(text); p.bytes+len(text) <= textsRoom {
			p.texts[file], p.bytes = text, p.bytes+len(text)
		}
	}
	return text
}

func asText(content string) string {
	if len(content) > largestFile || strings.Contains(content, "\x00") {
		return ""
	}
	return coverage.Normal(content)
}

// commitOf finds where the checkout branched from a ref, so that what others have added to it since is no part of the
// change. Before the first commit, HEAD is the empty tree.
func (p *Project) commitOf(ctx context.Context, ref string) (string, error) {
	commit, err := p.git(ctx, "", "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil && ref == "HEAD" {
		commit, err = p.git(ctx, "", "hash-object", "-t", "tree", "--stdin")
	} else if err != nil {
		return "", fault.New(fault.Usage, "git knows no commit %.100q", ref).
			WithHint("in a shallow clone, fetch it first, as with `git fetch origin main`")
	} else if shared, err := p.git(ctx, "", "merge-base", strings.TrimSpace(commit), "HEAD"); err == nil {
		commit = shared
	}
	return strings.TrimSpace(commit), err
}

// differing lists the files of the working tree that differ from a commit, each with its path there.
func (p *Project) differing(ctx context.Context, commit string) (changed []*File, _ error) {
	entries, err := p.list(ctx, "diff", "--name-status", "-z", "-M", "--no-ext-diff", "--no-relative", commit, "--")
	for len(entries) >= 2 {
		status, file := entries[0][0], &File{Path: entries[1], OldPath: entries[1]}
		if entries = entries[2:]; (status == 'R' || status == 'C') && len(entries) > 0 {
			file.Path, entries = entries[0], entries[1:]
		} else if status == 'A' {
			file.OldPath = ""
		}
		file.IsDeleted, changed = status == 'D', append(changed, file)
	}
	untracked, otherErr := p.list(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	for _, each := range untracked {
		changed = append(changed, &File{Path: each})
	}
	changed = slices.DeleteFunc(changed, func(each *File) bool { return p.isOutput(each.Path) })
	slices.SortFunc(changed, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	return changed, cmp.Or(err, otherErr)
}

// Tree is one state of a checkout.
type Tree struct {
	Commit string `json:"commit"`
	// Edited has git's ids for the content of the files that differ from the commit, and "" for a deleted one.
	Edited map[string]string `json:"edited"`
}

func (p *Project) workingTree(ctx context.Context) (Tree, error) {
	commit, err := p.commitOf(ctx, "HEAD")
	if err != nil {
		return Tree{}, err
	}
	tree, present := Tree{commit, map[string]string{}}, []string{}
	changed, err := p.differing(ctx, commit)
	for _, each := range changed {
		if tree.Edited[cmp.Or(each.OldPath, each.Path)] = ""; files.IsFile(p.onDisk(each.Path)) &&
			!strings.ContainsAny(each.Path, "\n\"") {
			present = append(present, each.Path)
		} else if !each.IsDeleted {
			tree.Edited[each.Path] = "unknown"
		}
	}
	ids, otherErr := p.git(ctx, strings.Join(present, "\n"), "hash-object", "--stdin-paths")
	for i, id := range strings.Fields(ids) {
		tree.Edited[present[i]] = id
	}
	return tree, cmp.Or(err, otherErr)
}

// contents has git's id for each file of a tree.
func (p *Project) contents(ctx context.Context, tree Tree) (map[string]string, error) {
	ids := map[string]string{}
	entries, err := p.list(ctx, "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", tree.Commit)
	for _, entry := range entries {
		if about, file, _ := strings.Cut(entry, "\t"); !p.isOutput(file) {
			ids[file] = about[strings.LastIndexByte(about, ' ')+1:]
		}
	}
	for file, id := range tree.Edited {
		ids[file] = id
	}
	return ids, err
}
