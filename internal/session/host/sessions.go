package host

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/vault"
	"github.com/reins/reins/internal/session"
	"github.com/reins/reins/internal/session/daemon"
)

// Own is a session whose browser lives in this process, until Close.
type Own struct {
	*session.Session
	vacate func()
	notes  io.Writer
}

// StartOwn starts a session that needs no daemon.
func (h *Host) StartOwn(ctx context.Context) (*Own, error) {
	if h.isLive() {
		return nil, fault.New(fault.Usage, "this command starts a browser of its own, and so cannot work in shared tabs").
			WithHint("leave out --live; --live=false cancels a variable or a config file")
	}
	// No session's name begins with a dot. The lock lets a later run sweep up if this one is killed.
	place := daemon.PlaceOf(fmt.Sprint(".own-", os.Getpid(), "-", time.Now().UnixNano()))
	settings, err := h.sessionConfig(ctx, h.Settings.Text("session"), place)
	if err != nil {
		return nil, err
	}
	lock, err := place.Claim()
	if lock == nil {
		return nil, fault.From(fmt.Errorf("cannot lock %s: %w", place.Lock, err))
	}
	own := &Own{vacate: func() { place.Vacate(lock) }, notes: h.Err}
	if own.Session, err = session.Start(ctx, settings); err != nil {
		own.vacate()
		return nil, err
	}
	if link := own.Info().LiveView; link != "" {
		fmt.Fprintln(h.Err, "note: live view", link)
	}
	return own, nil
}

// Close ends the browser.
func (o *Own) Close() {
	o.Session.Close()
	if err := o.Unreleased(); err != nil {
		fmt.Fprintln(o.notes, "note:", fault.From(err).Message)
	}
	o.vacate()
}

// Private returns the runner of a session that ends with this process, and that keeps and restores nothing.
func (h *Host) Private(name string) command.Runner { return h.WithoutKeptSignIn().Owned(name) }

// Owned returns the runner of a session that ends with this process.
func (h *Host) Owned(name string) command.Runner {
	owner := *h
	owner.ownsSessions = true
	return owner.Client(name)
}

// WithoutKeptSignIn returns a host whose browsers have neither the user's profile nor a restored state.
func (h *Host) WithoutKeptSignIn() *Host {
	other := *h
	other.Settings = maps.Clone(h.Settings)
	// With --auto-connect the profile is only where to look.
	if !other.Settings.Switch("auto-connect") {
		delete(other.Settings, "profile")
	}
	delete(other.Settings, "restore")
	return &other
}

// Probe returns the runner of a short session in a local browser, with which to examine this machine.
func (h *Host) Probe(name, executable string) command.Runner {
	probe := h.WithoutKeptSignIn()
	probe.probesUnnamed = h.Wanted().Executable+h.Wanted().Channel == ""
	// The short life is for a caller who is killed before it can close the session.
	maps.Copy(probe.Settings, config.Values{"executable-path": executable, "channel": "", "idle-timeout": "1m0s"})
	for _, name := range []string{"profile", "state", "port", "take-tab", "provider-timeout", "device", "capabilities"} {
		delete(probe.Settings, name)
	}
	for _, each := range backends() {
		delete(probe.Settings, each.setting)
	}
	return probe.Client(name)
}

// End closes a session, even if the command that used it was cancelled.
func End(ctx context.Context, session command.Runner) {
	session.Do(context.WithoutCancel(ctx), command.Request{Command: "close"})
}

// FilesOf is a session's folder for downloads and screenshots that are given no path.
func FilesOf(session string) string { return filepath.Join(config.CacheFolder(), "files", session) }

// Vault is the user's. It leaves the keyring alone under REINS_HOME, which promises to hold all state.
func Vault() vault.Vault {
	own := vault.Vault{Key: os.Getenv(vault.KeyVariable), Keyring: os.Getenv("REINS_HOME") == "" && vault.HasKeyring()}
	// Without a folder, only a command that needs the vault fails.
	if folder, err := config.DataFolder(); err == nil {
		own.Folder = filepath.Join(folder, "vault")
	}
	return own
}
