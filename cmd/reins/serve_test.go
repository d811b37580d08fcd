package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// environments holds each script's variables as they were at its start, and people its person, by its folder.
// servers holds the way to stop each server, by its address.
var environments, people, servers sync.Map

func reinsIn(ctx context.Context, work string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "reins", args...)
	found, _ := environments.Load(work)
	command.Env, _ = found.([]string)
	command.Dir = work
	return command
}

func serveIn(work string, flags ...string) (address string, stop func(), err error) {
	server := reinsIn(context.Background(), work, append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return "", nil, err
	}
	stop = sync.OnceFunc(func() {
		if server.Process.Signal(os.Interrupt) != nil {
			_ = server.Process.Kill()
		}
		_ = server.Wait()
	})
	line, err := bufio.NewReader(output).ReadString(';')
	return "http://" + strings.TrimSuffix(strings.TrimPrefix(line, "serving on "), ";"), stop, err
}

// startServer is `serve VAR [FLAG...]`, which sets $VAR to the server's address, or restarts the server that is there.
func startServer(ts *testscript.TestScript, _ bool, args []string) {
	flags := args[1:]
	found, _ := servers.Load(ts.Getenv(args[0]))
	if stop, running := found.(func()); running {
		stop()
		flags = append(flags, "--listen", strings.TrimPrefix(ts.Getenv(args[0]), "http://"))
	}
	address, stop, err := serveIn(ts.Getenv("WORK"), flags...)
	ts.Check(err)
	ts.Defer(stop)
	servers.Store(address, stop)
	ts.Setenv(args[0], address)
}

// request is `http STATUS METHOD URL KEY [BODY [HEADER...]]`, which prints the answer's body.
func request(ts *testscript.TestScript, _ bool, args []string) {
	args = append(args, "")
	sent, err := http.NewRequestWithContext(context.Background(), args[1], args[2], strings.NewReader(args[4]))
	ts.Check(err)
	sent.Header.Set("Authorization", "Bearer "+args[3])
	for _, header := range args[5:] {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			sent.Host = value
		} else if name != "" {
			sent.Header.Set(name, value)
		}
	}
	response, err := http.DefaultClient.Do(sent)
	ts.Check(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	ts.Check(err)
	if fmt.Sprint(response.StatusCode) != args[0] {
		ts.Fatalf("it answered %s: %.500s", response.Status, body)
	}
	fmt.Fprint(ts.Stdout(), string(body))
}
