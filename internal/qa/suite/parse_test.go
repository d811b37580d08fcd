package suite

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/reins/reins/internal/base/fault"
	_ "github.com/reins/reins/internal/session/catalog" // It declares the commands that suites name.
)

func outline(suite *Suite) string {
	var lines []string
	for _, each := range suite.Cases {
		steps, _ := each.AllSteps()
		lines = append(lines, fmt.Sprint(each.Name, each.Tags, each.Skip, each.ScreenshotOnFail))
		for _, step := range slices.Concat(suite.SetupSteps(), steps) {
			lines = append(lines, fmt.Sprint(step.Invocation, step.NotUnderstood))
		}
	}
	return strings.Join(lines, "\n")
}

func TestSamplesOfVersionOneAgree(t *testing.T) {
	suites, err := Load([]string{"../../../testdata/qa/suite-v1.yaml", "../../../testdata/qa/suite-v1.json"})
	if err != nil {
		t.Fatal(err)
	}
	if yaml, json := outline(suites[0]), outline(suites[1]); yaml != json || len(suites[0].Cases) != 2 ||
		strings.Contains(yaml, "invalid") {
		t.Errorf("YAML gave\n%s\nand JSON\n%s", yaml, json)
	}
}

func TestSpellingsOfOneCase(t *testing.T) {
	var want string
	for _, text := range []string{
		"cases:\n- name: a/😀\n  screenshot_on_fail: false\n  steps: [Reload, Click A]\n  assertions: [{check: " +
			"no_console_errors}]",
		"Name: a/😀\nscreenshotOnFail: No\nSteps:\n- Reload\n-\n- Click A # why\nassertions: No-Console-Errors\n---\n",
		"x-first: &first [Reload]\nx-base: &base {screenshot-on-fail: off}\ncases: {<<: *base, name: a/😀, steps: [*first, " +
			"Click A], assertions: [No console errors]}",
		"```yaml\nname:\u00a0a/😀\nscreenshot_on_fail: false\nsteps:\n\u00a0 - Reload\n  - Click A\nassertions: " +
			"[no_console_errors]\n```\n",
		"// why\n[\n\t{\"name\":\"a\\/\\ud83d\\ude00\",\"screenshot_on_fail\":false,\"tags\":null,\n\t\"steps\":[\"Reload\",\"Click A\"],\"assertions\":[{\"check\":\"no_console_errors\"}]}]",
	} {
		suite, err := Parse("s", text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if want == "" {
			want = outline(suite)
		} else if got := outline(suite); got != want {
			t.Errorf("%s gave\n%s\nnot\n%s", text, got, want)
		}
	}
}

func TestErrorsHaveAPlaceAndAHint(t *testing.T) {
	bomb := "x-0: &a0 [Reload, Reload]\n"
	for i := 1; i < 19; i++ {
		bomb += fmt.Sprintf("x-%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d, *a%[2]d]\n", i, i-1)
	}
	for text, want := range map[string]string{
		"":                                      `s:1:1: the suite has no cases`,
		"case:\n- name: a":                      `s:1:1: unknown field "case" in a suite; did you mean "cases"?`,
		"name: a\nstep: []":                     `s:2:1: unknown field "step" in a case; did you mean "steps"?`,
		"name: a\nname: b":                      `s:2:1: name is given twice`,
		"- name: a\n- name: a":                  `s:2:3: the case at line 1 is also named "a"`,
		"- steps: []":                           `s:1:3: a case needs a name`,
		"version: 3\ncases: []":                 `s:1:10: this reins reads versions 1 to 2`,
		"name: a\nsteps:\n- Fill a: b":          `s:3:3: a step is a sentence`,
		"name: a\nsteps:\n- Should see No #12":  `s:3:3: YAML takes "#12" for a comment`,
		"name: a\nsteps: [a\n":                  `s:3:1: did not find expected`,
		"name: a\nsteps:\n\t- Reload":           `s:3:1: this line is indented with a tab`,
		"name: a\n---\nname: b":                 `s:3:1: a second document`,
		"name: a\nsteps:\n- \"Saved\" is shown": `YAML ends a value that begins with a quote`,
		"name: a\nexpected: \"Saved\" is shown": `YAML ends a value that begins with a quote`,
		"name: a\nassertions:\n- check: text_contains\n  target: #total\n  value: 4": `#`,
		"name: a\nassertions: [{check: text_contains, target: h1, value: ''}]":       `text_contains needs a value`,
		"name: a\nassertions: [{check: element_visible, target: a, value: b}]":       `element_visible takes no value`,
		"name: a\nassertions: [Click Save]":                                          `this sentence checks nothing`,
		"name: a\nsteps: &a [*a]":                                                    `with its aliases written out`,
		bomb + "name: a\nsteps: *a18":                                                `with its aliases written out`,
		"name: a\nsteps: [" + strings.Repeat("Reload,", mostSteps+1) + "]":           `at most 1000 entries`,
		strings.Repeat("[", 100_000):                                                 `depth`,
	} {
		_, err := Parse("s", text)
		if err == nil {
			t.Errorf("%.80q was accepted", text)
		} else if failure := fault.From(err); failure.Code.Exit() != 2 || failure.Hint == "" ||
			!strings.Contains(failure.Message+"; "+failure.Hint, want) {
			t.Errorf("%.80q gave %+v, not %s", text, *failure, want)
		}
	}
}

func TestSchemaHasTheFieldsAndChecks(t *testing.T) {
	var schema struct {
		Definitions map[string]struct {
			Properties map[string]struct{ Enum []any }
		}
	}
	if err := json.Unmarshal([]byte(Schema), &schema); err != nil {
		t.Fatal(err)
	}
	for name, fields := range map[string][]string{"suite": suiteFields, "case": caseFields, "assertion": assertionFields} {
		if got := slices.Sorted(maps.Keys(schema.Definitions[name].Properties)); !slices.Equal(got,
			slices.Sorted(slices.Values(fields))) {
			t.Errorf("%s has %v", name, got)
		}
	}
	if got := schema.Definitions["assertion"].Properties["check"].Enum; fmt.Sprint(got) != fmt.Sprint(checkNames) {
		t.Errorf("the checks are %v", got)
	}
}
