package suite

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/sentence"
)

var (
	suiteFields = []string{"version", "url", "setup", "cases", "mask", "before", "after", "teardown", "flows", "include",
		"users"}
	caseFields = []string{
		"name", "url", "steps", "expected", "note", "assertions", "screenshot_on_fail", "viewport", "tags", "skip", "mask",
		"before", "after", "data", "users",
	}
)

// Parse reads a suite, a list of cases or a single case.
func Parse(path, text string) (*Suite, error) {
	root, err := parseDocument(path, text)
	if err != nil {
		return nil, err
	}
	r, suite := &reader{file: path}, &Suite{Path: path}
	cases, shared := root, &Case{}
	if isSuite(root) {
		fields := r.fields(root, "a suite", suiteFields, 0)
		if version := r.text(fields["version"], "version").Value; version != "" &&
			!slices.Contains([]string{"1", suiteVersion}, strings.TrimSuffix(version, ".0")) {
			r.fail(fields["version"],
				Invalid("this reins reads versions 1 to %s of suites, not %.20q", suiteVersion, version).WithHint("update reins"))
		}
		if r.readFlows(fields); fields["cases"] == nil && fields["flows"] != nil {
			return suite, r.err
		}
		suite.Teardown = r.steps(fields["teardown"])
		shared.Before, shared.After = r.hook(fields["before"], BeforeCase), r.hook(fields["after"], AfterEach)
		shared.Users = r.words(fields["users"], "a user")
		suite.URL, suite.Setup, cases = r.text(fields["url"], "url"), r.steps(fields["setup"]), fields["cases"]
		suite.masks = r.masks(fields["mask"])
	}
	once := slices.Concat(suite.Setup, suite.Teardown)
	if at := slices.IndexFunc(once,
		func(step Step) bool { return step.Snapshot != nil && !step.Snapshot.HasFile }); at >= 0 &&
		r.err == nil {
		return nil, once[at].Blame(
			Invalid("the setup takes no snapshot, nor does the teardown").WithHint("move it to a case"))
	}
	lines, slugs := map[string]int{}, map[string]bool{}
	for _, node := range r.list(cases, 0) {
		variants, slug := r.readCase(node, shared), ""
		for at, next := range variants {
			if at == 0 || next.Title != variants[at-1].Title {
				slug = freeSlug(next.Title, slugs)
			}
			if line, taken := lines[next.Name]; taken {
				r.fail(
					node,
					Invalid("the case at line %d is also named %q", line, next.Name).
						WithHint("reports tell cases apart by their names"),
				)
			}
			next.Suite, next.slug, lines[next.Name] = suite, slug, next.Line
		}
		if suite.Cases = append(suite.Cases, variants...); len(suite.Cases) > mostCases {
			r.fail(node, fault.New(fault.TooLarge, "a suite may have at most %d cases", mostCases).WithHint("split it"))
		}
		if r.err != nil {
			break
		}
	}
	suite.Reads = r.read
	if r.err == nil && len(suite.Cases) == 0 {
		return nil, Place{
			path, 1, 1,
		}.Blame(Invalid("the suite has no cases").WithHint("`reins qa init` writes one to start from"))
	}
	return suite, r.err
}

// isSuite reports whether a document is a suite and not a single case, even if its "cases" is misspelled.
func isSuite(root *yaml.Node) bool {
	if root == nil || root.Kind != yaml.MappingNode {
		return false
	}
	var keys []string
	for pair := range slices.Chunk(root.Content, 2) {
		keys = append(keys, spelling(pair[0].Value))
	}
	return slices.Contains(keys, "cases") ||
		!slices.ContainsFunc(keys,
			func(key string) bool { return choose(key, suiteFields) == "" && choose(key, caseFields) != "" })
}

// readCase gives a case for each data row and viewport. Shared holds what the suite gives to all.
func (r *reader) readCase(node *yaml.Node, shared *Case) (cases []*Case) {
	fields := r.fields(node, "a case", caseFields, 0)
	text := func(name string) Text { return r.text(fields[name], name) }
	c := &Case{
		Place: r.place(node), Name: text("name").Value, URL: text("url"), masks: r.masks(fields["mask"]),
		Steps: r.steps(fields["steps"]), Expected: text("expected"), Note: text("note").Value, Skip: text("skip").Value,
	}
	if c.Name == "" || len(c.Name) > longestName || strings.Contains(c.Name, "\n") {
		r.fail(
			node,
			Invalid("a case needs a name, of one line and at most %d bytes", longestName).
				WithHint("write it as `name: login-happy`"),
		)
	}
	for _, each := range r.limited(fields["assertions"]) {
		c.Assertions = append(c.Assertions, r.assertion(each)...)
	}
	c.Tags, c.Users = r.words(fields["tags"], "a tag"), r.words(fields["users"], "a user")
	if c.Users == nil {
		c.Users = shared.Users
	}
	c.Before = slices.Concat(shared.Before, r.hook(fields["before"], BeforeCase))
	c.After = allowingStatuses(slices.Concat(r.hook(fields["after"], AfterCase), shared.After))
	if skipped, known := parseSwitch(c.Skip); known {
		reason := ""
		if skipped {
			reason = "it is marked skip"
		}
		c.Skip = reason
	}
	var known bool
	if c.ScreenshotOnFail, known = parseSwitch(cmp.Or(text("screenshot_on_fail").Value, "true")); !known {
		r.fail(fields["screenshot_on_fail"],
			Invalid("screenshot_on_fail is neither true nor false").WithHint("write true or false"))
	}
	slugs := map[string]bool{}
	for _, step := range slices.Concat(c.Steps, c.Assertions) {
		if step.Snapshot != nil {
			step.Snapshot.slug = freeSlug(step.Snapshot.name, slugs)
		}
	}
	c.Title, c.Written = c.Name, c.Name
	for _, each := range r.forEachRow(c, fields["data"]) {
		cases = append(cases, r.atViewports(each, fields["viewport"])...)
	}
	return cases
}

func (r *reader) words(node *yaml.Node, what string) (words []string) {
	for _, each := range r.list(node, 0) {
		words = append(words, strings.FieldsFunc(r.text(each, what).Value, func(r rune) bool {
			return r == ',' ||
				r == ' '
		})...)
	}
	return words
}

func (r *reader) hook(node *yaml.Node, hook Hook) []Step {
	steps := r.steps(node)
	for i := range steps {
		if steps[i].Hook = hook; steps[i].Snapshot != nil {
			r.fail(node, Invalid("before and after take no snapshot").WithHint("move it to the steps"))
		}
	}
	return steps
}

func (r *reader) limited(node *yaml.Node) []*yaml.Node {
	items := r.list(node, 0)
	if len(items) > mostSteps {
		r.fail(
			node,
			fault.New(fault.TooLarge, "this list may have at most %d entries, and has %d", mostSteps, len(items)).
				WithHint("split the case"),
		)
		return nil
	}
	return items
}

func (r *reader) steps(node *yaml.Node) (steps []Step) {
	seen := map[string]int{}
	for _, item := range r.limited(node) {
		if r.err != nil {
			return nil
		}
		for _, step := range r.step(item) {
			if step.NotUnderstood != nil {
				step.repeat, seen[step.Value] = seen[step.Value], seen[step.Value]+1
			}
			steps = append(steps, step)
		}
		if len(steps) > mostSteps {
			r.fail(item, fault.New(fault.TooLarge, "with its flows written out, this list has more than %d steps", mostSteps).
				WithHint("split the case"))
		}
	}
	return steps
}

// step gives the steps that one entry of a list stands for.
func (r *reader) step(node *yaml.Node) []Step {
	if isSnapshotMapping(node) {
		return []Step{r.snapshotStep(node)}
	}
	step := Step{Text: Text{r.place(node), strings.TrimSpace(node.Value)}}
	if node.Kind == yaml.MappingNode {
		if len(node.Content) != 2 || !strings.EqualFold(node.Content[0].Value, "run") {
			r.fail(
				node,
				Invalid(
					"a step is a sentence, `run:` and a command, or `snapshot:` and a name",
				).WithHint(
					`write it as Click "Save", and put quotes around a whole sentence that has a colon: 'Should see "Total: 3"'`),
			)
			return []Step{step}
		}
		step.Value = "run: " + r.text(node.Content[1], "run").Value
	}
	if prefix, line, _ := strings.Cut(step.Value, ":"); strings.EqualFold(prefix, "run") {
		var err error
		step.Invocation, err = command.ParseLine(line)
		step.IsCommandLine = true
		r.fail(node, err)
		r.noteScreenshot(node, &step)
		return []Step{step}
	} else if steps, isFlow := r.called(node, step); isFlow {
		return steps
	}
	invocations, err := sentence.Parse(step.Value)
	if step.NotUnderstood = err; err != nil {
		return []Step{step}
	}
	steps := step.as(invocations)
	for i := range steps {
		r.noteScreenshot(node, &steps[i])
	}
	return steps
}
