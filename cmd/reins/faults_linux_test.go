package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/reins/reins/internal/dev/testkit"
)

const counterPage = `<!doctype html><title>Counter</title><script src=/log.js></script>
	<button onclick="log('click'); this.nextSibling.data = 'Count ' + ++this.value" value=0>Add</button>Count 0`

func TestCloseLeavesNoProcessSocketOrProfile(t *testing.T) {
	s := newShell(t)
	s.expect(0, `Counter`, "open", s.page)
	browser := s.status().BrowserPID
	if info, err := os.Stat(s.folder + "/home/run"); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the socket's folder is %v, %v", info, err)
	}
	s.expect(0, `^closed session default\n$`, "close")
	s.expectNothingLeft(browser)
	s.expect(0, `nothing to close`, "close")
}

func TestAnIdleSessionEndsAndCleansUp(t *testing.T) {
	s := newShell(t)
	// A command that outlasts the idle timeout is not idleness.
	s.expect(0, `waited 1.5s`, "wait", "1.5s", "--idle-timeout", "1s")
	s.eventually("the daemon has gone", func() bool { return len(s.processes(".")) == 0 })
	s.expectNothingLeft(-1)
}

func TestTwentyFirstCommandsShareOneDaemonAndTakeTurns(t *testing.T) {
	s := newShell(t)
	var running sync.WaitGroup
	for range 20 {
		running.Go(func() { s.expect(0, `Count 0`, "open", s.page) })
	}
	running.Wait()
	s.eventually("one daemon is left", func() bool { return len(s.processes("__daemon")) == 1 })
	groups := map[int]bool{}
	for _, pid := range s.processes("--remote-debugging-pipe") {
		group, _ := syscall.Getpgid(pid)
		groups[group] = true
	}
	if len(groups) != 1 {
		t.Errorf("browsers run in the process groups %v", groups)
	}
	counts := make([]string, 20)
	for i := range counts {
		running.Go(func() { counts[i] = s.expect(0, `^clicked .*\n~ "Count \d+"\n$`, "click", "button") })
	}
	running.Wait()
	if slices.Sort(counts); len(slices.Compact(counts)) != 20 {
		t.Errorf("the clicks overlapped: %q", counts)
	}
}

func TestAKilledDaemonTakesItsBrowserAlong(t *testing.T) {
	s := newShell(t)
	s.expect(0, ``, "open", s.page)
	old := s.status()
	observer := s.write("home/run/default.profile/witness", "")
	waiting, said := s.start("eval", "for (;;);")
	_ = syscall.Kill(old.PID, syscall.SIGKILL)
	if _ = waiting.Wait(); waiting.ProcessState.ExitCode() != 3 ||
		!strings.Contains(said.String(), "may or may not have happened") {
		t.Errorf("the command under way said %s", said)
	}
	s.eventually("the browser has gone", func() bool { return len(inGroup(old.BrowserPID, "")) == 0 })
	s.expect(0, `Count 0`, "open", s.page)
	if _, err := os.Stat(observer); err == nil {
		t.Error("the old profile was kept")
	}
}

func TestAKilledBrowserIsReportedAndNotReplacedUnasked(t *testing.T) {
	s := newShell(t)
	s.expect(0, `@e1 button`, "open", s.page)
	old := s.status().BrowserPID
	_ = syscall.Kill(-old, syscall.SIGKILL)
	s.eventually("the daemon has noticed", func() bool { return s.status().Crashed })
	s.expect(3, `^error: crashed: .*pages are lost\nhint: .*open`, "click", "@e1")
	s.expect(3, `^error: crashed`, "snapshot")
	if now := s.status(); now.BrowserPID != old || len(s.site.Log()) > 0 {
		t.Errorf("something was relaunched or resent: %+v, %q", now, s.site.Log())
	}
	s.expect(0, `@e2 button`, "open", s.page)
	s.expect(1, `^error: stale`, "click", "@e1")
}

func TestAKilledRendererFailsTheCommandUnderWay(t *testing.T) {
	s := newShell(t)
	s.expect(0, ``, "open", s.page)
	waiting, said := s.start("wait", "--text", "never", "--timeout", "1m")
	for _, pid := range inGroup(s.status().BrowserPID, "--type=renderer") {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	if _ = waiting.Wait(); waiting.ProcessState.ExitCode() != 3 ||
		!strings.Contains(said.String(), "crashed: tab t1 has crashed, and its page is lost") {
		t.Errorf("the command under way said %s", said)
	}
	s.expect(0, `Count 0`, "open", s.page)
	s.expect(0, `^t1 "Counter" \S+ current\n$`, "tab", "list")
	s.expect(0, `Count 1`, "click", "button")
}

func TestStatusAndCloseAnswerWhileThePageSpins(t *testing.T) {
	s := newShell(t)
	s.expect(0, ``, "open", s.page)
	browser := s.status().BrowserPID
	spinning, said := s.start("eval", "for (;;);", "--timeout", "10m")
	s.expect(0, `busy with eval\ntab t1 "Counter"`, "status")
	s.expect(0, `closed`, "close")
	if _ = spinning.Wait(); !strings.Contains(said.String(), "the session was closed") {
		t.Errorf("the command under way said %s", said)
	}
	s.expectNothingLeft(browser)
}

func TestADaemonOutOfDescriptorsRecovers(t *testing.T) {
	s := newShell(t)
	s.expect(0, ``, "open", s.page)
	daemon := s.status().PID
	var usual unix.Rlimit
	if err := unix.Prlimit(daemon, unix.RLIMIT_NOFILE, nil, &usual); err != nil {
		t.Fatal(err)
	}
	if err := unix.Prlimit(daemon, unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: 0, Max: usual.Max}, nil); err != nil {
		t.Fatal(err)
	}
	s.expect(3, `^error: .*answer`, "click", "button", "--timeout", "1s")
	if err := unix.Prlimit(daemon, unix.RLIMIT_NOFILE, &usual, nil); err != nil {
		t.Fatal(err)
	}
	// The click that its caller gave up on is not made later.
	s.expect(0, `Count 1`, "click", "button")
}

func TestCtrlCCancelsTheCommandAndKeepsTheSession(t *testing.T) {
	s := newShell(t)
	s.expect(0, ``, "open", s.page)
	s.expect(0, ``, "eval", "document.querySelector('button').disabled = true")
	waiting, _ := s.start("click", "button", "--timeout", "10m")
	_ = waiting.Process.Signal(os.Interrupt)
	if _ = waiting.Wait(); waiting.ProcessState.ExitCode() != 130 {
		t.Errorf("it ended with %v", waiting.ProcessState)
	}
	s.expect(0, ``, "eval", "document.querySelector('button').disabled = false")
	s.expect(0, `Count 1`, "click", "button")
}

func TestCommandSubstitutionReturnsThoughTheDaemonLivesOn(t *testing.T) {
	s := newShell(t)
	// The extra descriptor stands for one that a caller's own tooling passes down.
	cmd, output := s.command("sh", "-c", `page=$(reins open "$0" 2>&1 7>&1) && echo "$page" && reins get title`, s.page)
	if err := cmd.Run(); err != nil || !strings.HasSuffix(output.String(), "\"Count 0\"\nCounter\n") {
		t.Errorf("%v: %s", err, output)
	}
}

func TestAFailedLaunchGivesTheReasonAndLeavesNothing(t *testing.T) {
	s := newShell(t)
	broken := s.write("broken",
		"#!/bin/sh\necho 'chrome: error while loading shared libraries: libnss3.so' >&2\nexit 127\n")
	s.expect(3, `(?s)^error: launch: .*status 127.*libnss3.so\nhint: .*--with-deps`, "open", s.page, "--executable-path",
		broken)
	s.expect(3, `^error: launch: the browser /no/such does not exist`, "open", s.page, "--executable-path", "/no/such")
	silent := s.write("silent", "#!/bin/sh\nsleep 600\n")
	s.expect(3, `^error: launch: .*did not become ready in 10s`, "open", s.page, "--executable-path", silent, "--timeout",
		"1s")
	s.eventually("nothing runs", func() bool { return len(s.processes(".")) == 0 })
	s.expectNothingLeft(-1)
}

func TestABrowserThatCrashesAsItStartsGetsASecondTry(t *testing.T) {
	s := newShell(t)
	flaky := s.write("flaky-headless",
		fmt.Sprintf("#!/bin/sh\nmkdir %q && kill -SEGV $$\nexec %q \"$@\"\n", s.folder+"/tried", testkit.Executable(t)))
	s.expect(0, `Count 0`, "open", s.page, "--executable-path", flaky)
}

// A limit of zero on the size of files stands in for a full disk, which a test cannot mount everywhere.
func TestADiskThatTakesNothingIsNamed(t *testing.T) {
	s := newShell(t)
	cmd, output := s.command("sh", "-c", `ulimit -f 0; reins open "$0"`, s.page)
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != 3 ||
		!strings.Contains(output.String(), "cannot make the browser's profile in "+s.folder) {
		t.Errorf("it said %s", output)
	}
	s.expectNothingLeft(-1)
}

// A home below a file is unwritable even for root.
func TestAnUnwritableHome(t *testing.T) {
	s := newShell(t)
	home := s.write("file", "") + "/home"
	s.env = append(s.env, "REINS_HOME="+home)
	s.expect(3, `^error: launch: cannot make the folder .*not a directory\nhint: .*REINS_HOME`, "open", s.page)
	s.env = append(s.env, "REINS_HOME=", "HOME="+home, "TMPDIR="+s.folder)
	s.expect(0, `Count 0`, "open", s.page)
	s.expect(0, `^`+regexp.QuoteMeta(s.folder)+`.*\.png\n$`, "screenshot")
}

func TestARuntimePathTooLongForASocket(t *testing.T) {
	s := newShell(t)
	s.env = append(s.env, "REINS_HOME="+s.folder+strings.Repeat("/a-long-folder-name", 20))
	s.expect(0, `Count 0`, "open", s.page)
	s.expect(0, `^default http`, "session", "list")
	s.expect(0, `closed session default`, "close", "--all")
}

func TestExtremePagesKeepToTheBudget(t *testing.T) {
	s := newShell(t)
	s.env = append(s.env, "REINS_TIMEOUT=2m")
	for name, build := range map[string]string{
		"wide": `document.body.innerHTML = Array.from({length: 100000}, (_, i) => '<p><a href="#">Link ' + i + '</a></p>').join('')`,
		"deep": `let at = document.body; for (let i = 0; i < 5000; i++) at = at.appendChild(document.createElement('div')); at.innerHTML = '<a href="#">Link 0</a>'`,
		"text": `document.body.innerHTML = '<a href="#">Link 0</a><p></p>'; document.querySelector('p').textContent = 'some words '.repeat(1e6)`,
	} {
		s.write(name+".html", fmt.Sprintf("<!doctype html><body><script>%s</script>", build))
		s.expect(0, ``, "open", s.site.Base+"/"+name+".html", "-q")
		if output := s.expect(0, `link "Link 0"`, "snapshot"); len(output) > 8000 {
			t.Errorf("the %s page printed %d bytes", name, len(output))
		}
	}
}
