// Command reins drives Chrome from the shell.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/reins/reins/internal/cli"
)

func main() {
	ctx, interrupt := context.WithCancel(context.Background())
	// Listening for signals starts two threads, which a short command need not wait for.
	go func() {
		signalled, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		<-signalled.Done()
		// A second signal ends the process at once.
		stop()
		interrupt()
	}()
	os.Exit(cli.Main(ctx, os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
