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

// environments holds each script's variables as they were at its start, by its folder.
var environments sync.Map

// startServer is `serve VAR [FLAG...]`, which sets $VAR to the server's address.
func startServer(ts *testscript.TestScript, _ bool, args []string) {
	server := exec.CommandContext(context.Background(), "reins", append([]string{"serve", "--listen", "127.0.0.1:0"}, args[1:]...)...)
	found, _ := environments.Load(ts.Getenv("WORK"))
	server.Env, _ = found.([]string)
	server.Dir = ts.MkAbs(".")
	output, err := server.StdoutPipe()
	ts.Check(err)
	ts.Check(server.Start())
	ts.Defer(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})
	line, err := bufio.NewReader(output).ReadString(';')
	ts.Check(err)
	ts.Setenv(args[0], "http://"+strings.TrimSuffix(strings.TrimPrefix(line, "serving on "), ";"))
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
