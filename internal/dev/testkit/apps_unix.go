//go:build unix

package testkit

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

// NextJS serves the production build of testdata/nextjs on loopback and returns its address. /api/log lists what the
// pages have posted.
func NextJS(tb testing.TB) string {
	tb.Helper()
	port, app := strconv.Itoa(freePort(tb)), inRepository(".cache/nextjs")
	server := exec.Command("node", "node_modules/next/dist/bin/next", "start", "-H", "127.0.0.1", "-p", port)
	server.Dir, server.Env = app, append(os.Environ(), "NEXT_TELEMETRY_DISABLED=1")
	return startApp(tb, server, port, "/api/log")
}

// Django serves the admin of testdata/django on loopback, over a new database, and returns its address. /books lists
// what the database holds.
func Django(tb testing.TB) string {
	tb.Helper()
	port := strconv.Itoa(freePort(tb))
	server := exec.Command(inRepository(".cache/django/bin/python"), "-B", inRepository("testdata/django/serve.py"), port)
	server.Env = append(os.Environ(), "DATABASE="+filepath.Join(tb.TempDir(), "library.db"))
	return startApp(tb, server, port, "/books")
}

// NodeRED starts an offline Node-RED with no flows on loopback and returns its address.
func NodeRED(tb testing.TB) string {
	tb.Helper()
	// .ci/get installs a Node only if the machine's own is too old.
	node, err := exec.LookPath(inRepository(".cache/node/bin/node"))
	if err != nil {
		node = "node"
	}
	port := strconv.Itoa(freePort(tb))
	server := exec.Command(node, inRepository(".cache/nodered/node_modules/node-red/red.js"), "--no-telemetry",
		"--userDir", tb.TempDir(), "--settings", inRepository("testdata/nodered/settings.cjs"), "--port", port)
	return startApp(tb, server, port, "/flows")
}

// startApp runs a server until the test ends, and returns its address once the path answers 200.
func startApp(tb testing.TB, server *exec.Cmd, port, path string) string {
	tb.Helper()
	output, err := os.Create(filepath.Join(tb.TempDir(), "output"))
	if err != nil {
		tb.Fatal(err)
	}
	defer output.Close()
	server.Stdout, server.Stderr = output, output
	startGroup(tb, server)
	address := "http://127.0.0.1:" + port
	if !Eventually(func() bool {
		response, err := http.Get(address + path)
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}) {
		printed, _ := os.ReadFile(output.Name())
		tb.Fatalf("%s did not become ready; `make test-apps` gets it\n%s", server, printed)
	}
	return address
}
