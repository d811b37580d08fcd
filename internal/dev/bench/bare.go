package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/launch"
)

type object = map[string]any

// bareBrowser is driven by the protocol alone, with no script, check, settling or report. Its time is a floor.
// After its first failure it sends nothing more.
type bareBrowser struct {
	ctx   context.Context
	conn  *cdp.Conn
	loads chan struct{}
	err   error
}

func (b *bareBrowser) call(session, method string, params object) (result object) {
	if b.err == nil {
		result, b.err = cdp.Call(b.ctx, cdp.Session{Conn: b.conn, ID: session},
			protocol.Command[object, object]{Method: method}, params)
	}
	return result
}

func (b *bareBrowser) evaluate(tab, expression string) any {
	result, _ := b.call(tab, "Runtime.evaluate", object{"expression": expression,
		"returnByValue": true})["result"].(object)
	return result["value"]
}

func (b *bareBrowser) click(tab, label string) {
	point, _ := b.evaluate(tab, fmt.Sprintf(`(({x, y}) => ({x: x + 5, y: y + 5}))(
		[...document.querySelectorAll('button')].find((each) => each.textContent === %q).getBoundingClientRect())`, label)).(object)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call(tab, "Input.dispatchMouseEvent",
			object{"type": kind, "x": point["x"], "y": point["y"], "button": "left", "clickCount": 1})
	}
}

func (b *bareBrowser) fill(tab, name, text string) {
	b.evaluate(tab, fmt.Sprintf(`document.querySelector('[name=%s]').focus()`, name))
	b.call(tab, "Input.insertText", object{"text": text})
}

// awaitLoad goes by the path, since the blank page's own load may or may not be heard.
func (b *bareBrowser) awaitLoad(tab, path string) {
	for b.err == nil {
		select {
		case <-b.loads:
			if b.evaluate(tab, "location.pathname") == path {
				return
			}
		case <-b.ctx.Done():
			b.err = fmt.Errorf("%s did not load", path)
		}
	}
}

// signIn takes the steps of reinsCase in a new context.
func (b *bareBrowser) signIn(shop string) {
	isolated := b.call("", "Target.createBrowserContext", object{})
	target := b.call("", "Target.createTarget",
		object{"url": "about:blank", "browserContextId": isolated["browserContextId"]})
	tab, _ := b.call("", "Target.attachToTarget", object{"targetId": target["targetId"],
		"flatten": true})["sessionId"].(string)
	b.call(tab, "Page.enable", object{})
	b.call(tab, "Emulation.setDeviceMetricsOverride",
		object{"width": 1280, "height": 900, "deviceScaleFactor": 1, "mobile": false})
	b.call(tab, "Page.navigate", object{"url": shop + "/login"})
	b.awaitLoad(tab, "/login")
	b.click(tab, "Reject")
	b.fill(tab, "email", "admin@test.com")
	b.fill(tab, "password", "secret")
	b.click(tab, "Continue")
	b.awaitLoad(tab, "/dashboard")
	b.call("", "Target.disposeBrowserContext", isolated)
}

// bareSuite runs the cases on two browsers, started with reins's flags.
func (b *bench) bareSuite(cases int64) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	var begun atomic.Int64
	work := func(profile string) error {
		transport, stop, err := launch.Spawn(
			launch.Options{Executable: b.browser, Profile: filepath.Join(b.scratch, profile)})
		if err != nil {
			return err
		}
		defer stop()
		browser := &bareBrowser{ctx: ctx, conn: cdp.New(transport), loads: make(chan struct{}, 1)}
		defer browser.conn.Close()
		browser.conn.Listen(func(event cdp.Event) {
			if event.Method == "Page.loadEventFired" && len(browser.loads) == 0 {
				browser.loads <- struct{}{}
			}
		})
		for browser.err == nil && begun.Add(1) <= cases {
			browser.signIn(b.shop)
		}
		return browser.err
	}
	other := make(chan error)
	go func() { other <- work("bare-1") }()
	return errors.Join(work("bare-2"), <-other)
}
