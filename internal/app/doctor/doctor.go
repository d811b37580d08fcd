// Package doctor examines whether a machine can run a session, and says how to fix it.
package doctor

import (
	"context"
	"errors"
	"net"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/launch"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/vault"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/session/daemon"
)

// Machine describes the setup to examine.
type Machine struct {
	Browser launch.Wanted
	// Place belongs to a session that nothing else uses.
	Place daemon.Place
	// Session returns a client of that session, which will start the given browser.
	Session func(executable string) command.Runner
	Options page.Options
	Vault   vault.Vault
}

const installLibraries = "on Debian and Ubuntu, run `reins install --with-deps`; elsewhere, install "

// Examine runs the checks, and skips those that depend on one that failed. A failed check is not an error.
func Examine(ctx context.Context, machine Machine) (Report, error) {
	executable, err := machine.Browser.Find()
	if fault.Is(err, fault.Usage) {
		return Report{}, err
	}
	browser, libraries := outcome("browser", executable, err), skipped("libraries", "browser")
	if err == nil {
		libraries = checkLibraries(ctx, executable)
	}
	sockets := outcome("sockets", filepath.Dir(machine.Place.Socket), trySocket(machine.Place))
	report := Report{[]Check{browser, libraries, sockets}}
	for _, needed := range report.Checks {
		if needed.Status == Failed {
			report.Checks = append(report.Checks, skipped("daemon", needed.Name), skipped("fonts", needed.Name),
				checkVault(machine.Vault))
			return report, ctx.Err()
		}
	}
	report.Checks = append(report.Checks, probe{machine.Session(executable), machine.Options}.run(ctx)...)
	report.Checks = append(report.Checks, checkVault(machine.Vault))
	return report, ctx.Err()
}

func outcome(name, detail string, err error) Check {
	if err == nil {
		return Check{Name: name, Status: OK, Detail: detail}
	}
	failure := fault.From(err)
	return Check{Name: name, Status: Failed, Detail: failure.Message, Fix: failure.Hint}
}

func skipped(name, needed string) Check {
	return Check{Name: name, Status: Skipped, Detail: "the " + needed + " check must pass first"}
}

func checkLibraries(ctx context.Context, executable string) Check {
	missing, err := launch.MissingLibraries(ctx, executable)
	if err != nil {
		return Check{Name: "libraries", Status: Skipped, Detail: err.Error()}
	}
	if len(missing) > 0 {
		err = fault.New(fault.Launch, "missing: %s", strings.Join(missing, ", ")).
			WithHint(installLibraries + "the packages that hold them")
	}
	return outcome("libraries", "none is missing", err)
}

// trySocket locks, listens and dials as a daemon and its client would.
func trySocket(place daemon.Place) error {
	const fix = "point REINS_HOME at a writable folder on a local disk; where sockets are forbidden, use `batch " +
		"--no-daemon`"
	lock, err := place.Claim()
	switch {
	case fault.Is(err, fault.Launch):
		return err
	case err != nil:
		return fault.New(fault.Launch, "cannot lock %s: %s", place.Lock, files.Cause(err)).WithHint(fix)
	case lock == nil:
		return fault.New(fault.Launch, "another process holds %s", place.Lock).WithHint("run `reins doctor` again")
	}
	defer place.Vacate(lock)
	listener, err := net.Listen("unix", place.Socket)
	if err == nil {
		defer listener.Close()
		var conn net.Conn
		if conn, err = net.Dial("unix", place.Socket); err == nil {
			return conn.Close()
		}
	}
	return fault.New(fault.Connection, "cannot use a socket in %s: %s", filepath.Dir(place.Socket), errors.Unwrap(err)).
		WithHint(fix)
}
