package main

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/reins/reins/internal/dev/testkit/standin"
)

func TestScriptWithTheOtherModelAPI(t *testing.T) {
	runScripts(t, "script/ask-loop", "API=openai")
}

func TestScriptWithTheResponsesAPI(t *testing.T) {
	runScripts(t, "script/ask-loop", "API=responses")
}

// standIns holds each script's current model stand-in, by the script's folder.
var standIns sync.Map

// startModel is `model FILE`, which points reins at a stand-in for $API that plays the file.
func startModel(ts *testscript.TestScript, _ bool, args []string) {
	server := standin.Start(
		strings.NewReplacer("$SHOP", ts.Getenv("SHOP"), "$BASE", ts.Getenv("BASE"), "$KEY", standin.Key).
			Replace(ts.ReadFile(args[0])),
	)
	ts.Defer(server.Close)
	standIns.Store(ts.Getenv("WORK"), server)
	api := ts.Getenv("API")
	if api == "" {
		api = "anthropic"
	}
	for name, value := range server.Env(api) {
		ts.Setenv(name, value)
	}
}

// asked is `asked [N]`, which prints the stand-in's requests, or the Nth. It fails unless all were well formed and the
// file is played out.
func asked(ts *testscript.TestScript, _ bool, args []string) {
	found, _ := standIns.Load(ts.Getenv("WORK"))
	server, _ := found.(*standin.Server)
	requests, err := server.Requests()
	ts.Check(err)
	if len(args) > 0 {
		n, _ := strconv.Atoi(args[0])
		requests = requests[n-1 : n]
	}
	fmt.Fprint(ts.Stdout(), strings.Join(requests, "\n"))
}
