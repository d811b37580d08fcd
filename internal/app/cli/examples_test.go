package cli

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session/catalog"
)

var missingFile = regexp.MustCompile(`cannot read (\S+): no such file`)

// parseExample makes the files that an example reads.
func parseExample(t *testing.T, folder, example string) (parsed command.Request, err error) {
	t.Helper()
	a, root := wholeTree(func(_ *cobra.Command, request command.Request) error {
		parsed = request
		return nil
	})
	a.folder = folder
	words, err := shellquote.Split(example)
	if err == nil {
		err = execute(context.Background(), root, words)
	}
	if err == nil {
		return parsed, nil
	}
	missing := missingFile.FindStringSubmatch(err.Error())
	if missing == nil || os.MkdirAll(filepath.Dir(missing[1]), 0o755) != nil || os.WriteFile(missing[1], []byte("{}"), 0o644) != nil {
		return parsed, err
	}
	return parseExample(t, folder, example)
}

func eachExample(t *testing.T, use func(example string, request command.Request)) {
	t.Helper()
	folder := t.TempDir()
	for _, name := range catalog.All().Names() {
		examples := catalog.All().Find(name).Examples
		if len(examples) == 0 {
			t.Errorf("%s has no example", name)
		}
		for _, example := range examples {
			if example == "close --all" {
				continue // It would close the developer's own sessions.
			}
			if request, err := parseExample(t, folder, example); err != nil || request.Command != name {
				t.Errorf("%s gives %q, %v", example, request.Command, err)
			} else {
				use(example, request)
			}
		}
	}
}

func TestEveryExampleOfTheCatalogParses(t *testing.T) {
	eachExample(t, func(string, command.Request) {})
}
