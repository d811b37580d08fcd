package cli

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/app/doctor"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session/daemon"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check that this machine can run a session, and say how to mend it", Args: cobra.NoArgs,
		Long: "It checks the browser, its libraries, the socket folder, a round trip through a daemon of its own, the fonts and the vault's key. " +
			"It downloads nothing and leaves running sessions alone. If a check fails the exit status is 3.",
		Example: examples([]string{`doctor`, `doctor --headed`, `doctor --json`}),
		RunE: func(cmd *cobra.Command, _ []string) error {
			name := fmt.Sprint("doctor-", os.Getpid())
			report, err := doctor.Examine(cmd.Context(), doctor.Machine{
				Browser: a.wanted(), Place: daemon.PlaceOf(name), Options: optionsOf(a.settings), Vault: ownVault(),
				Session: func(executable string) command.Runner {
					trial := *a
					trial.settings = maps.Clone(a.settings)
					// The short life is for a doctor that is killed before it can close the session.
					maps.Copy(trial.settings, map[string]string{"executable-path": executable, "channel": "", "idle-timeout": "1m0s"})
					maps.DeleteFunc(trial.settings, func(name, _ string) bool { return name == "profile" || name == "state" || name == "restore" })
					// It is this machine that is examined, and no browser is rented for that.
					for _, each := range backends() {
						delete(trial.settings, each.setting)
					}
					maps.DeleteFunc(trial.settings, func(name, _ string) bool {
						return slices.Contains([]string{"port", "take-tab", "provider-timeout", "device", "capabilities"}, name)
					})
					return trial.client(name)
				},
			})
			if err != nil {
				return err
			}
			return a.printResult(report, nil)
		},
	}
}
