package heal

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"go.yaml.in/yaml/v4"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/sentence"
	"github.com/reins/reins/internal/qa/suite"
)

// reworded returns the lost step with a candidate as its target. The rest of the step stays, including its variables.
func (l *loss) reworded(to candidate) (string, bool) {
	step := l.Step.With(l.Argument, l.Redact(command.Escape(string(to.Target)))).With("in").With("nth")
	if to.In != "" {
		step = step.With("in", l.Redact(command.Escape(string(to.In))))
	}
	if l.Step.IsCommandLine {
		return "run: " + step.CommandLine(), true
	}
	return sentence.Write(step)
}

// withStep replaces one step in a suite's text, and changes nothing else. It fails for a step that spans lines.
func withStep(text string, step suite.Step, reworded string) (string, bool) {
	lines := strings.Split(text, "\n")
	line := []rune(lines[step.Line-1])
	before, rest, old := string(line[:min(step.Column-1, len(line))]), string(line[min(step.Column-1, len(line)):]),
		step.Value
	lead := regexp.MustCompile(`^(?:&\S+\s+)?((?i:\{?\s*"?run"?\s*:\s*))?`).FindStringSubmatch(rest)
	// A quoted sentence may begin with run: as well.
	if isKey := lead[1] != "" && strings.Count(lead[1], `"`) != 1; isKey {
		old, reworded = strings.TrimPrefix(old, "run: "), strings.TrimPrefix(reworded, "run: ")
	} else {
		lead[0] = strings.TrimSuffix(lead[0], lead[1])
	}
	before, rest = before+lead[0], rest[len(lead[0]):]
	means := func(source, value string) bool {
		var read []string
		return yaml.Unmarshal([]byte("- "+source), &read) == nil && len(read) == 1 && strings.TrimSpace(read[0]) == value
	}
	end := len(old)
	if !strings.HasPrefix(rest, old) {
		// It ends at the first quote with which it reads as the step.
		for end = 1; end <= len(rest) && (rest[end-1] != rest[0] || !means(rest[:end], old)); {
			end++
		}
	}
	if end > len(rest) {
		return "", false
	}
	isInFlow := strings.ContainsAny(before, "[{") || strings.HasPrefix(strings.TrimSpace(rest[end:]), ",")
	if rest[0] == '"' {
		quoted, _ := command.Marshal(reworded) // A string always encodes.
		reworded = string(quoted)
	} else if rest[0] == '\'' || !means(reworded, reworded) || isInFlow && strings.ContainsAny(reworded, ",[]{}") {
		reworded = "'" + strings.ReplaceAll(reworded, "'", "''") + "'"
	}
	lines[step.Line-1] = before + reworded + rest[end:]
	return strings.Join(lines, "\n"), true
}

// sameChecks is true if two readings of a suite check the same things.
func sameChecks(a, b *suite.Suite) bool {
	checks := func(c *suite.Case) []string {
		steps, _ := c.AllSteps()
		return suite.TextsOf(slices.DeleteFunc(steps, func(step suite.Step) bool { return !step.IsCheck() }))
	}
	return slices.EqualFunc(a.Cases, b.Cases,
		func(x, y *suite.Case) bool { return len(x.Steps) == len(y.Steps) && slices.Equal(checks(x), checks(y)) })
}

// unifiedDiff has no context, which might hold a password.
func unifiedDiff(path, before, after string) string {
	diff, _ := udiff.ToUnified("a/"+path, "b/"+path, before, udiff.Lines(before, after),
		0) // The edits are the text's own.
	return strings.TrimSuffix(diff, "\n")
}
