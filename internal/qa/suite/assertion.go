package suite

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/reins/reins/internal/command"
)

var (
	assertionFields = []string{"check", "target", "value", "mask", "tolerance", "threshold"}
	checkNames      = []string{
		"element_visible", "element_not_visible", "text_contains", "url_matches", "no_console_errors", "no_network_failures",
		"screenshot_diff", "performance",
	}
	// plainChecks take their commands' arguments as fields, under the same names.
	plainChecks = strings.Fields(`text_equals value_equals state attribute field_error title count rows request response
		download tabs cookie storage number`)
)

// assertion gives a check's target and value to the arguments of its command.
func (r *reader) assertion(node *yaml.Node) []Step {
	if node.Kind == yaml.ScalarNode && strings.Contains(node.Value, " ") || isSnapshotMapping(node) {
		steps := r.step(node)
		for i, step := range steps {
			if steps[i].IsAssertion = true; step.NotUnderstood == nil && !step.IsCheck() {
				r.fail(node, Invalid("this sentence checks nothing").WithHint("move it to the steps"))
			}
		}
		return steps
	} else if step, isOne := r.byArguments(node); isOne {
		return []Step{step}
	}
	fields := map[string]*yaml.Node{"check": node}
	if node.Kind != yaml.ScalarNode {
		fields = r.fields(node, "an assertion", assertionFields, 0)
	}
	given, target, value := r.text(fields["check"], "check").Value, r.text(fields["target"], "target").Value,
		r.text(fields["value"], "value").Value
	check := choose(given, checkNames)
	if check == "" {
		r.fail(cmp.Or(fields["check"], node), Invalid("unknown check %.80q", given).Suggesting(given,
			slices.Concat(checkNames, plainChecks)))
	}
	step := Step{Text: Text{r.place(node), strings.Join(strings.Fields(check+" "+target+" "+value), " ")}}
	step.Invocation = command.Invoke("expect " + check)
	take := func(field, text, argument string, required bool) {
		switch {
		case argument == "" && text != "":
			r.fail(fields[field],
				Invalid("%s takes no %s", check, field).WithHint("`reins expect %s --help` says what it takes", check))
		case text != "":
			step.Args[argument] = []string{text}
		case required:
			r.fail(node, Invalid("%s needs a %s", check, field).WithHint("give one, in quotes if it begins with #"))
		}
	}
	switch check {
	case "text_contains":
		// An empty value must not turn the element into the text.
		take("target", target, "target", fields["target"] != nil || value == "")
		argument := "value"
		if target == "" {
			argument = "target"
		}
		take("value", value, argument, fields["value"] != nil)
	case "url_matches":
		take("target", cmp.Or(target, value), "pattern", true)
		extra := ""
		if target != "" {
			extra = value
		}
		take("value", extra, "", false)
	case "no_console_errors", "no_network_failures":
		if take("target", target, "", false); value != "" {
			step.Args["ignore"] = []string{value}
		}
	case "screenshot_diff":
		take("target", target, "target", fields["target"] != nil && !isNull(fields["target"]))
		take("value", value, "baseline", true)
	case "performance":
		take("target", strings.ToLower(target), "metric", true)
		take("value", value, "limit", true)
	default:
		take("target", target, "target", true)
		take("value", value, "", false)
	}
	if r.noteScreenshot(node, &step); step.Snapshot != nil {
		step.Snapshot.rules = r.rules(fields)
	} else if rule := cmp.Or(fields["mask"], fields["tolerance"], fields["threshold"]); rule != nil {
		r.fail(rule, Invalid("%s takes no mask, tolerance or threshold", check).WithHint("those are for screenshot_diff"))
	}
	return []Step{step}
}

// byArguments reads an assertion if it is one of the plain checks.
func (r *reader) byArguments(node *yaml.Node) (step Step, isOne bool) {
	for pair := range slices.Chunk(node.Content, 2) {
		if check := choose(pair[1].Value, plainChecks); node.Kind == yaml.MappingNode && spelling(pair[0].Value) == "check" {
			step.Invocation, isOne = command.Invoke("expect "+check), check != ""
		}
	}
	if !isOne {
		return step, false
	}
	var names []string
	for _, param := range slices.Concat(step.Declared().Params(), step.Declared().CommonFlags()) {
		names = append(names, param.Name)
	}
	for name, value := range r.fields(node, "this check", append(names, "check", "timeout"), 0) {
		for _, item := range r.list(value, 0) {
			step.Args[name] = append(step.Args[name], r.text(item, name).Value)
		}
	}
	step.Invocation = step.With("check")
	step.Text = Text{r.place(node), strings.TrimPrefix(step.CommandLine(), "expect ")}
	return step, true
}
