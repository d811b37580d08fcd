//go:build unix

package files

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func TestModesFollowTheUmaskAndTheOldFile(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	for _, each := range []struct {
		umask            int
		old, asked, want os.FileMode
	}{
		{0o077, 0, Ordinary, 0o600}, {0o002, 0, Ordinary, 0o664}, {0o002, 0, Private, 0o600},
		{0o022, 0o600, Ordinary, 0o600}, {0o077, 0o664, Ordinary, 0o664}, {0o022, 0o644, Private, 0o600},
	} {
		path := filepath.Join(t.TempDir(), "file")
		if syscall.Umask(0); each.old != 0 {
			_ = os.WriteFile(path, nil, each.old)
		}
		syscall.Umask(each.umask)
		err := Write(path, []byte("new"), each.asked)
		if info, _ := os.Stat(path); err != nil || info.Mode() != each.want {
			t.Errorf("%+v: the mode is %v, %v", each, info.Mode(), err)
		}
	}
}

func TestARewriteKeepsTheOwner(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	_ = os.WriteFile(path, nil, 0o600)
	owner, group := os.Getuid(), os.Getgid()
	if owner == 0 {
		owner, group = 4321, 4322
	}
	if err := os.Chown(path, owner, group); err != nil {
		t.Fatal(err)
	}
	var stat syscall.Stat_t
	if Write(path, []byte("new"), Ordinary) != nil || syscall.Stat(path, &stat) != nil || int(stat.Uid) != owner ||
		int(stat.Gid) != group {
		t.Errorf("the owner is %d:%d", stat.Uid, stat.Gid)
	}
}

func TestAnEditKeepsEncodingAndLineEnds(t *testing.T) {
	for before, want := range map[string]string{
		"a\n\nb\n":                  "a\nnew\n\nb\n",
		"\ufeffa\r\n\r\nb":          "\ufeffa\r\nnew\r\n\r\nb",
		"a\r\nb\nc\r\n":             "a\r\nnew\r\nb\nc\r\n",
		"\xff\xfea\x00\r\x00\n\x00": "\xff\xfea\x00\r\x00\n\x00n\x00e\x00w\x00\r\x00\n\x00",
	} {
		path := filepath.Join(t.TempDir(), "file")
		_ = os.WriteFile(path, []byte(before), 0o600)
		err := Edit(t.Context(), path, 100,
			func(text string) (string, error) { return strings.Replace(text, "a\n", "a\nnew\n", 1), nil })
		if got, _ := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
}

func TestEditsAtOnceLoseNothingAndLeaveNothing(t *testing.T) {
	const writers = 24
	path := filepath.Join(t.TempDir(), "file")
	var all sync.WaitGroup
	for range writers {
		all.Go(func() {
			if err := Edit(t.Context(), path, 100, func(text string) (string, error) { return text + "x", nil }); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	got, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(filepath.Dir(path)); len(got) != writers || len(left) != 1 {
		t.Errorf("the file holds %q, and its folder %v", got, left)
	}
}
