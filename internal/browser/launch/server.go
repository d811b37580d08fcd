package launch

import (
	"context"
	"net"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/guard/vault"
)

// server is a program that listens on a loopback port.
type server struct {
	name, executable string
	arguments        func(port string) []string
	environment      []string
	// announces is true for an X server, which prints the number of its display once it is ready.
	announces bool
}

type runningServer struct {
	address string
	pid     int
	stop    func()
}

// start returns once the program listens. Not every program can report its port, so it is given one
// that was just free.
func (s server) start(ctx context.Context, timeout time.Duration) (runningServer, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return runningServer{}, fault.New(fault.Launch, "there is no free port for %s: %s", s.name, err)
	}
	address := listener.Addr().String()
	_ = listener.Close()
	_, port, _ := net.SplitHostPort(address)
	said, started, exited := newTail(), make(chan error), make(chan struct{})
	command := exec.Command(s.executable, s.arguments(port)...)
	command.Env = append(vault.WithoutKey(os.Environ()), s.environment...)
	command.Stdout, command.Stderr, command.WaitDelay = said, said, time.Second
	kill := tieToThread(command)
	go func() {
		defer close(exited)
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := command.Start()
		if started <- err; err == nil {
			_ = command.Wait()
		}
	}()
	if err := <-started; err != nil {
		return runningServer{}, fault.New(fault.Launch, "cannot run %s: %s", s.executable, files.Cause(err))
	}
	running := runningServer{address, command.Process.Pid, func() {
		kill()
		<-exited
	}}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for {
		if s.announces {
			if number := regexp.MustCompile(`(?m)^\d+$`).FindString(said.String()); number != "" {
				running.address = number
				return running, nil
			}
		} else if connection, err := net.DialTimeout("tcp", address, time.Second); err == nil {
			return running, connection.Close()
		}
		select {
		case <-time.After(10 * time.Millisecond):
			continue
		case <-exited:
		case <-ctx.Done():
		}
		running.stop()
		return runningServer{}, fault.New(fault.Launch, "%s did not start: %s", s.name, lastOutput(said.String()))
	}
}

func lastOutput(output string) string {
	const longest = 400
	output = strings.TrimSpace(output)
	return strconv.Quote(output[max(len(output)-longest, 0):])
}
