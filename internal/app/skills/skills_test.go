package skills

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reins/reins/internal/base/fault"
)

func TestEveryListedSkillCanBeRead(t *testing.T) {
	for _, skill := range All {
		if content, err := Get(strings.ToUpper(skill.Name)); err != nil || content == "" {
			t.Errorf("%s: %v", skill.Name, err)
		}
	}
	if names, _ := fs.Glob(text, "text/*.md"); len(names) != len(All) {
		t.Errorf("not all of %q are listed", names)
	}
	for _, name := range []string{"", "cor", "../text/core"} {
		if _, err := Get(name); !fault.Is(err, fault.Usage) {
			t.Errorf("%q gave %v", name, err)
		}
	}
}

func TestInstallKeepsAnEditedStubUnlessForced(t *testing.T) {
	for _, each := range []struct {
		name, old     string
		force, writes bool
	}{
		{"unchanged", stub, false, true},
		{"checked out on Windows", strings.ReplaceAll(stub, "\n", "\r\n"), false, true},
		{"edited", "mine", false, false},
		{"forced", "mine", true, true},
	} {
		root := t.TempDir()
		existing := filepath.Join(root, ".claude", "skills", "reins", "SKILL.md")
		if err := errors.Join(os.MkdirAll(filepath.Dir(existing), 0o700), os.WriteFile(existing, []byte(each.old), 0o600)); err != nil {
			t.Fatal(err)
		}
		_, err := Install(root, each.force)
		now, _ := os.ReadFile(existing)
		other, _ := os.ReadFile(filepath.Join(root, ".agents", "skills", "reins", "SKILL.md"))
		if (err == nil) != each.writes || (string(now) == stub) != each.writes || (string(other) == stub) != each.writes {
			t.Errorf("%s: %v, leaving %.20q and %.20q", each.name, err, now, other)
		}
	}
}
