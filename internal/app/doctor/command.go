package doctor

import (
	"context"
	"fmt"
	"os"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session/daemon"
	"github.com/reins/reins/internal/session/host"
)

var _ = command.Define(command.Spec{
	Name:    "doctor",
	Family:  command.Tools,
	Runs:    command.AtTerminal,
	Traits:  command.Common,
	Summary: "Check that this machine can run a session, and say how to fix it",
	Details: "It checks the browser, its libraries, the socket folder, a round trip through a daemon of its own, the " +
		"fonts and the vault's key. It downloads nothing and leaves running sessions alone. If a check fails the exit " +
		"status is 3.",
	Examples: []string{`doctor`, `doctor --headed`, `doctor --json`},
}, func(ctx context.Context, h *host.Host, _ command.NoArgs) (command.Result, error) {
	name := fmt.Sprint("doctor-", os.Getpid())
	return Examine(ctx, Machine{
		Browser: h.Wanted(), Place: daemon.PlaceOf(name), Options: h.Options, Vault: host.Vault(),
		Session: func(executable string) command.Runner { return h.Probe(name, executable) },
	})
})
