package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/qa"
	"github.com/reins/reins/internal/session/journal"
)

const testGroup = "Test"

func (a *app) addQA(root *cobra.Command) {
	for _, cmd := range []*cobra.Command{a.qaRun(), a.qaCheck(), a.qaInit(), a.qaSave(), a.qaHeal(), a.qaMerge(), a.qaSchema()} {
		attach(root, testGroup, "qa "+cmd.Name(), cmd)
	}
}

func needsArguments(what string, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 || most > 0 && len(args) > most {
			first, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
			return fault.New(fault.Usage, "`%s` takes %s", cmd.CommandPath(), what).WithHint("for example: %s", first)
		}
		for i := range args {
			args[i] = positional(args[i])
		}
		return nil
	}
}

type checkedSuites struct {
	Suites int      `json:"suites"`
	Cases  int      `json:"cases"`
	Unset  []string `json:"unset_variables"`
}

func (c checkedSuites) Text() string {
	return "ok: " + display.Count(c.Cases, "case") + " in " + display.Count(c.Suites, "suite")
}

func (c checkedSuites) Notice() string {
	if len(c.Unset) == 0 {
		return ""
	}
	return "a run will need these variables: " + strings.Join(c.Unset, ", ")
}

func (a *app) qaCheck() *cobra.Command {
	cmd := &cobra.Command{
		Use: "check SUITE...", Short: "Validate suites, without a browser", Args: needsArguments("one or more files or folders", 0),
		Example: examples([]string{`qa check qa/`}),
	}
	address := cmd.Flags().String("url", "", "the base address, for suites that have none")
	nameValue(cmd.Flags(), "url", "URL")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		suites, err := qa.Load(paths)
		if err != nil {
			return err
		}
		plan, err := a.planQA(cmd.Context(), &qa.Config{URL: *address}, suites)
		if err == nil {
			err = plan.RequireChecks()
		}
		if err != nil {
			return err
		}
		checked := checkedSuites{len(suites), plan.Len(), []string{}}
		for _, variable := range plan.Unset {
			checked.Unset = append(checked.Unset, variable.Value)
		}
		return a.printResult(checked, nil)
	}
	return cmd
}

type starterWritten struct {
	Path string `json:"path"`
}

func (s starterWritten) Text() string {
	return display.Printable(fmt.Sprintf("wrote %s; try it on the sample shop:\n  reins qa run %[1]s --server 'reins demo'", s.Path))
}

func (a *app) qaInit() *cobra.Command {
	return &cobra.Command{
		Use: "init [FILE]", Short: "Write a suite to start from, by default qa/smoke.yaml", Args: cobra.MaximumNArgs(1),
		Example: examples([]string{`qa init`, `qa init tests/login.json`}),
		RunE: func(_ *cobra.Command, args []string) error {
			path := positional(append(args, "qa/smoke.yaml")[0])
			if err := qa.WriteStarter(path); err != nil {
				return err
			}
			return a.printResult(starterWritten{path}, nil)
		},
	}
}

type suiteSchema struct{ json.RawMessage }

func (s suiteSchema) Text() string { return strings.TrimSpace(string(s.RawMessage)) }

func (a *app) qaSchema() *cobra.Command {
	return &cobra.Command{
		Use: "schema", Short: "Print the JSON Schema of a suite, for editors", Args: cobra.NoArgs, Example: examples([]string{`qa schema`}),
		RunE: func(*cobra.Command, []string) error { return a.printResult(suiteSchema{qa.Schema()}, nil) },
	}
}

func (a *app) qaMerge() *cobra.Command {
	cmd := &cobra.Command{
		Use: "merge REPORT...", Short: "Join the reports of all shards of a run", Args: needsArguments("the folders of the shards' reports", 0),
		Long:    "Each is a report.json, its folder, or a folder of such folders. A missing shard is an error, and the exit status is that of the whole run.",
		Example: examples([]string{`qa merge shards/`, `qa merge part-1 part-2 --out merged`}),
	}
	out := outFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		report, err := qa.Merge(paths, *out, os.Getenv("REINS_RUN_ID"))
		if err != nil {
			return err
		}
		return a.deliver(report, *out, nil)
	}
	return cmd
}

func (a *app) qaSave() *cobra.Command {
	cmd := &cobra.Command{
		Use: "save FILE", Short: "Add what the session did to a suite, as a case", Args: needsArguments("one file", 1),
		Long:    "Its `expect` calls become the checks; without any, some are proposed. A password becomes a variable named after its field.",
		Example: examples([]string{`qa save qa/checkout.yaml --name buy-a-tea`}),
	}
	name := cmd.Flags().String("name", "", "the case's name, which is required")
	nameValue(cmd.Flags(), "name", "NAME")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *name = strings.TrimSpace(positional(*name)); *name == "" {
			return fault.New(fault.Usage, "the case needs a name").WithHint("give it with --name")
		}
		response := a.client(a.settings.Text("session")).Do(cmd.Context(), command.Request{Command: "journal", Options: optionsOf(a.settings), JSON: true})
		if response.Error != nil {
			return response.Error
		}
		var record journal.Record
		if err := json.Unmarshal(response.Data, &record); err != nil {
			return err
		}
		saved, err := qa.Save(cmd.Context(), args[0], *name, record)
		if err != nil {
			return err
		}
		return a.printResult(saved, nil)
	}
	return cmd
}
