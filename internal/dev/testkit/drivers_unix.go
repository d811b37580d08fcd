//go:build unix

package testkit

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// startGroup runs a program, and ends it with all its children when the test ends.
func startGroup(tb testing.TB, program *exec.Cmd) {
	tb.Helper()
	program.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := program.Start(); err != nil {
		tb.Fatalf("%v; `make test-apps` gets it", err)
	}
	tb.Cleanup(func() {
		_ = syscall.Kill(-program.Process.Pid, syscall.SIGTERM)
		_ = program.Wait()
	})
}

func startDriver(tb testing.TB, name string, variables []string, args ...string) string {
	tb.Helper()
	port := freePort(tb)
	driver := exec.Command(name, append(args, fmt.Sprint("--port=", port))...)
	driver.Env = append(os.Environ(), variables...)
	startGroup(tb, driver)
	address := fmt.Sprint("http://127.0.0.1:", port)
	if !Eventually(func() bool {
		response, err := http.Get(address + "/status")
		return err == nil && response.Body.Close() == nil
	}) {
		tb.Fatalf("%s did not become ready", name)
	}
	return address
}

// ChromeDriver starts one on loopback and returns its address.
func ChromeDriver(tb testing.TB) string {
	tb.Helper()
	return startDriver(tb, "chromedriver", nil)
}
