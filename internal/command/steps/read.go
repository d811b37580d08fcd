package steps

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

// Most bounds a list that is read from text.
const Most = 10_000

// FromLines reads steps that are each one text, quoted as in a shell. Noun is what a label calls them.
func FromLines(noun string, lines []string) ([]Step, error) {
	return parseEach(noun, lines, command.ParseLine)
}

func parseEach[T any](noun string, written []T, parse func(T) (command.Invocation, error)) (_ []Step, err error) {
	if len(written) > Most {
		return nil, tooMany()
	}
	list := make([]Step, len(written))
	for i, each := range written {
		list[i].Label = fmt.Sprint(noun, " ", i+1)
		if list[i].Invocation, err = parse(each); err != nil {
			return nil, list[i].Blame(err)
		}
	}
	return list, nil
}

func tooMany() error {
	return fault.New(fault.TooLarge, "a batch may have at most %d commands", Most).
		WithHint("split it into several, which share the session")
}

// FromText reads a JSON list of lists of words, or a command on each line. Blank lines and comments are skipped.
func FromText(text string) (list []Step, err error) {
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		var lists [][]string
		if err := json.Unmarshal([]byte(text), &lists); err != nil {
			return nil, fault.New(fault.Invalid, "standard input: %s", err).
				WithHint(`write it as [["open", "localhost:3000"], ["click", "@e1"]]`)
		}
		return parseEach("command", lists, command.ParseStep)
	}
	lines := strings.Split(text, "\n")
	for at := 0; at < len(lines); at++ {
		if line := strings.TrimSpace(lines[at]); line == "" || line[0] == '#' {
			continue
		} else if len(list) == Most {
			return nil, tooMany()
		}
		step, length := Step{Label: fmt.Sprint("line ", at+1)}, untilQuotesClose(lines[at:])
		if step.Invocation, err = command.ParseLine(strings.Join(lines[at:at+length], "\n")); err != nil {
			return nil, step.Blame(err)
		}
		list, at = append(list, step), at+length-1
	}
	return list, nil
}

// untilQuotesClose counts the lines of one command, since a quoted value may run over several.
func untilQuotesClose(lines []string) int {
	// The bound keeps a lost quote from taking long to find.
	const most = 500
	for length := 1; length <= min(len(lines), most); length++ {
		if _, err := shellquote.Split(strings.Join(lines[:length], "\n")); err == nil {
			return length
		}
	}
	return 1
}
