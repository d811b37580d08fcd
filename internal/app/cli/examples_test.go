package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/session/host"
)

var missingFile = regexp.MustCompile(`cannot read (\S+): no such file`)

// parseExample makes the files that an example reads.
func parseExample(t *testing.T, folder, example string) (parsed command.Request, err error) {
	t.Helper()
	written, _, _ := strings.Cut(example, " < ")
	words, _ := shellquote.Split(written)
	line, err := command.Parse(words)
	if err == nil {
		line, err = (&host.Host{Settings: config.Values{}}).TakeSettings(line)
	}
	if err == nil {
		parsed, err = command.Caller{
			Shell: true, Folder: folder, Stdin: strings.NewReader("text"), Options: page.Defaults,
		}.BindAndCheck(line)
	}
	if err == nil {
		return parsed, nil
	}
	missing := missingFile.FindStringSubmatch(err.Error())
	if missing == nil || os.MkdirAll(filepath.Dir(missing[1]), 0o755) != nil ||
		os.WriteFile(missing[1], []byte("{}"), 0o644) != nil {
		return parsed, err
	}
	return parseExample(t, folder, example)
}

func eachExample(t *testing.T, use func(example string, request command.Request)) {
	t.Helper()
	folder := t.TempDir()
	for _, declared := range command.All() {
		name, examples := declared.Name, declared.Examples
		if len(examples) == 0 {
			t.Errorf("%s has no example", name)
		}
		for _, example := range examples {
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

func TestEveryStepIsPrintedAsItIsParsed(t *testing.T) {
	eachExample(t, func(example string, _ command.Request) {
		if step, err := command.ParseLine(example); err == nil {
			if again, err := command.ParseLine(step.CommandLine()); err != nil || !again.Equal(step) {
				t.Errorf("%s is printed as %s: %v", example, step.CommandLine(), err)
			}
		}
	})
}
