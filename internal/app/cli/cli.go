// Package cli is the command line. It parses one line, has the host run it, and maps the outcome to an exit status.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"syscall"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session/daemon"
	"github.com/reins/reins/internal/session/host"
)

// Streams are the process's standard streams.
type Streams = host.Streams

// interrupted is the shell's status for a command ended by Ctrl-C.
const interrupted = 130

// Main runs a command line and returns the exit status.
func Main(ctx context.Context, args []string, streams Streams) int {
	h, response := &host.Host{Streams: streams, Settings: config.Values{}}, command.Response{}
	var err error
	if len(args) > 0 && args[0] == daemon.Argument {
		// The client may have left by the time that the daemon says it is ready.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		err = daemon.Serve(ctx, streams.In, os.Stdout)
	} else {
		h, err = host.New(streams)
		response, err = run(ctx, h, err, args)
	}
	if err != nil {
		response = command.Failure(explainMisuse(args, err))
		noteJSON(h, args)
	}
	if err := h.Print(response); err != nil && response.Error == nil {
		fmt.Fprintln(h.Err, fault.From(err).Text())
		return 1
	}
	switch {
	case response.Error == nil:
		return 0
	case ctx.Err() != nil:
		return interrupted
	}
	return response.Error.Code.Exit()
}

// run returns an error if the command line was refused. Help works in spite of settings that cannot be read.
func run(ctx context.Context, h *host.Host, settingsErr error, args []string) (command.Response, error) {
	line, err := command.Parse(args)
	if errors.Is(err, command.ErrHelp) || len(args) > 0 && slices.Contains(treeOnly, args[0]) {
		return command.Response{}, runTree(ctx, h, args)
	} else if err = cmp.Or(err, settingsErr, refuseElementState(line)); err != nil {
		return command.Response{}, err
	}
	h.ReleaseLeftovers(ctx)
	if line, err = h.TakeSettings(line); err != nil {
		return command.Response{}, err
	}
	// Only this command line may read standard input. The steps that it runs may not.
	caller := h.Caller
	caller.Stdin = h.In
	request, err := caller.BindAndCheck(line)
	if err != nil {
		return command.Response{}, err
	}
	request.JSON = h.WantsJSON()
	return h.Do(ctx, request), nil
}

// noteJSON honours --json in a command line that could not be parsed.
func noteJSON(h *host.Host, args []string) {
	for _, word := range args {
		switch word {
		case "--":
			return
		case "--json", "--json=true", "--json=false":
			h.Settings["json"] = strconv.FormatBool(word != "--json=false")
		}
	}
}
