package help

import (
	"fmt"
	"io"
	"strings"

	"github.com/reins/reins/internal/command"
)

func table(out io.Writer, heading string, rows []row) {
	if len(rows) == 0 {
		return
	}
	escape := strings.NewReplacer("|", `\|`).Replace
	fmt.Fprintf(out, "\n| %s | meaning |\n| --- | --- |\n", heading)
	for _, each := range rows {
		fmt.Fprintf(out, "| `%s` | %s |\n", escape(each.name), escape(each.meaning))
	}
}

// Reference is docs/commands.md.
func Reference() string {
	var out strings.Builder
	out.WriteString("# Commands\n\n<!-- Generated from the commands' declarations by `make reference`. -->\n\n")
	out.WriteString("Every command takes the flags below; [settings](settings.md) tells where else they can be set. " +
		"A command with a target also takes `--in TARGET` and `--nth N`; see [targets](driving.md#targets-and-refs).\n")
	table(&out, "flag", settingRows())
	for _, family := range command.Families {
		fmt.Fprintf(&out, "\n## %s\n", family.Title)
		for _, each := range inFamily(family) {
			fmt.Fprintf(&out, "\n### `%s`\n\n%s\n", each.Usage(), description(each))
			if each.Runs == command.InSession && !each.Is(command.Unguarded) {
				fmt.Fprintf(&out, "Effect: `%s`.\n", each.Effect)
			}
			if len(each.Aliases) > 0 {
				fmt.Fprintf(&out, "Also spelled `%s`.\n", strings.Join(each.Aliases, "`, `"))
			}
			table(&out, "argument", paramRows(each.Params()))
			fmt.Fprintf(&out, "\n```sh\nreins %s\n```\n", strings.Join(each.Examples, "\nreins "))
		}
	}
	return out.String()
}
