// Package cli is the command line: it builds the cobra tree from the catalog, and maps
// results to streams and errors to exit codes.
package cli

import (
	"context"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reins/reins/internal/app/live"
	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session/catalog"
	"github.com/reins/reins/internal/session/daemon"
)

// Streams are the process's standard streams.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// app is one run of the program.
type app struct {
	Streams
	catalog  command.Catalog
	folder   string
	settings config.Values
	// lookupEnv gives the arguments that come from the environment.
	lookupEnv func(string) (string, bool)
	// hub has the shared tabs, in a server.
	hub *live.Hub
	// flagged names the settings that the command line gave.
	flagged []string
	// sharesSignIn gives child sessions the cookies of an attached browser.
	sharesSignIn bool
	// ownsSessions ties the daemons that it starts to this process's life.
	ownsSessions bool
}

// interrupted is the shell's status for a command ended by Ctrl-C.
const interrupted = 130

// Main runs a command line and returns the exit status.
func Main(ctx context.Context, args []string, streams Streams) int {
	a := &app{Streams: streams, catalog: catalog.All(), lookupEnv: os.LookupEnv}
	var err error
	if len(args) > 0 && args[0] == daemon.Argument {
		// The client may have left by the time that the daemon says it is ready.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		err = daemon.Serve(ctx, streams.In, os.Stdout, a.catalog)
	} else {
		err = a.run(ctx, args)
	}
	if err == nil {
		return 0
	}
	failure := fault.From(err)
	if !isReported(err) {
		a.printFailure(failure, a.wantsJSON(args))
	}
	if ctx.Err() != nil {
		return interrupted
	}
	return failure.Code.Exit()
}

func (a *app) run(ctx context.Context, args []string) (err error) {
	if a.folder, err = os.Getwd(); err != nil {
		return fault.New(fault.Failed, "the current folder cannot be used: %s", err).WithHint("change to one that exists")
	}
	listed, isNarrowed := a.narrowed(args)
	settings := settingsNamed(args)
	if !isNarrowed {
		listed, settings = a.wholeCatalog(), config.All
	}
	root := a.tree(listed, settings, func(cmd *cobra.Command, request command.Request) error {
		return a.print(a.runCommand(cmd.Context(), request))
	})
	if !isNarrowed {
		a.addLocalCommands(root)
	}
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) (err error) {
		if a.settings, err = config.Load(a.folder); err != nil {
			return err
		}
		a.releaseLeftovers(cmd.Context())
		cmd.Flags().Visit(func(flag *pflag.Flag) {
			// A command's own flag may have a setting's name, as `qa run --server` does.
			if settingFlag(cmd, flag.Name) != nil {
				a.flagged = append(a.flagged, flag.Name)
			}
		})
		if err := applyFlags(a.settings, cmd); err != nil {
			return err
		}
		a.takeSimulator(cmd)
		return a.chooseLive()
	}
	return execute(ctx, root, args)
}

// wantsJSON works for a command line that could not be parsed, too.
func (a *app) wantsJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	if a.settings == nil {
		a.settings, _ = config.Load(a.folder) // Another error is being reported.
	}
	return a.settings.Switch("json") && !slices.Contains(args, "--json=false") || slices.Contains(args, "--json") || slices.Contains(args, "--json=true")
}
