package launch

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/browser/webdriver"
)

// sessionTimeout is how long a driver may take to make a session. A grid queues the request until a node is free.
const sessionTimeout = 5 * time.Minute

// WebDriver is a W3C endpoint, and what is asked of it.
type WebDriver struct {
	Endpoint     string         `json:"endpoint"`
	Capabilities map[string]any `json:"capabilities"`
	// Driver, if set, is started in the place of an endpoint.
	Driver *Driver `json:"driver,omitempty"`
}

// ParseWebDriver reads a port, HOST:PORT, or an http or https address. Its error never quotes one, which
// may hold a key.
func ParseWebDriver(text string) (endpoint *url.URL, local bool, err error) {
	if endpoint, err = ParseEndpoint(text); err != nil || !strings.HasPrefix(endpoint.Scheme, "http") {
		return nil, false, fault.New(fault.Usage,
			"--webdriver is neither a port from 1 to 65535 nor an http or https address").
			WithHint("write it as 4444 or http://grid.example.com:4444")
	}
	return endpoint, isLocal(*endpoint), nil
}

// webDriverBrowser is a browser that is controlled through WebDriver.
type webDriverBrowser struct {
	*webdriver.Browser
	about BrowserInfo
	// release runs once the session is over.
	release func()
}

func (d *webDriverBrowser) BrowserInfo() BrowserInfo { return d.about }

func (d *webDriverBrowser) Close() {
	d.Browser.Close()
	d.release()
}

func (w *WebDriver) open(ctx context.Context, options Options, setup engine.Setup) (engine.Browser, error) {
	flag, name := "--webdriver", "the WebDriver at "+config.ShownEndpoint(w.Endpoint)
	if w.Driver != nil {
		flag, name = "--engine "+w.Driver.Engine, w.Driver.Executable
	}
	if err := options.RequireUnsealed(flag); err != nil {
		return nil, err
	}
	return w.drive(ctx, BrowserInfo{Backend: name, Headed: options.Headed}, options, setup, func() {})
}

// drive starts a WebDriver session. release runs once, when the session ends or fails to start.
func (w *WebDriver) drive(
	ctx context.Context, about BrowserInfo, options Options, setup engine.Setup, release func(),
) (engine.Browser, error) {
	release = sync.OnceFunc(release)
	endpoint, local, err := ParseWebDriver(w.Endpoint)
	hint := "many drivers hold one session at a time, so close any other; --capabilities chooses among a grid's browsers"
	if w.Driver != nil {
		endpoint, local, err = &url.URL{}, true, nil
		hint = "check that the browser is installed; --executable-path names Firefox, and Safari needs " +
			"`sudo safaridriver --enable` once"
	}
	another := func(ctx context.Context) (*webdriver.Session, error) {
		ctx, cancel := context.WithTimeout(ctx, sessionTimeout)
		defer cancel()
		if w.Driver != nil {
			return w.Driver.session(ctx, options, w.Capabilities)
		}
		return webdriver.Open(ctx, endpoint, w.Capabilities)
	}
	var session *webdriver.Session
	if err == nil {
		session, err = another(ctx)
	}
	var browser *webdriver.Browser
	if err == nil {
		if host, offered := gridHost(ctx, session, *endpoint, about, options); offered {
			return Join(ctx, host, options, setup)
		}
		limited, cancel := context.WithTimeout(ctx, options.Timeout)
		defer cancel()
		browser, err = webdriver.Connect(limited, session, setup, webdriver.Options{Local: local, Another: another})
	}
	if err != nil {
		release()
		known, _ := errors.AsType[*fault.Error](err)
		return nil, cmp.Or(known, fault.New(fault.Launch, "%s gave no browser: %s", about.Backend, err).WithHint("%s", hint))
	}
	return &webDriverBrowser{Browser: browser, about: about, release: release}, nil
}

// gridHost connects to the CDP socket that a Selenium Grid offers for a Chrome. If that fails, WebDriver will do.
func gridHost(
	ctx context.Context, session *webdriver.Session, endpoint url.URL, about BrowserInfo, options Options,
) (Host, bool) {
	told, err := url.Parse(session.Granted.CDP)
	if err != nil || told.Path == "" || !session.IsChrome() {
		return Host{}, false
	}
	// A grid in a container does not know its outer address, and the key is for no other host.
	endpoint.Scheme, endpoint.Path, endpoint.RawQuery = strings.Replace(endpoint.Scheme, "http", "ws",
		1), told.Path, told.RawQuery
	limited, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	socket, err := cdp.DialEndpoint(limited, endpoint, nil)
	if err != nil {
		return Host{}, false
	}
	about.Backend += ", over CDP"
	return Host{
		Transport: socket, Exclusive: true, Remote: !isLocal(endpoint), BrowserInfo: about, Release: session.Hold(ctx),
	}, true
}
