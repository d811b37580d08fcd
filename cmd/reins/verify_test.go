package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/rogpeppe/go-internal/testscript"
)

// commit commits all of a folder but what begins with a dot, and makes it a checkout if it is none.
func commit(folder string) error {
	if err := os.WriteFile(filepath.Join(folder, ".gitignore"), []byte(".*\nnode_modules\ndist\n"), 0o600); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"init", "-q"}, {"add", "-A"}, {"-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Step"},
	} {
		git := exec.Command("git", args...)
		git.Dir, git.Env = folder, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		if err := git.Run(); err != nil {
			return err
		}
	}
	return nil
}

func commitAll(ts *testscript.TestScript, _ bool, _ []string) { ts.Check(commit(ts.MkAbs("."))) }

// Coverage pauses pages, which must change nothing about dialogs, tabs and the debugger's other uses.
func TestScriptWithCoverage(t *testing.T) {
	var scripts []string
	for _, family := range []string{"dialog", "tab", "source"} {
		scripts = append(scripts, scriptsLike(t, "script/"+family+"-*")...)
	}
	runFiles(t, scripts, "REINS_COVERAGE=true")
}

// bundle builds a script as for production, with a source map unless it is given a third word.
func bundle(ts *testscript.TestScript, _ bool, args []string) {
	options := api.BuildOptions{
		EntryPoints: []string{ts.MkAbs(args[0])}, Outfile: ts.MkAbs(args[1]), Bundle: true, Write: true,
		Format: api.FormatESModule, MinifyWhitespace: true, MinifySyntax: true, MinifyIdentifiers: true,
	}
	if len(args) == 2 {
		options.Sourcemap = api.SourceMapLinked
	}
	if built := api.Build(options); len(built.Errors) > 0 {
		ts.Fatalf("%s", built.Errors[0].Text)
	}
}
