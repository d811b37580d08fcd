package live

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/command"
)

const longestStep = 200

// showStep lists a command in the panel. It names targets and addresses, since values are not yet redacted.
func (p *peer) showStep(by string, declared *command.Command, request command.Request) (finish func(command.Response)) {
	access, words := declared.Access(request.Args), []string{declared.Name}
	for _, target := range access.Targets {
		words = append(words, string(target))
	}
	for _, address := range access.Destinations {
		words = append(words, string(address))
	}
	step := notice{Type: "step", ID: rand.Text(), By: by, Text: brief(strings.Join(words, " ")), State: "running"}
	p.tell(step)
	return func(response command.Response) {
		if step.State = "done"; response.Error != nil {
			step.State, step.Problem = "failed", brief(response.Error.Message)
		} else if declared.Effect == command.Input ||
			strings.HasPrefix(declared.Name, "tab") && declared.Effect == command.Navigate && access.Destinations == nil {
			step.Text = cmp.Or(brief(actionLine(response)), step.Text)
		}
		p.tell(step)
	}
}

// actionLine is an action's first line, which has the element's name where the command had only its ref.
func actionLine(response command.Response) string {
	var acted struct {
		Done []string `json:"done"`
	}
	_ = json.Unmarshal(response.Data, &acted) // A reply in text has no data.
	line, _, _ := strings.Cut(cmp.Or(response.Text, strings.Join(acted.Done, "\n")), "\n")
	if strings.HasPrefix(line, "!") || strings.HasPrefix(line, "- ") {
		return ""
	}
	return line
}

func brief(text string) string { return display.Printable(display.Shorten(text, longestStep)) }
