package suite

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/qa/report"
)

const mostSuites = 5000

// LastPassSuffix follows a suite's name in that of the folder which keeps what its passing cases saw, for healing.
const LastPassSuffix = ".heal"

// Load reads the suites at some paths. A folder stands for the YAML and JSON files in it, at any depth.
func Load(paths []string) (suites []*Suite, err error) {
	var found []string
	for _, path := range paths {
		// A shell's qa/* brings the baselines too.
		if suite, isBaselines := strings.CutSuffix(path, baseline.Suffix); isBaselines && slices.Contains(paths, suite) ||
			strings.HasSuffix(filepath.Clean(path), LastPassSuffix) || strings.EqualFold(filepath.Ext(path), ".csv") &&
			len(paths) > 1 {
			continue
		}
		inside, err := suiteFiles(path)
		if err != nil {
			return nil, err
		}
		found = append(found, inside...)
	}
	seen, cases := map[string]bool{}, 0
	for _, path := range found {
		absolute, _ := filepath.Abs(path) // Without one, it is only read twice.
		// A shell's qa/* brings the saved steps too.
		if suite, isSaved := strings.CutSuffix(path, SavedStepsSuffix); seen[absolute] ||
			isSaved && slices.Contains(found, suite) {
			continue
		}
		seen[absolute] = true
		text, err := ReadFile(path, Largest)
		if err != nil {
			return nil, err
		}
		suite, err := Parse(filepath.ToSlash(path), text)
		if err != nil {
			return nil, err
		}
		if cases += len(suite.Cases); cases > mostCases {
			return nil, fault.New(fault.TooLarge, "one run may have at most %d cases, and with %s it has more", mostCases, path).
				WithHint("run the suites in several parts")
		}
		// A file of flows has no cases.
		if len(suite.Cases) > 0 {
			suites = append(suites, suite)
		}
	}
	if len(suites) == 0 && len(found) > 0 {
		return nil, Invalid("%s has flows, but no cases", found[0]).WithHint("name a suite that includes it")
	}
	return suites, nil
}

// ReadFile reads the text of a suite or of its saved steps.
func ReadFile(path string, limit int) (string, error) {
	text, err := files.ReadFile(path, limit)
	if fault.Is(err, fault.TooLarge) {
		err = fault.From(err).WithHint("split it")
	}
	return text, err
}

func suiteFiles(root string) (found []string, err error) {
	info, err := os.Stat(root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, Invalid("cannot read %s: %s", filepath.Clean(root), files.Cause(err)).
			WithHint("a relative path starts from the current folder; `reins qa init` writes a first suite")
	}
	if err != nil || !info.IsDir() {
		return []string{filepath.Clean(root)}, nil
	}
	// The separator makes the walk follow a root that is a link.
	start := root + string(filepath.Separator)
	err = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return Invalid("cannot read %s: %s", path, files.Cause(err)).
				WithHint("make it readable, or name the files themselves")
		}
		name := strings.ToLower(entry.Name())
		isForeign := path != start && strings.HasPrefix(name, ".") ||
			slices.Contains([]string{"node_modules", "reins.yaml", "package.json"}, name)
		switch {
		case entry.IsDir() && (isForeign || report.IsFolder(path) || strings.HasSuffix(name, baseline.Suffix) ||
			strings.HasSuffix(name, LastPassSuffix)):
			return filepath.SkipDir
		case entry.IsDir() || isForeign || strings.HasSuffix(name, ".schema.json"):
		case len(found) == mostSuites:
			return fault.New(fault.TooLarge, "%s holds more than %d suites", root, mostSuites).WithHint("name a smaller folder")
		case slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)):
			found = append(found, path)
		}
		return nil
	})
	if err == nil && len(found) == 0 {
		err = Invalid("%s holds no .yaml, .yml or .json file", root).WithHint("`reins qa init` writes a suite to start from")
	}
	return found, err
}
