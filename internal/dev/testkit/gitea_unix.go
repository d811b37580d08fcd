//go:build unix

package testkit

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"syscall"
	"testing"
)

const giteaSettings = `RUN_USER = %s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[openid]
ENABLE_OPENID_SIGNIN = false
[repository]
DISABLE_MIGRATIONS = true
[actions]
ENABLED = false
`

// Gitea starts a new, offline Gitea on loopback and returns its address. The first user to register is its admin.
func Gitea(tb testing.TB) string {
	tb.Helper()
	must := func(err error) {
		tb.Helper()
		if err != nil {
			tb.Fatalf("cannot start Gitea: %v; `make test-apps` gets it", err)
		}
	}
	installed, err := exec.LookPath("gitea")
	must(err)
	// Not the test's own folder, which another user cannot enter.
	folder, err := os.MkdirTemp("", "gitea")
	must(err)
	tb.Cleanup(func() { _ = os.RemoveAll(folder) })
	program, settings := filepath.Join(folder, "gitea"), filepath.Join(folder, "app.ini")
	binary, err := os.ReadFile(installed)
	must(err)
	account, err := user.Current()
	must(err)
	server := exec.Command(program, "web", "-w", folder, "-c", settings)
	// Gitea refuses to run as root.
	const nobody = 65534
	if os.Getuid() == 0 {
		account.Username, server.SysProcAttr = "nobody", &syscall.SysProcAttr{
			Credential: &syscall.Credential{Uid: nobody, Gid: nobody},
		}
	}
	port := freePort(tb)
	must(
		errors.Join(os.WriteFile(program, binary, 0o755),
			os.WriteFile(settings, fmt.Appendf(nil, giteaSettings, account.Username, port), 0o644)),
	)
	if os.Getuid() == 0 {
		must(errors.Join(os.Chown(folder, nobody, nobody), os.Chown(settings, nobody, nobody)))
	}
	server.Dir, server.Env = folder, []string{
		"HOME=" + folder, "USER=" + account.Username, "PATH=/usr/local/bin:/usr/bin:/bin",
	}
	must(server.Start())
	tb.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	address := fmt.Sprint("http://127.0.0.1:", port)
	if !Eventually(func() bool {
		response, err := http.Get(address + "/api/healthz")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}) {
		tb.Fatal("Gitea did not become ready")
	}
	return address
}

func freePort(tb testing.TB) int {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		tb.Fatal(err)
	}
	defer listener.Close()
	address, _ := listener.Addr().(*net.TCPAddr)
	return address.Port
}
