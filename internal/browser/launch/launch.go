// Package launch finds and starts a browser, and explains why one would not start.
package launch

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/chromium"
	"github.com/reins/reins/internal/browser/cloud"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/browser/proxy"
)

// Options says which browser to start and how. Paths are absolute.
type Options struct {
	Executable string   `json:"executable"`
	Headed     bool     `json:"headed"`
	Args       []string `json:"args"`
	// Unnamed is true if reins chose the executable, and so may take the system's if that one gets no sandbox.
	Unnamed bool `json:"unnamed,omitempty"`
	// BindCookies keeps each cookie to the port that it came from, which browsers do not by themselves.
	BindCookies bool `json:"bind_cookies"`
	// Profile is a temporary folder, which is emptied at the start and removed at the end.
	Profile string `json:"profile"`
	// KeptProfile, if set, is the browser's profile and outlives it. Profile then holds only unfinished downloads.
	KeptProfile string   `json:"kept_profile,omitempty"`
	Extensions  []string `json:"extensions,omitempty"`
	// InitScripts are sources, not paths.
	InitScripts       []string    `json:"init_scripts,omitempty"`
	UserAgent         string      `json:"user_agent,omitempty"`
	IgnoreHTTPSErrors bool        `json:"ignore_https_errors,omitempty"`
	Route             proxy.Route `json:"route"`
	// Port, if set, is a debugging port for other tools. 0 is any free one.
	Port *int `json:"port,omitempty"`
	// Attach, if set, names a running browser in the place of one to start.
	Attach *Attach `json:"attach,omitempty"`
	// Cloud, if set, is the account from which to rent a browser.
	Cloud *cloud.Account `json:"cloud,omitempty"`
	// Light, if set, is another engine to start.
	Light *Light `json:"light,omitempty"`
	// TakeTab and Isolated say where in a running browser the session works.
	TakeTab  string `json:"take_tab,omitempty"`
	Isolated bool   `json:"isolated,omitempty"`
	// WebDriver or IOS, if set, gives the browser.
	WebDriver *WebDriver `json:"webdriver,omitempty"`
	IOS       *IOS       `json:"ios,omitempty"`
	// Timeout is how long the browser may take to answer its first call.
	Timeout time.Duration `json:"timeout"`
	// Lend, if set, supplies the browser instead of any other back end.
	Lend func(context.Context, Options, engine.Setup) (engine.Browser, error) `json:"-"`
	// Wrap, if set, stands between reins and the browser.
	Wrap func(cdp.Transport) cdp.Transport `json:"-"`
}

// Browser is a browser that reins started and will stop.
type Browser struct {
	*chromium.Browser
	process *process
	// kept is nil for a temporary profile.
	kept      *keptProfile
	closing   sync.Once
	debugging string
}

// BrowserInfo gives the process and the debugging port.
func (b *Browser) BrowserInfo() BrowserInfo {
	return BrowserInfo{PID: b.PID(), Headed: b.Headed(), Debugging: b.debugging, Executable: b.process.command.Path}
}

// PID is the id of the browser's process, and of its process group.
func (b *Browser) PID() int { return b.process.command.Process.Pid }

// Close ends all of the browser's processes and removes its temporary profile.
func (b *Browser) Close() {
	b.closing.Do(func() {
		if b.kept != nil {
			b.kept.quit(b.Browser, b.process.exited)
		}
		b.Browser.Close()
		b.process.stop()
		b.kept.release()
	})
}

// startCrashError is a browser that a segmentation fault ended before it answered.
type startCrashError struct{ error }

func (e startCrashError) Unwrap() error { return e.error }

// Start runs a browser and connects to it. On a busy machine Chrome now and then crashes as it
// starts; nothing has happened by then, so it gets a second try.
func Start(ctx context.Context, options Options, setup engine.Setup) (*Browser, error) {
	var kept *keptProfile
	err := options.vet()
	if err == nil && options.KeptProfile != "" {
		kept, err = claimProfile(options.KeptProfile)
	}
	if err != nil {
		return nil, err
	}
	browser, err := start(ctx, options, setup)
	if _, crashed := errors.AsType[startCrashError](err); crashed {
		browser, err = start(ctx, options, setup)
	}
	if _, denied := errors.AsType[noSandboxError](err); denied && options.Unnamed {
		system := options
		// Distributions give their own browsers an AppArmor profile or a helper.
		if system.Executable = systemChrome(); system.Executable != "" && system.Executable != options.Executable {
			if other, otherErr := start(ctx, system, setup); otherErr == nil {
				browser, err = other, nil
			}
		}
	}
	if err != nil {
		kept.release()
		return nil, err
	}
	if err := browser.finishStart(ctx, options, kept); err != nil {
		browser.Close()
		kept.release()
		return nil, err
	}
	browser.kept = kept
	return browser, nil
}

// finishStart applies the settings that have no launch flag.
func (b *Browser) finishStart(ctx context.Context, options Options, kept *keptProfile) error {
	ctx, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	if options.Port != nil {
		if b.debugging = b.process.awaitAddress(
			ctx, `DevTools listening on (ws://\S+/browser/[\w-]{36})`,
		); b.debugging == "" {
			return fault.New(fault.Launch, "the browser did not open --port %d", *options.Port).
				WithHint("a policy of this machine may forbid it")
		}
	}
	for _, folder := range options.Extensions {
		if err := b.LoadExtension(ctx, folder); err != nil {
			return fault.New(fault.Launch, "the browser did not load the extension %s: %s", folder, err).
				WithHint("check its manifest.json, which must be of version 3")
		}
	}
	if kept == nil {
		return nil
	}
	return kept.resume(ctx, b.Browser)
}

func start(ctx context.Context, options Options, setup engine.Setup) (*Browser, error) {
	if err := prepareProfile(options.Profile); err != nil {
		return nil, fault.New(fault.Launch, "cannot make the browser's profile in %s: %s", options.Profile, files.Cause(err)).
			WithHint("free some space, or point REINS_HOME at a writable folder")
	}
	var relay *engine.Login
	password := ""
	if options.Route.HasPassword() {
		password = rand.Text()
		relay = &engine.Login{User: proxy.User, Password: password, Origin: proxy.Greeting}
	}
	routing, unroute, err := options.Route.Open(password)
	if err != nil {
		RemoveProfile(options.Profile)
		return nil, err
	}
	options.Args = slices.Concat(options.Args, routing)
	started, transport, err := spawn(options)
	if err != nil {
		unroute()
		RemoveProfile(options.Profile)
		return nil, fault.New(fault.Launch, "cannot run %s: %s", options.Executable, files.Cause(err)).
			WithHint("name a working browser with --executable-path")
	}
	go func() {
		<-started.exited
		unroute()
	}()
	if options.Wrap != nil {
		transport = options.Wrap(transport)
	}
	ready, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	connected, err := chromium.Connect(ready, transport, chromium.Options{
		Setup: setup, Headed: options.Headed, Downloads: filepath.Join(options.Profile, "downloads"),
		InitScripts: options.InitScripts, Sealed: options.Route.Reachable != nil, Proxy: relay,
	})
	if err != nil {
		if errors.Is(err, cdp.ErrClosed) {
			started.awaitExit()
		}
		started.stop()
		err = explain(options, err, started.command.ProcessState, started.output.String())
		if segfaulted(started.command.ProcessState) {
			err = startCrashError{err}
		}
		return nil, err
	}
	return &Browser{Browser: connected, process: started}, nil
}

// prepareProfile writes a file as well, because Chrome does not report a full disk.
func prepareProfile(profile string) error {
	RemoveProfile(profile)
	return writePreferences(profile)
}

// RemoveProfile deletes a temporary profile, and the socket folder that full Chrome keeps outside it.
func RemoveProfile(profile string) {
	if socket, err := os.Readlink(filepath.Join(profile, "SingletonSocket")); err == nil &&
		filepath.Base(socket) == "SingletonSocket" {
		folder := filepath.Dir(socket)
		for _, path := range []string{socket, filepath.Join(folder, "SingletonCookie"), folder} {
			_ = os.Remove(path)
		}
	}
	_ = os.RemoveAll(profile)
}
