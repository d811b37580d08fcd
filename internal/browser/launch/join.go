package launch

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/chromium"
	"github.com/reins/reins/internal/browser/engine"
)

// Host is a browser that reins did not start.
type Host struct {
	// Transport is closed by Join if that fails, and otherwise with the browser.
	Transport cdp.Transport
	// Exclusive browsers were made for this session, as by a provider or a grid.
	Exclusive bool
	// Invited browsers are behind the extension.
	Invited bool
	// Remote browsers are known to run on another machine.
	Remote bool
	// Dialect is set for an engine other than Chrome.
	Dialect *chromium.Dialect
	// BrowserInfo needs a Backend, which errors use as the browser's name.
	BrowserInfo BrowserInfo
	// Release, if set, runs once after the transport is closed, also if Join fails.
	Release func()
}

// Joined is a connection to a Host. Closing it leaves the browser running.
type Joined struct {
	// Browser is the default context, or with --isolated one of the session's own.
	*chromium.Browser
	connection *chromium.Browser
	host       Host
	closing    sync.Once
}

// Join connects to a running browser over any transport. It drives only its own tabs there.
func Join(ctx context.Context, host Host, options Options, setup engine.Setup) (engine.Browser, error) {
	if options.Wrap != nil {
		host.Transport = options.Wrap(host.Transport)
	}
	ctx, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	joined := &Joined{host: host}
	var err error
	joined.connection, err = chromium.Connect(ctx, host.Transport, chromium.Options{
		Setup:       setup,
		Downloads:   filepath.Join(options.Profile, "downloads"),
		InitScripts: options.InitScripts,
		Dialect:     host.Dialect,
		Guest: &chromium.Guest{
			Exclusive: host.Exclusive, Invited: host.Invited, Remote: host.Remote, Take: options.TakeTab,
		},
	})
	if joined.Browser = joined.connection; err == nil && options.Isolated && !host.Exclusive {
		var isolated engine.Browser
		isolated, err = joined.connection.Isolate(ctx, setup)
		joined.Browser, _ = isolated.(*chromium.Browser)
	}
	if err != nil {
		joined.Close()
		return nil, fault.New(fault.Connection, "%s took the connection, but cannot be driven: %s", host.BrowserInfo.Backend,
			err).
			WithHint("it must be a Chromium browser, and the address that of the browser, not of one page")
	}
	return joined, nil
}

// BrowserInfo names the host.
func (j *Joined) BrowserInfo() BrowserInfo {
	about := j.host.BrowserInfo
	about.Headed = j.Headed()
	return about
}

// Close closes the tabs that reins opened, and hangs up.
func (j *Joined) Close() {
	j.closing.Do(func() {
		if j.connection != nil {
			j.connection.Close()
		}
		if j.host.Release != nil {
			j.host.Release()
		}
	})
}
