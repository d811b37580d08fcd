package testkit

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/reins/reins/internal/browser/cdp"
)

// Debuggable is a Chromium with a debugging port, which no session has started.
type Debuggable struct {
	Port    string
	command *exec.Cmd
}

// StartDebuggable starts one with a tab at address, or a blank one.
func StartDebuggable(executable, profile, address string) (*Debuggable, error) {
	d := &Debuggable{
		command: exec.Command(executable, "--headless", "--no-sandbox", "--no-first-run", "--disable-background-networking",
			"--disable-component-update", "--disable-dev-shm-usage", "--remote-debugging-port=0", "--user-data-dir="+profile,
			cmp.Or(address, "about:blank")),
	}
	if err := d.command.Start(); err != nil {
		return nil, err
	}
	noted := func() (whole bool) {
		text, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		d.Port, _, whole = strings.Cut(string(text), "\n")
		return whole
	}
	if !Eventually(noted) {
		d.Stop()
		return nil, errors.New("the browser noted no port")
	}
	return d, nil
}

// Dial opens the browser's socket.
func (d *Debuggable) Dial() (*cdp.Socket, error) {
	return cdp.DialEndpoint(context.Background(), url.URL{Scheme: "http", Host: "127.0.0.1:" + d.Port}, nil)
}

// Stop asks first, since a kill would reach only a launcher script.
func (d *Debuggable) Stop() {
	if socket, err := d.Dial(); err == nil {
		_ = socket.Write([]byte(`{"id":1,"method":"Browser.close"}`))
		defer socket.Close()
	}
	defer time.AfterFunc(10*time.Second, func() { _ = d.command.Process.Kill() }).Stop()
	_ = d.command.Wait()
}
