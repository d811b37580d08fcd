// Command reins drives Chrome from the shell.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/reins/reins/internal/app/cli"
)

func main() {
	ctx, interrupt := context.WithCancel(context.Background())
	// Listening for signals starts two threads, which a short command need not wait for.
	go func() {
		endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
		// Under nohup it stays ignored.
		if !signal.Ignored(syscall.SIGHUP) {
			endings = append(endings, syscall.SIGHUP)
		}
		signalled, stop := signal.NotifyContext(ctx, endings...)
		<-signalled.Done()
		// A second signal ends the process at once.
		stop()
		interrupt()
	}()
	os.Exit(cli.Main(ctx, os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
