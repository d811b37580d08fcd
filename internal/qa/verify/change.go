package verify

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

const mostChanged = 5000

// Change is how the working tree differs from a commit.
type Change struct {
	*Project
	// Base is the ref as it was given.
	Base, commit string
	Files        []*File
	byPath       map[string]*File
}

// File is one changed file.
type File struct {
	// OldPath is empty for a new one.
	Path, OldPath string
	IsDeleted     bool
	old, now      version
	hunks         []hunk
}

// version is a text, and its lines with comments and types blanked out.
type version struct {
	text  string
	lines []string
}

// hunk has the numbers of the lines of code that went and that came. Each side has the line that it follows, too.
type hunk struct {
	old, now           []int
	oldAfter, nowAfter int
}

// Change compares the working tree, untracked files included, with a ref.
func (p *Project) Change(ctx context.Context, ref string) (c *Change, err error) {
	c = &Change{Project: p, Base: ref}
	if c.commit, err = p.commitOf(ctx, ref); err != nil {
		return nil, err
	} else if c.Files, err = p.differing(ctx, c.commit); err != nil {
		return nil, err
	} else if len(c.Files) > mostChanged {
		return nil, fault.New(fault.TooLarge, "more than %d files differ from %s", mostChanged, ref).
			WithHint("add what is generated to .gitignore, or choose a nearer base")
	}
	for _, each := range c.Files {
		if !isCode(each.Path) {
			continue
		}
		if each.OldPath != "" {
			// A submodule has no text.
			old, _ := p.git(ctx, "", "cat-file", "blob", c.commit+":"+each.OldPath)
			each.old = versionOf(each.OldPath, asText(old))
		}
		each.now = versionOf(each.Path, p.read(each.Path))
	}
	return c, c.diff(ctx)
}

// diff has git compare the code alone, so that a comment or an indent is no change and code that comes out of a
// comment is one.
func (c *Change) diff(ctx context.Context) error {
	folder, err := os.MkdirTemp("", "reins-verify-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	numbers := make([][2][]int, len(c.Files))
	for i, each := range c.Files {
		for side, of := range []version{each.old, each.now} {
			code := of.code()
			numbers[i][side] = append([]int{0}, code.numbers...)
			err := files.Write(filepath.Join(folder, strconv.Itoa(side), strconv.Itoa(i)), []byte(code.text), files.Private)
			if err != nil {
				return err
			}
		}
	}
	// It exits with 1 for a difference.
	out, err := (&Project{root: folder}).git(ctx, "", "diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color",
		"--no-renames", "--text", "--histogram", "--unified=0", "--inter-hunk-context=0", "0", "1")
	if out == "" && len(c.Files) > 0 {
		return err
	}
	var at int
	for line := range strings.Lines(out) {
		if words := strings.Fields(line); strings.HasPrefix(line, "diff --git ") {
			at, _ = strconv.Atoi(line[strings.LastIndexByte(line, '/')+1 : len(line)-1])
		} else if strings.HasPrefix(line, "@@ ") {
			var next hunk
			next.old, next.oldAfter = linesOf(words[1], numbers[at][0])
			next.now, next.nowAfter = linesOf(words[2], numbers[at][1])
			c.Files[at].hunks = append(c.Files[at].hunks, next)
		}
	}
	return nil
}

// linesOf reads one side of a hunk's head, such as +3,2.
func linesOf(side string, numbers []int) (lines []int, after int) {
	start, length, hasLength := strings.Cut(side[1:], ",")
	from, _ := strconv.Atoi(start)
	count, _ := strconv.Atoi(length)
	if !hasLength {
		count = 1
	} else if count == 0 {
		return nil, numbers[from]
	}
	return numbers[from : from+count], numbers[from-1]
}

// RequireSome refuses a change that is empty, which is most often a base that was forgotten.
func (c *Change) RequireSome(flag string) error {
	if len(c.Files) > 0 {
		return nil
	}
	return fault.New(fault.Failed, "nothing has changed since %s", c.Base).
		WithHint("for a change that is committed, name its base, as in %s origin/main", flag)
}
