//go:build unix

package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/reins/reins/internal/dev/testkit"
	"github.com/reins/reins/internal/qa/report"
)

// suiteRun is `reins qa run` in a folder of its own, for what a script cannot arrange.
type suiteRun struct {
	*exec.Cmd
	t      *testing.T
	output strings.Builder
}

func newSuiteRun(t *testing.T, suite string, flags ...string) *suiteRun {
	r := &suiteRun{Cmd: exec.Command("reins", append([]string{"qa", "run", "suite.yaml"}, flags...)...), t: t}
	r.Dir, r.Stdout, r.Stderr = t.TempDir(), &r.output, &r.output
	r.Env = append(os.Environ(), "REINS_HOME="+t.TempDir(), "REINS_EXECUTABLE_PATH="+testkit.Executable(t),
		"GITHUB_STEP_SUMMARY=")
	r.write("suite.yaml", suite)
	return r
}

func (r *suiteRun) write(name, text string) string {
	path := filepath.Join(r.Dir, name)
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		r.t.Fatal(err)
	}
	return path
}

// ends checks the exit status and the start of the report's summary.
func (r *suiteRun) ends(err error, status int, summary string) *report.Report {
	r.t.Helper()
	report, readErr := report.Read(filepath.Join(r.Dir, "reins-report/report.json"))
	if readErr != nil || r.ProcessState.ExitCode() != status || !strings.HasPrefix(report.Summary, summary+" in ") {
		r.t.Fatalf("%v:\n%s", errors.Join(err, readErr), &r.output)
	}
	return report
}

func servePage(t *testing.T, text func(*http.Request) string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, `<!doctype html><link rel="icon" href="data:,">`, text(r))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

const fourCases = `[{name: a, steps: &see [Should see Ready]}, {name: b, url: /b, steps: *see}, {name: c, steps: *see}, {name: d, steps: *see}]`

func TestCrashCostsOneCase(t *testing.T) {
	run := newSuiteRun(t, fourCases, "--workers", "2")
	browser := run.write("browser",
		fmt.Sprintf("#!/bin/sh\necho $$ >> '%s/pids'\nexec '%s' \"$@\"\n", run.Dir, testkit.Executable(t)))
	// Both workers are in the middle of a case when one of their browsers is killed.
	var arrived atomic.Int32
	killed := make(chan struct{})
	site := servePage(t, func(*http.Request) string {
		if arrived.Add(1) == 2 {
			pids, _ := os.ReadFile(filepath.Join(run.Dir, "pids"))
			if pid, err := strconv.Atoi(strings.Fields(string(pids))[0]); err == nil {
				_ = syscall.Kill(-pid, syscall.SIGKILL)
			}
			close(killed)
		}
		<-killed
		return "Ready"
	})
	run.Args = append(run.Args, "--url", site, "--executable-path", browser)
	run.ends(run.Run(), 1, "3 passed, 1 error")
	if !strings.Contains(run.output.String(), "crashed: ") {
		t.Errorf("the crash is not named:\n%s", &run.output)
	}
}

func TestInterruptStillWritesTheReport(t *testing.T) {
	run := newSuiteRun(t, fourCases, "--workers", "1")
	reached := make(chan struct{})
	run.Args = append(run.Args, "--url", servePage(t, func(r *http.Request) string {
		if r.URL.Path == "/b" {
			close(reached)
			<-r.Context().Done()
		}
		return "Ready"
	}))
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	<-reached
	if report := run.ends(
		errors.Join(run.Process.Signal(os.Interrupt), run.Wait()), 130, "1 passed, 3 skipped",
	); report.Failure() == nil {
		t.Error("the report of an interrupted run is one of success")
	}
}

func TestPassOnRetryIsFlaky(t *testing.T) {
	var visits atomic.Int32
	site := servePage(t, func(*http.Request) string { return fmt.Sprint("Visit ", visits.Add(1)) })
	run := newSuiteRun(t, `{name: a, steps: [Should see Visit 2]}`, "--url", site, "--retries", "3", "--timeout", "500ms")
	if finding := run.ends(run.Run(), 0, "1 passed (1 flaky)").Findings[0]; len(finding.EarlierFailures) != 1 ||
		visits.Load() != 2 {
		t.Errorf("%d visits gave %+v", visits.Load(), finding)
	}
}

func freeAddress(t *testing.T) (address, port string) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	_, port, _ = net.SplitHostPort(taken.Addr().String())
	return taken.Addr().String(), port
}

func listens(address string) bool {
	conn, err := net.Dial("tcp", address)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

func TestServerEndsHoweverTheRunEnds(t *testing.T) {
	for _, end := range []syscall.Signal{syscall.SIGHUP, syscall.SIGKILL, syscall.SIGPIPE} {
		t.Run(end.String(), func(t *testing.T) {
			address, port := freeAddress(t)
			reached, ended := make(chan struct{}), make(chan struct{})
			site := servePage(t, func(*http.Request) string {
				close(reached)
				<-ended
				return "Ready"
			})
			run := newSuiteRun(t, fmt.Sprintf("{name: a, steps: [Open %s, Should see Ready]}", site),
				"--url", address, "--server", "reins demo --port "+port+"; true")
			run.Stdout = nil
			output, err := run.StdoutPipe()
			if err = errors.Join(err, run.Start()); err != nil {
				t.Fatal(err)
			}
			<-reached
			if end == syscall.SIGPIPE {
				output.Close()
			} else {
				_ = run.Process.Signal(end)
			}
			close(ended)
			_ = run.Wait()
			if !testkit.Eventually(func() bool { return !listens(address) }) {
				t.Error("the server is still running")
			}
		})
	}
}

func TestServerIsStartedAndStopped(t *testing.T) {
	address, port := freeAddress(t)
	starter, err := os.ReadFile("../../internal/qa/suite/starter.yaml")
	if err != nil {
		t.Fatal(err)
	}
	// The shell stays, so the server is a grandchild.
	run := newSuiteRun(t, string(starter), "--url", address, "--server", "reins demo --port "+port+"; true")
	run.ends(run.Run(), 0, "2 passed")
	if listens(address) {
		t.Error("the server is still running")
	}

	for want, flags := range map[string][]string{
		"no such script":  {"--url", address, "--server", "echo no such script; exit 7"},
		"answers already": {"--url", servePage(t, func(*http.Request) string { return "" }), "--server", "true"},
		"did not answer":  {"--url", address, "--server", "true", "--server-timeout", "100ms"},
	} {
		if run = newSuiteRun(t, string(starter), flags...); run.Run() == nil || !strings.Contains(run.output.String(), want) {
			t.Errorf("%v gave:\n%s", flags, &run.output)
		}
	}
}
