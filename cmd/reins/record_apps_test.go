//go:build apps

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/reins/reins/internal/dev/testkit"
)

const saveAndReplay = `
# The session is saved as sentences, and replayed on a Gitea that has seen none of it.
reins qa save flow.yaml --name a-day-in-gitea
stdout 'proposed: Should see "The repository has been deleted."'
exec cat flow.yaml
! stdout 'long-enough-1|short|@e\d|run:|css='
! fetch $FRESH/api/v1/users/tester
env PASSWORD=another-password CONFIRM_PASSWORD=another-password
reins qa run flow.yaml --url $FRESH
stdout '^1 passed'
fetch $FRESH/api/v1/users/tester
`

func TestAppGiteaRecordedAndReplayed(t *testing.T) {
	flow, err := txtar.ParseFile("../../testdata/apps/gitea.txtar")
	if err != nil {
		t.Fatal(err)
	}
	flow.Comment = append(flow.Comment, saveAndReplay...)
	script := filepath.Join(t.TempDir(), "replay")
	if err := os.WriteFile(script+".txtar", txtar.Format(flow), 0o600); err != nil {
		t.Fatal(err)
	}
	testdata, _ := filepath.Abs("../../testdata")
	relative, err := filepath.Rel(testdata, script)
	if err != nil {
		t.Fatal(err)
	}
	runScripts(t, relative, "GITEA="+testkit.Gitea(t), "FRESH="+testkit.Gitea(t))
}
