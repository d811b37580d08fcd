package cli

import (
	"flag"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/session/catalog"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

func wholeTree(run dispatch) (*app, *cobra.Command) {
	a := &app{Streams: Streams{strings.NewReader("text"), io.Discard, io.Discard}, catalog: catalog.All(), lookupEnv: os.LookupEnv, settings: config.Values{}}
	root := a.tree(a.wholeCatalog(), config.All, run)
	a.addLocalCommands(root)
	return a, root
}

func TestReferenceIsCurrent(t *testing.T) {
	a, root := wholeTree(nil)
	current := a.reference(root)
	const path = "../../../docs/commands.md"
	if *update {
		if err := os.WriteFile(path, []byte(current), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); err != nil || string(written) != current {
		t.Fatalf("docs/commands.md is out of date (%v); run `make reference`", err)
	}
}

func TestNarrowingHidesNoCommandOfTheCommandLine(t *testing.T) {
	a, root := wholeTree(nil)
	for _, cmd := range leaves(root) {
		words := strings.Fields(cmd.CommandPath())[1:]
		if kept, isNarrowed := a.narrowed(words); isNarrowed && kept.Find(strings.Join(words, " ")) == nil {
			t.Errorf("%s is lost", cmd.CommandPath())
		}
	}
}

func TestACommandsOwnFlagIsNeverTakenForASetting(t *testing.T) {
	_, root := wholeTree(nil)
	for _, cmd := range leaves(root) {
		for _, setting := range config.All {
			own := cmd.Flags().Lookup(setting.Name)
			if own == nil || own == root.PersistentFlags().Lookup(setting.Name) {
				continue
			}
			if own.Changed = true; settingFlag(cmd, setting.Name) != nil {
				t.Errorf("--%s of `%s` would change the setting of that name too", setting.Name, cmd.CommandPath())
			}
		}
	}
}
