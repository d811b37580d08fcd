package launch

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/chromium"
	"github.com/reins/reins/internal/browser/engine"
)

// Light is Lightpanda or Obscura, which reins starts as a server on a loopback port.
type Light struct {
	Name       string `json:"name"`
	Executable string `json:"executable"`
}

// FindLight looks on PATH, and where the engines' own installers put them.
func FindLight(name, explicit string) (*Light, error) {
	if explicit != "" {
		path, err := findExplicit(explicit)
		return &Light{name, path}, err
	}
	home, _ := os.UserHomeDir()
	if path := firstOf(
		name, filepath.Join(home, ".local", "bin", name), filepath.Join(home, ".cache", name+"-node", name),
	); path != "" {
		return &Light{name, path}, nil
	}
	return nil, fault.New(fault.Launch, "%s is not installed", name).
		WithHint("put it on PATH, or name it with --executable-path")
}

func (l *Light) server(options Options) (server, *chromium.Dialect) {
	flags, variable, dialect := []string{
		"--enable-external-stylesheets", "--disable-metrics",
	}, "LIGHTPANDA_DISABLE_TELEMETRY=true", chromium.Lightpanda()
	if l.Name == "obscura" {
		// It has no telemetry. By itself it would refuse localhost, and tell pages that they are in Berlin.
		flags, variable, dialect = []string{
			"--allow-private-network",
		}, "OBSCURA_TIMEZONE="+cmp.Or(os.Getenv("OBSCURA_TIMEZONE"), localZone()), chromium.Obscura()
	}
	if options.UserAgent != "" {
		flags = append(flags, "--user-agent", options.UserAgent)
	}
	for _, flag := range options.Args {
		// Lightpanda takes a value only as a word of its own.
		flags = append(flags, strings.SplitN(flag, "=", 2)...)
	}
	return server{
		name:        l.Name,
		executable:  l.Executable,
		environment: []string{variable},
		arguments: func(port string) []string {
			return append([]string{"serve", "--host", "127.0.0.1", "--port", port}, flags...)
		},
	}, dialect
}

func localZone() string {
	link, _ := os.Readlink("/etc/localtime")
	_, zone, _ := strings.Cut(link, "zoneinfo/")
	return cmp.Or(strings.TrimPrefix(os.Getenv("TZ"), ":"), zone, "UTC")
}

// lightBrowser has no contexts, so an isolated session is another process.
type lightBrowser struct {
	*Joined
	options Options
}

func (b lightBrowser) Isolate(ctx context.Context, setup engine.Setup) (engine.Browser, error) {
	return b.options.Light.open(ctx, b.options, setup)
}

func (l *Light) open(ctx context.Context, options Options, setup engine.Setup) (engine.Browser, error) {
	if err := options.RequireUnsealed("--engine " + l.Name); err != nil {
		return nil, err
	}
	program, dialect := l.server(options)
	running, err := program.start(ctx, options.Timeout)
	if err != nil {
		return nil, fault.From(err).WithHint("check --args, and that it is Lightpanda 0.3.7 or Obscura 0.2.0 or later")
	}
	limited, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	socket, err := cdp.DialEndpoint(limited, url.URL{Scheme: "http", Host: running.address}, nil)
	if err != nil {
		running.stop()
		return nil, fault.New(fault.Launch, "%s started, but cannot be reached: %s", l.Name, err).
			WithHint("check that %s is that engine", l.Executable)
	}
	browser, err := Join(ctx, Host{
		Transport: socket, Exclusive: true, Dialect: dialect, Release: running.stop,
		BrowserInfo: BrowserInfo{Backend: l.Name, PID: running.pid},
	}, options, setup)
	if err != nil {
		return nil, err
	}
	joined, _ := browser.(*Joined)
	return lightBrowser{joined, options}, nil
}
