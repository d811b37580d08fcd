package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"testing"

	"github.com/reins/reins/internal/dev/testkit"
	"github.com/reins/reins/internal/session/catalog"
)

// shell runs the real program with a home of its own, beside a site with one page.
type shell struct {
	*testing.T
	folder string
	env    []string
	site   *testkit.Site
	page   string
}

func newShell(t *testing.T) *shell {
	t.Parallel()
	s := &shell{T: t, folder: t.TempDir()}
	s.write("page.html", counterPage)
	s.site = testkit.NewSite(s.folder)
	s.page = s.site.Base + "/page.html"
	s.env = []string{
		"PATH=" + os.Getenv("PATH"), "REINS_HOME=" + s.folder + "/home", "REINS_EXECUTABLE_PATH=" + testkit.Executable(t),
		"MARK=" + s.folder, raceOptions,
	}
	t.Cleanup(func() {
		s.run("close", "--all")
		s.site.Close()
	})
	return s
}

func (s *shell) write(name, content string) string {
	path := filepath.Join(s.folder, name)
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		s.Fatal(err)
	}
	return path
}

func (s *shell) command(program string, args ...string) (*exec.Cmd, *bytes.Buffer) {
	cmd, output := exec.Command(program, args...), &bytes.Buffer{}
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.folder, s.env, output, output
	return cmd, output
}

func (s *shell) run(args ...string) (string, int) {
	cmd, output := s.command("reins", args...)
	_ = cmd.Run()
	return output.String(), cmd.ProcessState.ExitCode()
}

func (s *shell) expect(status int, pattern string, args ...string) string {
	s.Helper()
	output, got := s.run(args...)
	if got != status || !regexp.MustCompile(pattern).MatchString(output) {
		s.Errorf("reins %q: want status %d and %s, got %d and %.2000s", args, status, pattern, got, output)
	}
	return output
}

// start returns once the session is busy with the command.
func (s *shell) start(args ...string) (*exec.Cmd, *bytes.Buffer) {
	cmd, output := s.command("reins", args...)
	if err := cmd.Start(); err != nil {
		s.Fatal(err)
	}
	s.eventually("the command runs", func() bool { return s.status().Busy == args[0] })
	return cmd, output
}

func (s *shell) status() catalog.Status {
	var reply struct{ Data catalog.Status }
	if output, _ := s.run("status", "--json"); json.Unmarshal([]byte(output), &reply) != nil {
		s.Fatalf("status printed %s", output)
	}
	return reply.Data
}

func (s *shell) eventually(what string, condition func() bool) {
	s.Helper()
	if !testkit.Eventually(condition) {
		s.Fatalf("it never came true that %s", what)
	}
}

// processes lists those whose command line matches, among the ones that this shell has led to.
func (s *shell) processes(pattern string) []int {
	var found []int
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		environment, _ := os.ReadFile(folder + "/environ")
		line, _ := os.ReadFile(folder + "/cmdline")
		if bytes.Contains(slices.Concat(environment, line), []byte(s.folder)) && regexp.MustCompile(pattern).Match(line) {
			pid, _ := strconv.Atoi(filepath.Base(folder))
			found = append(found, pid)
		}
	}
	return found
}

// inGroup lists the living processes of a browser. Its renderers show neither its profile nor its environment.
func inGroup(group int, pattern string) []int {
	var found []int
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		pid, _ := strconv.Atoi(filepath.Base(folder))
		line, _ := os.ReadFile(folder + "/cmdline")
		if its, err := syscall.Getpgid(pid); err == nil && its == group && len(line) > 0 &&
			bytes.Contains(line, []byte(pattern)) {
			found = append(found, pid)
		}
	}
	return found
}

func (s *shell) expectNothingLeft(browser int) {
	s.Helper()
	left, _ := filepath.Glob(s.folder + "/home/run/*")
	if running := append(s.processes("."), inGroup(browser, "")...); len(left) > 0 || len(running) > 0 {
		s.Errorf("left behind: %v and processes %v", left, running)
	}
}
