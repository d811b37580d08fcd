package cli

import (
	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

func (a *app) connectCommand() *cobra.Command {
	return &cobra.Command{
		Use: "connect [PORT|URL]", Short: "Start the session in a browser that is already running", Args: cobra.MaximumNArgs(1),
		Long:    "It is --cdp, or without an address --auto-connect, and later commands need neither. reins works in a background tab of its own.",
		Example: examples([]string{`connect 9222`, `connect`, `connect 9222 --take-tab localhost:3000`}),
		RunE: func(cmd *cobra.Command, words []string) error {
			if len(words) == 1 {
				a.settings["cdp"] = positional(words[0])
			} else if chosen, _ := a.namedBackend(); chosen == nil { // The start reports the error.
				a.settings["auto-connect"] = "true"
			}
			session, request := a.client(a.settings.Text("session")), command.Request{Command: "tab list", Options: optionsOf(a.settings)}
			// That starts the session, which status never does.
			if started := session.Do(cmd.Context(), request); started.Error != nil && started.Error.Code != fault.Denied {
				return a.print(started)
			}
			request.Command, request.JSON = "status", a.settings.Switch("json")
			return a.print(session.Do(cmd.Context(), request))
		},
	}
}
