package launch

import (
	"context"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/proxy"
	"github.com/reins/reins/internal/browser/webdriver"
)

// Driver is the WebDriver program of Firefox or WebKit. Each holds one session, so each session starts its own.
type Driver struct {
	Engine     string `json:"engine"`
	Executable string `json:"executable"`
	// Xvfb, if set, hides the windows of a browser that has no headless mode.
	Xvfb string `json:"xvfb,omitempty"`
}

// FindDriver looks on PATH for the driver of "firefox" or "webkit".
func FindDriver(engine string, headed bool) (*Driver, error) {
	program, remedy := "geckodriver", "install Firefox, and geckodriver from Homebrew, conda-forge or Mozilla's releases"
	needsDisplay := engine == "webkit" && runtime.GOOS != "darwin"
	if needsDisplay {
		program, remedy = "WebKitWebDriver", "on Debian and Ubuntu, run `sudo apt-get install webkit2gtk-driver xvfb`"
	} else if engine == "webkit" {
		program, remedy = "safaridriver", "install Safari, and run `sudo safaridriver --enable` once"
	}
	driver := &Driver{Engine: engine, Executable: firstOf(program)}
	if driver.Executable == "" {
		return nil, fault.New(fault.Launch, "--engine %s needs %s, which is not on PATH", engine, program).
			WithHint("%s", remedy)
	}
	if needsDisplay && !headed {
		driver.Xvfb = firstOf("Xvfb")
	}
	if needsDisplay && driver.Xvfb+os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		return nil, fault.New(fault.Launch, "WebKit needs a display, and there is none").
			WithHint("set DISPLAY, or install xvfb and leave out --headed")
	}
	return driver, nil
}

// FirefoxOptions is the capability moz:firefoxOptions. With no binary, geckodriver looks for Firefox.
func FirefoxOptions(binary string, headed bool, args []string) (map[string]any, error) {
	if args = append([]string{}, args...); !headed {
		args = append(args, "-headless")
	}
	options := map[string]any{"args": args, "prefs": map[string]any{
		"datareporting.policy.dataSubmissionEnabled": false, "datareporting.healthreport.uploadEnabled": false,
		"datareporting.usage.uploadEnabled": false, "app.update.disabledForTesting": true,
		// A restored page would bring stale refs back to life.
		"browser.sessionhistory.max_total_viewers": 0,
		"general.smoothScroll":                     false,
		// The driver's mouse does not reach a frame in another process.
		"fission.webContentIsolationStrategy": 0,
		// Nothing shows that another thread is parsing a module, so the page would seem at rest.
		"javascript.options.parallel_parsing": false,
		// A PDF is saved, as in the headless shell, since the viewer cannot be driven.
		"pdfjs.disabled": true,
		// With no real mouse, pages would be told that nothing can hover.
		"ui.primaryPointerCapabilities": 6, "ui.allPointerCapabilities": 6,
	}}
	var err error
	if binary != "" {
		options["binary"], err = findExplicit(binary)
	}
	return options, err
}

// session starts the driver and a session, whose end stops the driver.
func (d *Driver) session(
	ctx context.Context, options Options, capabilities map[string]any,
) (session *webdriver.Session, err error) {
	var stops []func()
	stop := func() {
		for i := range stops {
			stops[len(stops)-1-i]()
		}
	}
	defer func() {
		if err != nil {
			stop()
		}
	}()
	program := server{name: filepath.Base(d.Executable), executable: d.Executable}
	program.arguments = func(port string) []string {
		if program.name == "safaridriver" {
			return []string{"--port", port}
		}
		args := []string{"--host=127.0.0.1", "--port=" + port}
		if d.Engine == "firefox" {
			args = append(args, "--websocket-port=0")
		}
		return args
	}
	if d.Xvfb != "" {
		screen, err := server{name: "Xvfb", executable: d.Xvfb, announces: true, arguments: func(string) []string {
			return strings.Fields("-displayfd 1 -screen 0 1920x1200x24 -nolisten tcp -nolisten unix")
		}}.start(ctx, options.Timeout)
		if err != nil {
			return nil, err
		}
		stops, program.environment = append(stops, screen.stop), []string{"DISPLAY=:" + screen.address, "GDK_BACKEND=x11"}
	}
	var observer *webdriver.Observer
	if program.name == "WebKitWebDriver" && capabilities["proxy"] == nil && options.Route.HTTP+options.Route.HTTPS == "" {
		observer = &webdriver.Observer{}
		address, unroute, err := proxy.Observe(observer)
		if err != nil {
			return nil, err
		}
		stops, capabilities = append(stops, unroute), maps.Clone(capabilities)
		capabilities["proxy"] = map[string]any{"proxyType": "manual", "httpProxy": strings.TrimPrefix(address, "http://")}
	}
	running, err := program.start(ctx, options.Timeout)
	if err != nil {
		return nil, err
	}
	stops = append(stops, running.stop)
	if session, err = webdriver.Open(ctx, &url.URL{Scheme: "http", Host: running.address}, capabilities); err == nil {
		session.Ended, session.Observer = stop, observer
	}
	return session, err
}
