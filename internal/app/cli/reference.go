package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
)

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

// reference is docs/commands.md.
func (a *app) reference(root *cobra.Command) string {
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
				if declared := a.catalog.Find(strings.TrimPrefix(cmd.CommandPath(), "reins ")); declared != nil && !declared.Unguarded {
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
