package cli

import (
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/catalog"
	"github.com/reins/reins/internal/config"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

func wholeTree(run dispatch) (*app, *cobra.Command) {
	a := &app{Streams: Streams{strings.NewReader("text"), io.Discard, io.Discard}, catalog: catalog.All(), settings: config.Values{}}
	root := a.tree(run)
	a.addLocalCommands(root)
	return a, root
}

func table(out io.Writer, heading string, rows []string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(out, "\n| %s | meaning |\n| --- | --- |\n", heading)
	for _, row := range rows {
		name, help, _ := strings.Cut(strings.ReplaceAll(row, "|", `\|`), "\t")
		fmt.Fprintf(out, "| `%s` | %s |\n", name, help)
	}
}

func reference() string {
	_, root := wholeTree(nil)
	var out strings.Builder
	out.WriteString("# Commands\n\n<!-- Generated from the catalog by `make reference`. -->\n\n")
	out.WriteString("Every command takes the flags below; [settings](settings.md) tells where else they can be set. " +
		"A command with a target also takes `--in TARGET` and `--nth N`; see [targets](targets.md).\n")
	table(&out, "flag", flagRows(root.PersistentFlags()))
	for _, group := range root.Groups() {
		fmt.Fprintf(&out, "\n## %s\n", group.Title)
		for _, top := range root.Commands() {
			for _, cmd := range leaves(top) {
				if top.GroupID != group.ID {
					continue
				}
				fmt.Fprintf(&out, "\n### `%s`\n\n%s\n", usageOf(cmd), strings.TrimSpace(cmd.Short+". "+cmd.Long))
				if declared := catalog.All().Find(strings.TrimPrefix(cmd.CommandPath(), "reins ")); declared != nil && !declared.Unguarded {
					fmt.Fprintf(&out, "Effect: `%s`.\n", declared.Effect)
				}
				if len(cmd.Aliases) > 0 {
					fmt.Fprintf(&out, "Also spelled `%s`.\n", strings.Join(cmd.Aliases, "`, `"))
				}
				var rows []string
				for _, row := range parameterRows(cmd) {
					if !strings.HasPrefix(row, "--in ") && !strings.HasPrefix(row, "--nth ") {
						rows = append(rows, row)
					}
				}
				table(&out, "argument", rows)
				fmt.Fprintf(&out, "\n```sh\n%s\n```\n", strings.ReplaceAll(cmd.Example[2:], "\n  ", "\n"))
			}
		}
	}
	return out.String()
}

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/commands.md"
	if *update {
		if err := os.WriteFile(path, []byte(reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); err != nil || string(written) != reference() {
		t.Fatalf("docs/commands.md is out of date (%v); run `make reference`", err)
	}
}
