package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"go.yaml.in/yaml/v4"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

const (
	largestFile = 64 << 10
	fileVersion = "1"
)

func userFile() string {
	if home := home(); home != "" {
		return filepath.Join(home, "config.yaml")
	}
	folder, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(folder, "reins", "config.yaml")
}

// projectFile is the nearest reins.yaml at or above a folder, within its repository.
func projectFile(folder string) string {
	for ; folder != ""; folder = filepath.Dir(folder) {
		path := filepath.Join(folder, "reins.yaml")
		if _, err := os.Stat(path); err == nil {
			return path
		}
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil || filepath.Dir(folder) == folder {
			break
		}
	}
	return ""
}

func (v Values) readFile(path string, trusted bool) error {
	info, err := os.Stat(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	if err == nil && !info.Mode().IsRegular() {
		return fault.New(fault.Invalid, "%s is not a regular file", path).WithHint("remove it")
	}
	file, err := os.Open(path)
	if err != nil {
		return fault.New(fault.Invalid, "cannot read %s: %s", path, files.Cause(err)).
			WithHint("make it readable, or remove it")
	}
	defer file.Close()
	text, err := files.ReadText(file, path, largestFile)
	if err != nil {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return fault.New(fault.Invalid, "%s: %s", path, err).
			WithHint("each line is a setting, as in `timeout: 5s`; indent with spaces")
	}
	if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
		return nil
	}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode {
		return fault.New(fault.Invalid, "%s:%d:%d: this is not a list of settings", path, root.Line, root.Column).
			WithHint("each line is a setting, as in `timeout: 5s`")
	}
	seen := map[string]bool{}
	for i := 0; i < len(root.Content); i += 2 {
		key := root.Content[i]
		name := Proper(strings.ReplaceAll(strings.ToLower(key.Value), "_", "-"))
		err := v.readEntry(name, root.Content[i+1], filepath.Dir(path), trusted)
		if seen[name] {
			err = fault.New(fault.Invalid, "%s is set twice", name).WithHint("keep one")
		}
		if seen[name] = true; err != nil {
			failure := fault.From(err).Prefixed(fmt.Sprintf("%s:%d:%d: ", path, key.Line, key.Column))
			failure.Code = fault.Invalid
			return failure
		}
	}
	return nil
}

func (v Values) readEntry(name string, value *yaml.Node, folder string, trusted bool) error {
	setting, known := find(name)
	switch {
	case name == "version" && value.Value == fileVersion:
		return nil
	case name == "version":
		return fault.New(fault.Invalid, "this reins reads version %s of the file, not %q", fileVersion, value.Value).
			WithHint("update reins")
	case !known:
		names := []string{"version"}
		for _, each := range All {
			names = append(names, each.Name)
		}
		return fault.New(fault.Invalid, "unknown setting %q", name).Suggesting(name, names)
	case name == "session" && strings.EqualFold(strings.TrimSpace(value.Value), LiveSession) && !trusted:
		return fault.New(fault.Invalid, "a project's file may not choose the tabs that you share").WithHint("use --live")
	case setting.Trusted && !trusted:
		return fault.New(fault.Invalid,
			"a project's file may not set %s, since it could run code, reach your files or weaken a guard", name).
			WithHint("use --%s, %s or your own config file", name, setting.Variable())
	}
	text, err := setting.textOf(value, folder)
	if err != nil || trusted || !setting.Guard {
		return cmp.Or(err, v.Set(setting, text, name))
	}
	own := Values{}
	if err = own.Set(setting, text, name); err == nil && (setting.Kind != Switch || own.Switch(name)) {
		v[OfProject+name] = own[name]
	}
	return err
}

// textOf spells a file's value as a flag would have it.
func (s Setting) textOf(value *yaml.Node, folder string) (string, error) {
	items := []string{value.Value}
	if takesList := s.Kind == Paths || s.Name == "args" ||
		s.Value == "HOSTS"; takesList && value.Kind == yaml.SequenceNode {
		items = nil
		for _, item := range value.Content {
			items = append(items, item.Value)
		}
	} else if value.Kind != yaml.ScalarNode {
		return "", fault.New(fault.Invalid, "%s takes one value", s.Name).WithHint("%s", s.Help)
	}
	if s.Kind == Path || s.Kind == Paths {
		return s.absolutePaths(strings.Join(items, "\n"), folder)
	}
	return strings.Join(items, ","), nil
}
