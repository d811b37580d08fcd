package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/reins/reins/internal/dev/testkit"
	"github.com/reins/reins/internal/session/catalog"
)

// These cases share one browser, so each must keep to its own tabs and downloads.
func TestScriptInOneRunningBrowser(t *testing.T) {
	runScripts(t, "script/tab-*", "REINS_CDP="+runningBrowser(t))
}

func runningBrowser(t *testing.T) (port string) {
	browser, err := testkit.StartDebuggable(testkit.Executable(t), t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(browser.Stop)
	return browser.Port
}

// startChrome implements the script command `chrome VAR [URL]`.
func startChrome(ts *testscript.TestScript, _ bool, args []string) {
	browser, err := testkit.StartDebuggable(ts.Getenv("REINS_EXECUTABLE_PATH"), ts.MkAbs(args[0]), append(args, "")[1])
	ts.Check(err)
	ts.Defer(browser.Stop)
	ts.Setenv(args[0], browser.Port)
}

var standInLogs sync.Map

// eventsOf returns the log that the stand-ins of one test case write to.
func eventsOf(ts *testscript.TestScript) *observer {
	log, _ := standInLogs.LoadOrStore(ts, &observer{})
	return log.(*observer)
}

// saw implements the script command `saw PATTERN N`.
func saw(ts *testscript.TestScript, _ bool, args []string) {
	log := eventsOf(ts)
	var matching []string
	if !testkit.Eventually(func() bool {
		log.mu.Lock()
		defer log.mu.Unlock()
		matching = slices.DeleteFunc(slices.Clone(log.hits),
			func(event string) bool { return !whole(args[0]).MatchString(event) })
		return fmt.Sprint(len(matching)) == args[1]
	}) {
		ts.Fatalf("the stand-ins saw %q", matching)
	}
}

// startGateway implements the script command `gateway VAR PORT`.
func startGateway(ts *testscript.TestScript, _ bool, args []string) {
	log, disk := eventsOf(ts), ts.MkAbs("other-disk")
	person := front{
		onCall: func(c *call) string {
			params, _ := json.Marshal(c.Params)
			log.note(fmt.Sprintf("%s %.200s", c.Method, params))
			onAnotherDisk(c, disk)
			return ""
		},
		onMessage: func(message []byte, _ func(call)) []byte {
			message = bytes.ReplaceAll(message, []byte(`"filePath":"`), []byte(`"filePath":"/elsewhere`))
			return bytes.ReplaceAll(message, []byte("HeadlessChrome"), []byte("Chrome"))
		},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !websocket.IsWebSocketUpgrade(r) || filepath.Dir(r.URL.Path+"/") != filepath.FromSlash("/devtools/browser") {
			http.NotFound(w, r)
			return
		}
		log.note("question")
		if r.URL.Query().Has("token") {
			http.Error(w, "Connection rejected", http.StatusForbidden)
			return
		}
		person.serve(w, r, &testkit.Debuggable{Port: args[1]})
	}))
	ts.Defer(server.Close)
	_, port, _ := net.SplitHostPort(server.Listener.Addr().String())
	ts.Setenv(args[0], port)
	ts.Check(os.MkdirAll(ts.MkAbs(args[0]), 0o700))
	ts.Check(
		os.WriteFile(filepath.Join(ts.MkAbs(args[0]), "DevToolsActivePort"), []byte(port+"\n/devtools/browser"), 0o600))
}

// signalDaemon is `signal TERM|KILL`. It returns once the session is seen to have ended.
func signalDaemon(ts *testscript.TestScript, _ bool, args []string) {
	status := func() catalog.Status {
		var reply struct{ Data catalog.Status }
		_ = ts.Exec("reins", "status", "--json")
		_ = json.Unmarshal([]byte(ts.ReadFile("stdout")), &reply)
		return reply.Data
	}
	pid := status().PID
	if pid <= 0 {
		ts.Fatalf("no daemon runs")
	}
	daemon, err := os.FindProcess(pid)
	ts.Check(err)
	ts.Check(daemon.Signal(map[string]os.Signal{"TERM": syscall.SIGTERM, "KILL": os.Kill}[args[0]]))
	if !testkit.Eventually(func() bool { ended := status(); return ended.Name != "" && !ended.Running }) {
		ts.Fatalf("the session goes on")
	}
}
