package launch

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
)

// sandboxSigns are what Chrome says when it may make no user namespace, and has no helper to use instead.
var sandboxSigns = []string{"No usable sandbox", "Failed to move to new namespace", "SUID sandbox helper binary"}

// noSandboxError is a browser that ended because it could not sandbox itself.
type noSandboxError struct{ error }

func (e noSandboxError) Unwrap() error { return e.error }

// sandboxEnvironment offers the setuid helper of an installed browser, which Chrome uses only if user namespaces fail.
func sandboxEnvironment() []string {
	const variable = "CHROME_DEVEL_SANDBOX"
	if runtime.GOOS != "linux" || os.Geteuid() == 0 || os.Getenv(variable) != "" {
		return nil
	}
	for _, helper := range []string{
		"/opt/google/chrome/chrome-sandbox", "/usr/lib/chromium/chrome-sandbox",
		"/usr/lib64/chromium-browser/chrome-sandbox", "/opt/microsoft/msedge/msedge-sandbox",
	} {
		if info, err := os.Stat(helper); err == nil && info.Mode()&os.ModeSetuid != 0 {
			return []string{variable + "=" + helper}
		}
	}
	return nil
}

// sandboxFix gives the commands that let this very browser have its sandbox.
func sandboxFix(executable string) string {
	fix := "install Google Chrome, or run `sudo apt-get install chromium chromium-sandbox`, or allow user namespaces"
	if setting, _ := os.ReadFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns"); string(setting) == "1\n" {
		fix = appArmorFix(executable)
	}
	return fix + "\nonly for pages that you trust, --args=--no-sandbox runs without one"
}

func appArmorFix(executable string) string {
	if resolved, err := filepath.EvalSymlinks(executable); err == nil {
		executable = resolved
	}
	profile := fmt.Sprintf(`abi <abi/4.0>, profile reins-browser "%s" flags=(unconfined) { userns, }`, executable)
	return "AppArmor denies it user namespaces; install Google Chrome, or allow them for this browser:\n" +
		"  echo '" + strings.ReplaceAll(profile, "'", `'\''`) + "' | sudo tee /etc/apparmor.d/reins-browser\n" +
		"  sudo apparmor_parser -r /etc/apparmor.d/reins-browser"
}

func explainSandbox(executable, said string) error {
	return noSandboxError{
		fault.New(fault.Launch, "%s cannot set up its sandbox, saying:\n  %.200s", executable, said).
			WithHint("%s", sandboxFix(executable)),
	}
}

// admitSandbox has Chrome's own installer let sandboxed processes read its folder on Windows. The headless shell has
// no installer.
func admitSandbox(ctx context.Context, folder string) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	if runtime.GOOS == "windows" {
		// Its status is not 0 even when it succeeds.
		_ = exec.CommandContext(ctx, filepath.Join(folder, "setup.exe"), "--configure-browser-in-directory="+folder).Run()
	}
}
