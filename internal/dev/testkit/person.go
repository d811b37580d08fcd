package testkit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/extensions"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/chromedp/cdproto/target"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/launch"
)

// Person is somebody's everyday Chrome, with the extension and its panel. Unlike a session, it leaves the tabs alone.
type Person struct {
	process *exec.Cmd
	root    cdp.Session
	panel   cdp.Session
	origin  string
}

const personPatience = time.Minute

// NewPerson starts a full Chrome, with none of the flags that make one easier to drive.
func NewPerson(profile, extension string) (*Person, error) {
	executable, err := launch.Find("", true)
	if err != nil {
		return nil, fmt.Errorf("%w; `.ci/get full-browser` gets one", err)
	}
	p := &Person{
		process: exec.CommandContext(context.Background(), executable, "--headless", "--no-sandbox",
			"--user-data-dir="+profile, "--window-size=1280,1100", "--remote-debugging-port=0",
			"--enable-unsafe-extension-debugging", "--no-first-run", "--password-store=basic", "--use-mock-keychain",
			"--disable-dev-shm-usage", "--disable-background-networking", "--disable-component-update",
			"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1",
			"--no-proxy-server", "about:blank"),
	}
	p.process.Env = append(os.Environ(), "HOME="+profile)
	if err := p.process.Start(); err != nil {
		return nil, err
	}
	if err := p.openPanel(profile, extension); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Person) openPanel(profile, extension string) error {
	var port, path string
	Eventually(func() bool {
		written, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		port, path, _ = strings.Cut(string(written), "\n")
		return path != ""
	})
	ctx, cancel := context.WithTimeout(context.Background(), personPatience)
	defer cancel()
	socket, err := cdp.Dial(ctx, "ws://127.0.0.1:"+port+path, nil)
	if err != nil {
		return err
	}
	p.root = cdp.Session{Conn: cdp.New(socket)}
	p.root.Conn.Listen(func(cdp.Event) {})
	loaded, err := cdp.Call(ctx, p.root, extensions.LoadUnpacked, extensions.LoadUnpackedParams{Path: extension})
	if err != nil {
		return err
	}
	p.origin = "chrome-extension://" + loaded.ID
	if _, err := cdp.Call(
		ctx, p.root, target.CreateTarget, target.CreateTargetParams{URL: p.origin + "/panel.html"},
	); err != nil {
		return err
	}
	if p.panel, err = p.attach(ctx, "/panel.html"); err != nil {
		return err
	}
	// The panel stays behind the tab that it is about, where its timers would be slowed.
	focus := protocol.Command[map[string]bool, protocol.Empty]{Method: "Emulation.setFocusEmulationEnabled"}
	_, err = cdp.Call(ctx, p.panel, focus, map[string]bool{"enabled": true})
	if !Eventually(func() bool {
		state, _ := p.InPanel(`document.getElementById('state').textContent`)
		return state != ""
	}) {
		return errors.New("the panel has not heard from the worker")
	}
	return err
}

func (p *Person) find(ctx context.Context, part string) (found target.ID, err error) {
	if !Eventually(func() bool {
		var listed target.GetTargetsResult
		listed, err = cdp.Call(ctx, p.root, target.GetTargets, target.GetTargetsParams{})
		for _, each := range listed.TargetInfos {
			if strings.Contains(each.URL, part) {
				found = each.TargetID
			}
		}
		return found != "" || err != nil
	}) {
		err = fmt.Errorf("nothing is open at %s", part)
	}
	return found, err
}

func (p *Person) attach(ctx context.Context, part string) (cdp.Session, error) {
	id, err := p.find(ctx, part)
	if err != nil {
		return cdp.Session{}, err
	}
	attached, err := cdp.Call(ctx, p.root, target.AttachToTarget,
		target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	return cdp.Session{Conn: p.root.Conn, ID: string(attached.SessionID)}, err
}

// InPanel runs JavaScript in the panel, and returns its value if that is a string.
func (p *Person) InPanel(source string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), personPatience)
	defer cancel()
	return evaluate(ctx, p.panel, source)
}

// InTab does so, as a gesture of the person's, in the tab that has a part in its address.
func (p *Person) InTab(part, source string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), personPatience)
	defer cancel()
	session, err := p.attach(ctx, part)
	if err != nil {
		return "", err
	}
	defer cdp.Send(p.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: target.SessionID(session.ID)})
	return evaluate(ctx, session, source)
}

func evaluate(ctx context.Context, session cdp.Session, source string) (text string, err error) {
	answer, err := cdp.Call(ctx, session, runtime.Evaluate,
		runtime.EvaluateParams{Expression: source, AwaitPromise: new(true), UserGesture: new(true)})
	if err == nil && answer.ExceptionDetails != nil {
		err = errors.New(answer.Result.Description)
	} else if err == nil {
		_ = cdp.Decode(answer.Result.Value, &text)
	}
	return text, err
}

// StopWorker stops the extension's service worker, as Chrome may at any time.
func (p *Person) StopWorker() error {
	ctx, cancel := context.WithTimeout(context.Background(), personPatience)
	defer cancel()
	return cdp.WaitAll(ctx, cdp.Send(p.panel, serviceworker.Enable, protocol.Empty{}),
		cdp.Send(p.panel, serviceworker.StopAllWorkers, protocol.Empty{}))
}

// Close quits the browser.
func (p *Person) Close() {
	if p.root.Conn != nil {
		cdp.Send(p.root, browser.Close, protocol.Empty{})
		defer p.root.Conn.Close()
	}
	defer time.AfterFunc(10*time.Second, func() { _ = p.process.Process.Kill() }).Stop()
	_ = p.process.Wait()
}
