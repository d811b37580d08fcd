package catalog

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

type handoverArgs struct {
	Message string `json:"message" arg:"required" help:"what the person is to do"`
}

func (a handoverArgs) Validate() error {
	const longest = 1000
	if strings.TrimSpace(a.Message) == "" || utf8.RuneCountInString(a.Message) > longest {
		return fault.New(fault.Usage, "the message must have from 1 to %d characters", longest)
	}
	return nil
}

var _ = command.Define(command.Spec{
	Name:    "handover",
	Family:  command.Tabs,
	Summary: "Ask the person to do something, wait until they are done, and print the page",
	Details: "It asks in the extension's panel, or in a window of a headed browser, and waits for 10m unless " +
		"--timeout is given.",
	Effect:   command.Navigate,
	Examples: []string{`handover 'Please sign in'`},
}, func(ctx context.Context, env command.Env, args handoverArgs) (page.Acted, error) {
	timeout := 10 * time.Minute
	// Only a given --timeout makes the two equal.
	if env.Options.Timeout == env.Options.Navigation {
		timeout = env.Options.Timeout
	}
	return env.Page.Handover(ctx, args.Message, timeout)
})
